#pragma once

#include <aether/array/array.h>
#include <aether/core/print.h>

namespace aether {
namespace detail {

/// `element(stream, index)` prints one.
void print_abbreviated(std::ostream& stream, std::span<const index_t> shape,
                       FunctionRef<std::ostream&, const index_t*> element);

}  // namespace detail

/// Prints an Array as NumPy does one of its shape: in nested brackets, with the samples last. Of
/// more than 1000 elements it shows the first and the last three on each axis. Numbers follow the
/// stream's format. It brings the host side up to date.
/// @use{Array::from_list}
template <class T, class Extents, class Layout>
  requires requires(std::ostream& stream, const T& value) { stream << value; }
std::ostream& operator<<(std::ostream& stream, const BasicArray<T, Extents, Layout>& array) {
  const auto view = array.hostView(read);
  detail::print_abbreviated(stream, detail::shape_of(view.extents()),
                            [&](std::ostream& text, const index_t* index) {
                              [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
                                text << Item<T>(view(index[Axis]...));
                              }(detail::Axes<Extents::rank()>{});
                            });
  return stream;
}

}  // namespace aether
