#include <aether/grid/interchange.h>

namespace aether::detail {

NpyPart part_of(const Decomposition& domain) {
  const auto list = [&](const Cell& cell) {
    return std::vector(domain.shown(cell).begin(), domain.shown(cell).end());
  };
  return {list(domain.extents), list(domain.own.begin)};
}

void save_cells(const std::filesystem::path& path, const Decomposition& domain,
                FunctionRef<FunctionRef<const NpySource&>> with_source, NpyOptions options,
                const StreamRef& stream) {
  const Region region("save_npy");
  if (domain.ranks) return domain.ranks->save(path, with_source, part_of(domain), options, stream);
  with_source(
      [&](const NpySource& source) { save_npy(path, source, options, stream, part_of(domain)); });
}

void load_cells(const std::filesystem::path& path, const Decomposition& domain,
                NpyDestination destination, NpyOptions options, const StreamRef& stream) {
  const NpyPart part = part_of(domain);
  std::ranges::copy_backward(part.whole, destination.fixedShape.end());
  if (domain.ranks) return domain.ranks->load(path, destination, part, options, stream);
  load_npy(path, destination, options, stream, part);
}

}  // namespace aether::detail
