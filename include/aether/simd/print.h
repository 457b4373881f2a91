#pragma once

#include <aether/simd/pack.h>

#include <ostream>

namespace aether {

/// Prints the lanes of a Pack or a Mask, as `[1, 2, 3, 4]`. A width applies to each lane.
/// @use{Pack::print}
template <class Values>
  requires(detail::AnyPack<Values> || detail::AnyMask<Values>)
std::ostream& operator<<(std::ostream& stream, const Values& values) {
  const std::streamsize width = stream.width(0);
  for (int lane = 0; lane < detail::width_of<Values>; ++lane) {
    (stream << (lane == 0 ? "[" : ", ")).width(width);
    // An int8_t is a number, not a character.
    stream << std::conditional_t<detail::AnyMask<Values>, bool, decltype(+values[0])>{values[lane]};
  }
  return stream << ']';
}

}  // namespace aether
