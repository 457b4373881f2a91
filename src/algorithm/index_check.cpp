#include <aether/algorithm/index_check.h>
#include <aether/array/spare.h>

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

void refuse_if_found(const IndexRule& rule, const Footprint& indices, bool signed_indices,
                     const IndexReport& report) {
  const auto [position, index] = report;
  if (position == IndexReport::none) return;
  const std::string where = position_text(indices, position);
  if (index >= 0 && index < rule.count) {
    refuse(rule.function,
           {"the ", rule.index, " ", index, " appears twice, once at position ", where});
  }
  refuse(
      rule.function,
      {"the ", rule.index, " ", signed_indices ? Phrase(index) : static_cast<std::uint64_t>(index),
       " at position ", where, " is out of range for ", rule.count, " ", rule.counted});
}

}  // namespace

void IndexSearch::clear(const DeviceExecutionSpace& space) const {
  aether::parallel_for(label<"indices::clear">(), std::max<index_t>(words, 1),
                       ClearSearch{report, seen}, space);
}

void with_index_search(const IndexRule& rule, const Footprint& indices, bool signed_indices,
                       const StreamRef& stream, FunctionRef<const IndexSearch&> enqueue) {
  const index_t words = rule.distinct ? rule.count / 32 + 1 : 0;
  const std::shared_ptr<void> slot = take_result_slot();
  auto* const found = new (slot.get()) IndexReport;
  with_device_scratch(rule.function, label<"indices::search">(),
                      index_t{sizeof(IndexReport)} + words * 4, stream, [&](std::byte* memory) {
                        auto* const report = reinterpret_cast<IndexReport*>(memory);
                        auto* const seen =
                            words > 0 ? reinterpret_cast<std::uint32_t*>(report + 1) : nullptr;
                        enqueue({rule.count, report, seen, words, found});
                      });
  const auto check = [=, alive = slot] { refuse_if_found(rule, indices, signed_indices, *found); };
  if (StreamAccess::reportsAtSync(stream)) return StreamAccess::submitCheck(stream, check);
  if (gpu_build) StreamAccess::space(stream).fence(label<"indices::search">());
  check();
}

}  // namespace aether::detail
