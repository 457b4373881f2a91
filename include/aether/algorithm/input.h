#pragma once

// What the algorithms ask of their arguments.

#include <aether/expr/assign.h>

namespace aether::detail {

/// An Array or a view as it is, and the values of an expression.
template <Batch Source>
decltype(auto) in_memory(const Source& source, [[maybe_unused]] const StreamRef& stream) {
  if constexpr (ArrayOrView<Source>) {
    return source;
  } else if constexpr (OnCells<Source>) {
    require_samples<TreeOf<Source>>();
  } else {
    return aether::eval(source, stream);
  }
}

template <class... ViewType>
constexpr void require_on_device(const Bound<ViewType>&...) {
  static_assert((device_can_access<typename ViewType::memory_space> && ...),
                "aether: an algorithm needs views of device memory; use aether::copy first");
}

/// Truth values would be read as the indices 0 and 1.
template <class Indices>
constexpr void require_indices() {
  using T = typename Indices::value_type;
  static_assert(std::integral<T>, "aether: the indices must be integers");
  static_assert(!std::is_same_v<T, bool>,
                "aether: a mask holds no indices; write aether::nonzero(mask)");
}

/// Refuses a number of bins for which no Array can be made.
template <Integer Count>
index_t checked_bins(const char* function, Count count) {
  const index_t bins = to_size(function, count);
  if (bins < 0) refuse(function, {"the number of bins, ", bins, ", is negative"});
  checked_sum(function, bins, 1);
  return bins;
}

}  // namespace aether::detail
