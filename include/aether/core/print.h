#pragma once

#include <aether/core/item.h>

#include <ostream>

namespace aether {
namespace detail {

template <class Sample, class... Index>
void print_components(std::ostream& stream, std::streamsize width, const Sample& item,
                      Index... outer) {
  if constexpr (sizeof...(Index) == Sample::rank()) {
    stream.width(width);
    if constexpr (Integer<typename Sample::value_type>) {
      stream << +item(outer...);  // An int8_t is a number, not a character.
    } else {
      stream << item(outer...);
    }
  } else {
    stream << '{';
    for (index_t k = 0; k < Sample::extent(sizeof...(Index)); ++k) {
      if (k > 0) stream << ", ";
      print_components(stream, width, item, outer..., k);
    }
    stream << '}';
  }
}

}  // namespace detail

/// Prints an Item as it is written: `{1, 2, 3}`, and a matrix by rows. A width applies to each
/// component.
/// @use{Item::print}
template <class T, std::size_t... Extent>
  requires requires(std::ostream& stream, const T& value) { stream << value; }
std::ostream& operator<<(std::ostream& stream, const Item<T, Extent...>& item) {
  detail::print_components(stream, stream.width(0), item);
  return stream;
}

}  // namespace aether
