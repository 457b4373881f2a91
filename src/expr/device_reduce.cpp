#include <aether/expr/device_reduce.h>

namespace aether::detail {

bool rows_start_words(const SweepPlan& plan, std::span<const Footprint> views, int count) {
  const auto starts_word = [count](const Footprint& view) {
    return reinterpret_cast<std::uintptr_t>(view.data) % (count * view.elementSize) == 0;
  };
  const std::span between_rows(plan.strides + plan.operands, (plan.rank - 1) * plan.operands);
  return plan.adjacent && plan.origins == nullptr && std::ranges::all_of(views, starts_word) &&
         std::ranges::all_of(between_rows, [count](index_t stride) { return stride % count == 0; });
}

}  // namespace aether::detail
