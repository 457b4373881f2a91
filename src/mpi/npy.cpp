#include <aether/mpi/npy.h>

#include "npy_parts.h"

namespace aether::mpi::detail {
namespace {

NpyPart part_of(const Partition& partition) {
  return {{partition.globalSamples()}, {partition.localRange().begin}};
}

}  // namespace

void save_npy(const std::filesystem::path& path,
              FunctionRef<FunctionRef<const NpySource&>> with_source, const Partition& partition,
              NpyOptions options, const StreamRef& stream) {
  const char* const function = "mpi::save_npy";
  const Region region(function);
  const auto with_checked = [&](FunctionRef<const NpySource&> use) {
    with_source([&](const NpySource& source) {
      const std::span shape = source.samples.elements.footprint.shape();
      if (shape.empty() || shape.back() != partition.localSamples()) {
        refuse(function, {"the part has the shape ", shape, ", but the partition needs ",
                          partition.localSamples(), " samples"});
      }
      use(source);
    });
  };
  save_parts(function, path, *communicator_of(partition), with_checked, part_of(partition),
             describe(partition), options, stream);
}

Partition load_npy(const std::filesystem::path& path, const NpyDestination& destination,
                   const Communicator& communicator,
                   const std::function<Partition(index_t)>& divide, NpyOptions options,
                   const StreamRef& stream) {
  const char* const function = "mpi::load_npy";
  const Region region(function);
  PartsLoader loader(function, path, communicator, destination, {}, options);
  std::vector<index_t> shape = loader.shape();
  const Partition partition = divide(shape.back());
  loader.load(part_of(partition), describe(partition), stream, [&] {
    if (shape.back() != partition.globalSamples()) {
      loader.file().refuse(
          {"has ", shape.back(), " samples, but the partition has ", partition.globalSamples()});
    }
    shape.back() = partition.localSamples();
    if (const index_t room = destination.fixedShape.back(); room >= 0 && room != shape.back()) {
      loader.file().refuse(
          {"gives this rank ", shape.back(), " samples, but the destination needs ", room});
    }
    destination.prepare(shape);
  });
  return partition;
}

}  // namespace aether::mpi::detail
