#pragma once

#include <support/arrays.h>

namespace blocked_tests {

using aether::full_extent;
using aether::layout_blocked;

template <class Layout, class T = double>
using Matrices = aether::BasicArray<T, aether::extents<2, 3, dyn>, Layout>;

using Blocked = Matrices<layout_blocked<8>>;

inline double number_of(index_t r, index_t c, index_t i) {
  return static_cast<double>(r + 2 * c + 10 * i);
}

/// Written on the host.
template <class Owner>
Owner numbered(Owner array) {
  const auto view = array.hostView(aether::write);
  test::for_each_index(view.extents(), [&](index_t r, index_t c, index_t i) {
    view(r, c, i) = static_cast<typename Owner::value_type>(number_of(r, c, i));
  });
  return array;
}

template <class View>
auto samples_of(const View& view, index_t begin, index_t end) {
  return aether::slice(view, full_extent, full_extent, aether::range(begin, end));
}

/// Around the ends of blocks, of registers and of a thread's share.
inline constexpr index_t lengths[] = {0, 1, 7, 8, 9, 64, 101, 9001};

}  // namespace blocked_tests
