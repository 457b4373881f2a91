#pragma once

#include <aether/core/config.h>
#include <aether/core/error.h>

#include <array>
#include <concepts>
#include <utility>

namespace aether {

/// Stands for an extent that is known only at run time.
inline constexpr std::size_t dyn = Kokkos::dynamic_extent;

/// A shape, of rank 8 at most. Any axis may be static or `dyn`; only the dynamic ones take space.
/// @use{extents}
template <std::size_t... Extent>
using extents = Kokkos::extents<index_t, Extent...>;

namespace detail {

/// An integer or a std::integral_constant.
template <class T>
concept Integer = std::integral<T> || std::integral<std::remove_cv_t<decltype(T::value)>>;

template <std::size_t Rank>
using Shape = std::array<index_t, Rank>;

template <std::size_t Rank>
using Axes = std::make_index_sequence<Rank>;

template <class Extents, class Selection>
struct SelectAxes;
template <class Extents, std::size_t... Axis>
struct SelectAxes<Extents, std::index_sequence<Axis...>> {
  using type = extents<Extents::static_extent(Axis)...>;
  AETHER_INLINE static constexpr type from([[maybe_unused]] const Extents& all) {
    return type(all.extent(Axis)...);
  }
};

/// The extents of one sample: all axes but the last.
template <class Extents>
using Components = SelectAxes<Extents, Axes<Extents::rank() - 1>>;

template <std::size_t, std::size_t Value>
inline constexpr std::size_t repeat = Value;

/// `IndexFor<Axis>...` is one index_t for each axis.
template <std::size_t>
struct IndexType {
  using type = index_t;
};
template <std::size_t Axis>
using IndexFor = typename IndexType<Axis>::type;

template <std::size_t... Axis>
extents<repeat<Axis, dyn>...> dynamic_extents_of(std::index_sequence<Axis...>);
template <std::size_t Rank>
using DynamicExtents = decltype(dynamic_extents_of(Axes<Rank>{}));

template <class Extents>
AETHER_INLINE constexpr index_t size_of(const Extents& shape) {
  index_t size = 1;
  for (std::size_t axis = 0; axis != Extents::rank(); ++axis) size *= shape.extent(axis);
  return size;
}

template <class Extents>
Shape<Extents::rank()> shape_of(const Extents& shape) {
  Shape<Extents::rank()> result{};
  for (std::size_t axis = 0; axis != result.size(); ++axis) {
    result[axis] = static_cast<index_t>(shape.extent(axis));
  }
  return result;
}

AETHER_INLINE constexpr bool can_equal(std::size_t a, std::size_t b) {
  return a == b || a == dyn || b == dyn;
}

/// Whether two extents can be equal at run time.
template <class A, class B>
constexpr bool can_match() {
  bool match = A::rank() == B::rank();
  for (std::size_t axis = 0; match && axis != A::rank(); ++axis) {
    match = can_equal(A::static_extent(axis), B::static_extent(axis));
  }
  return match;
}

/// can_match as a constant, which device code may use.
template <class A, class B>
inline constexpr bool matches = can_match<A, B>();

/// `fixed` has a static extent or `dyn` for each axis of `shape`.
void check_extents(const char* function, std::span<const index_t> shape, const std::size_t* fixed);

/// `shape` as Extents, refused if it is negative, too large or contradicts a static extent.
template <class Extents>
Extents checked_extents(const char* function, const Shape<Extents::rank()>& shape) {
  static_assert(Extents::rank() <= max_rank, "aether: the highest rank is 8");
  std::size_t fixed[Extents::rank() + 1] = {};
  for (std::size_t axis = 0; axis != Extents::rank(); ++axis)
    fixed[axis] = Extents::static_extent(axis);
  check_extents(function, shape, fixed);
  return Extents(shape);
}

/// A size as an index_t, or std::length_error if it is too large for one.
template <Integer Size>
index_t to_size(const char* function, Size size) {
  const auto converted = static_cast<index_t>(size);
  if constexpr (std::is_unsigned_v<Size>) {
    if (converted < 0)
      throw std::length_error(join({"aether::", function, ": a size overflows: ", size}));
  }
  return converted;
}

/// Checked Extents from one size for each dynamic axis, or one for every axis.
template <class Extents, Integer... Size>
Extents make_extents(const char* function, Size... sizes) {
  static_assert(sizeof...(Size) == Extents::rank_dynamic() || sizeof...(Size) == Extents::rank(),
                "aether: give one size for each dyn axis, in index order");
  const Shape<sizeof...(Size)> given{to_size(function, sizes)...};
  Shape<Extents::rank()> shape{};
  std::size_t next = 0;
  for (std::size_t axis = 0; axis != shape.size(); ++axis) {
    const std::size_t fixed = Extents::static_extent(axis);
    const bool is_given = fixed == dyn || given.size() == shape.size();
    shape[axis] = is_given ? given[next++] : static_cast<index_t>(fixed);
  }
  return checked_extents<Extents>(function, shape);
}

}  // namespace detail
}  // namespace aether
