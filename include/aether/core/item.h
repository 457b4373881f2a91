#pragma once

#include <aether/core/extents.h>
#include <aether/core/read_element.h>

namespace aether {
namespace detail {

/// Asks for an Item whose every component is about to be set.
struct Unset {
  explicit Unset() = default;
};

}  // namespace detail

/// One sample as a value: a small array of static shape, zero unless initialised. Write a vector as
/// `Item<double, 3>{1, 2, 3}` and a matrix by rows, `Item<double, 2, 2>{{1, 2}, {3, 4}}`. It works
/// on the host and in kernels.
/// @use{Item}
template <class T, std::size_t... Extent>
class Item {
  static_assert(((Extent != dyn) && ...), "aether::Item: every extent must be static");
  static constexpr std::size_t count = (std::size_t{1} * ... * Extent);

 public:
  /// The type of a component.
  using value_type = T;
  /// The shape's type, whose every extent is static.
  using extents_type = aether::extents<Extent...>;

  /// An Item of zeros.
  AETHER_INLINE constexpr Item() : values_{} {}

  /// For Aether's own use: leaves the components unset.
  AETHER_INLINE constexpr explicit Item(detail::Unset) {}

  /// A vector or a scalar, from one value for each component. It is explicit for a vector of one.
  template <std::convertible_to<T>... Value>
    requires(sizeof...(Extent) <= 1 && sizeof...(Value) == count && count > 0)
  AETHER_INLINE constexpr explicit(sizeof...(Extent) == 1 && count == 1)
      Item(const Value&... values)
      : values_{static_cast<T>(values)...} {}

  /// A matrix, from a braced list for each row.
  /// @needs Every row is given, and every column of each.
  template <std::size_t... Columns>
    requires(sizeof...(Extent) == 2 && sizeof...(Columns) > 0)
  AETHER_INLINE constexpr Item(const T (&... rows)[Columns]) {
    static_assert(sizeof...(Columns) == static_extent(0) && ((Columns == static_extent(1)) && ...),
                  "aether::Item: give every row, and every column of each");
    const T* const row[] = {rows...};
    for (std::size_t k = 0; k < count; ++k) {
      values_[k] = row[k % sizeof...(Columns)][k / sizeof...(Columns)];
    }
  }

  /// Converts each component of an Item of the same shape, such as a scalar to a Pack.
  template <std::convertible_to<T> U>
  AETHER_INLINE constexpr Item(const Item<U, Extent...>& other) {
    AETHER_UNROLL
    for (std::size_t k = 0; k != count; ++k) values_[k] = static_cast<T>(other.data()[k]);
  }

  /// The number of axes: 0 for a scalar, 1 for a vector, 2 for a matrix.
  AETHER_INLINE static constexpr std::size_t rank() { return sizeof...(Extent); }

  /// The number of components.
  AETHER_INLINE static constexpr std::size_t size() { return count; }

  /// The lengths of all axes.
  AETHER_INLINE static constexpr extents_type extents() { return {}; }

  /// As `extent`, under the name that a View has for it. It is never `dyn`.
  AETHER_INLINE static constexpr std::size_t static_extent(std::size_t axis) {
    return extents_type::static_extent(axis);
  }

  /// The length of an axis.
  AETHER_INLINE static constexpr index_t extent(std::size_t axis) {
    return static_cast<index_t>(static_extent(axis));
  }

  /// The contiguous components, with the first index running fastest: a matrix lies by columns.
  AETHER_INLINE constexpr T* data() { return values_; }

  /// The contiguous components of a const Item, with the first index running fastest.
  AETHER_INLINE constexpr const T* data() const { return values_; }

  /// One component, from an index for each axis.
  template <detail::Integer... Index>
  AETHER_INLINE constexpr T& operator()(Index... index) {
    return values_[offset(index...)];
  }

  /// One component of a const Item, from an index for each axis.
  template <detail::Integer... Index>
  AETHER_INLINE constexpr const T& operator()(Index... index) const {
    return values_[offset(index...)];
  }

  /// One component of a vector.
  AETHER_INLINE constexpr T& operator[](index_t index) { return (*this)(index); }

  /// One component of a const vector.
  AETHER_INLINE constexpr const T& operator[](index_t index) const { return (*this)(index); }

  /// The one value of an Item without axes.
  AETHER_INLINE constexpr operator T() const
    requires(sizeof...(Extent) == 0)
  {
    return values_[0];
  }

 private:
  template <class... Index>
  AETHER_INLINE static constexpr index_t offset(Index... index) {
    static_assert(sizeof...(Index) == rank(), "aether::Item: give one index for each axis");
    index_t result = 0;
    [[maybe_unused]] index_t stride = 1;
    [[maybe_unused]] std::size_t axis = 0;
    ((detail::check_index(axis++, static_cast<index_t>(index), Extent),
      result += stride * static_cast<index_t>(index), stride *= index_t{Extent}),
     ...);
    return result;
  }

  T values_[count > 0 ? count : 1];
};

namespace detail {

template <class T>
inline constexpr bool is_item = false;
template <class T, std::size_t... Extent>
inline constexpr bool is_item<Item<T, Extent...>> = true;

template <class T, class Extents>
struct ItemType;
template <class T, std::size_t... Extent>
struct ItemType<T, extents<Extent...>> {
  using type = Item<T, Extent...>;
};
template <class T, class Extents>
using ItemOf = typename ItemType<T, Extents>::type;

/// Whether the first `axes` axes are static and few enough elements to unroll.
template <class Extents, std::size_t Most = 64>
AETHER_INLINE constexpr bool unrolls(std::size_t axes) {
  std::size_t count = 1;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (Extents::static_extent(axis) > Most) return false;
    count *= Extents::static_extent(axis);
  }
  return count <= Most;
}

/// Sets `to(index...) = from(index...)` for every index of `shape`.
template <std::size_t Remaining, class Extents, class From, class To, class... Index>
AETHER_INLINE constexpr void copy_components(const Extents& shape, const From& from, To& to,
                                             Index... slower) {
  if constexpr (Remaining == 0) {
    to(slower...) = detail::read_element(from(slower...));
  } else if constexpr (unrolls<Extents>(Remaining)) {
    constexpr index_t fixed = Extents::static_extent(Remaining - 1);
    AETHER_UNROLL
    for (index_t k = 0; k < fixed; ++k) {
      copy_components<Remaining - 1>(shape, from, to, k, slower...);
    }
  } else {
    for (index_t k = 0; k < shape.extent(Remaining - 1); ++k) {
      copy_components<Remaining - 1>(shape, from, to, k, slower...);
    }
  }
}

}  // namespace detail
}  // namespace aether
