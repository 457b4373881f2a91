#include <aether/algorithm/index_check.h>
#include <aether/copy/job.h>

namespace aether::detail {

struct ClearSearch {
  IndexReport* report;
  std::uint32_t* seen;

  AETHER_INLINE void operator()(index_t word) const {
    if (word == 0) *report = {};
    if (seen != nullptr) seen[word] = 0;
  }
};

namespace {

/// Such as "7", or "(2, 7)" where a sample has several indices.
std::string position_text(const Footprint& indices, index_t position) {
  if (indices.rank == 1) return join({position});
  Shape<max_rank> at{};
  for (std::size_t axis = 0; axis < indices.rank; position /= indices.extents[axis++]) {
    at[axis] = position % indices.extents[axis];
  }
  return join({std::span<const index_t>(at.data(), indices.rank)});
}

}  // namespace

IndexSearch::IndexSearch(const IndexRule& rule, const Footprint& indices, bool signed_indices)
    : rule_(rule),
      indices_(indices),
      words_(rule.distinct ? rule.count / 32 + 1 : 0),
      signedIndices_(signed_indices),
      memory_(allocate_bytes(rule.function, Device::current(),
                             sizeof(IndexReport) + static_cast<std::size_t>(words_) * 4,
                             label<"indices::search">())) {}

std::uint32_t* IndexSearch::seen() const {
  return words_ > 0 ? reinterpret_cast<std::uint32_t*>(report() + 1) : nullptr;
}

void IndexSearch::clear(const DeviceExecutionSpace& space) const {
  aether::parallel_for(label<"indices::clear">(), std::max<index_t>(words_, 1),
                       ClearSearch{report(), seen()}, space);
}

void IndexSearch::raise(const StreamRef& stream) const {
  const auto found = std::make_shared<IndexReport>();
  const auto bytes = [](const void* data) {
    return make_footprint<1>(data, 1, {index_t{sizeof(IndexReport)}}, {1});
  };
  copy_bytes(rule_.function, {bytes(report()), memory_->device(), 1, memory_},
             {bytes(found.get()), Device::host(), 1, found}, stream);
  stream.submitHost([found, rule = rule_, indices = indices_, sign = signedIndices_] {
    const auto [position, index] = *found;
    if (position == IndexReport::none) return;
    const std::string where = position_text(indices, position);
    if (index >= 0 && index < rule.count) {
      refuse(rule.function,
             {"the ", rule.index, " ", index, " appears twice, once at position ", where});
    }
    refuse(rule.function,
           {"the ", rule.index, " ", sign ? Phrase(index) : static_cast<std::uint64_t>(index),
            " at position ", where, " is out of range for ", rule.count, " ", rule.counted});
  });
}

}  // namespace aether::detail
