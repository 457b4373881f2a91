#include <aether/core/slice.h>

namespace aether::detail {

Selection select_index(const char* function, std::size_t axis, index_t extent, index_t index) {
  if (index < 0 || index >= extent) {
    refuse(function,
           {"index ", index, " is out of range on axis ", axis, ", whose extent is ", extent});
  }
  return {index, 1};
}

Selection select_range(const char* function, std::size_t axis, index_t extent, SteppedRange range) {
  const auto [begin, end, step] = range;
  if (step == 0) refuse(function, {"the step on axis ", axis, " is zero"});
  const bool inside = step > 0 ? 0 <= begin && begin <= end && end <= extent
                               : -1 <= end && end <= begin && begin < extent;
  if (!inside) {
    refuse(function, {"the range from ", begin, " to ", end, " in steps of ", step,
                      " does not fit axis ", axis, ", whose extent is ", extent});
  }
  if (begin == end) return {};
  const index_t count = 1 + (end - begin + (step > 0 ? -1 : 1)) / step;
  return {begin, count, count > 1 ? step : 1};
}

}  // namespace aether::detail
