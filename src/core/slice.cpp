#include <aether/core/slice.h>

namespace aether::detail {

void refuse_index(const char* function, std::size_t axis, index_t extent, index_t index) {
  refuse(function,
         {"index ", index, " is out of range on axis ", axis, ", whose extent is ", extent});
}

void refuse_range(const char* function, std::size_t axis, index_t extent, SteppedRange range) {
  const auto [begin, end, step] = range;
  if (step == 0) refuse(function, {"the step on axis ", axis, " is zero"});
  refuse(function, {"the range from ", begin, " to ", end, " in steps of ", step,
                    " does not fit axis ", axis, ", whose extent is ", extent});
}

}  // namespace aether::detail
