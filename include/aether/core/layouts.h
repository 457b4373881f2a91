#pragma once

#include <aether/core/extents.h>

namespace aether {

/// The first index runs fastest, so each sample is contiguous.
using layout_left = Kokkos::layout_left;

/// The last index runs fastest, as in C.
using layout_right = Kokkos::layout_right;

/// Structure of arrays, the default layout: `v(r, c, i)` lies at `i + pitch * (r + R * c)` for the
/// extents (R, C, n).
struct layout_soa {
  template <class Extents>
  class mapping;
};

/// A stride for each axis. Unlike mdspan's, it may be zero or negative.
struct layout_stride {
  template <class Extents>
  class mapping;
};

namespace detail {

/// Selects the constructor of layout_stride's mapping that a GPU can call.
struct FromPointer {
  explicit FromPointer() = default;
};

/// What mdspan asks of a mapping, derived from `Mapping::stride`.
template <class Mapping, class Extents, class LayoutTag>
class StridedMapping {
 public:
  using extents_type = Extents;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = typename Extents::rank_type;
  using layout_type = LayoutTag;

  constexpr StridedMapping() = default;
  AETHER_INLINE constexpr explicit StridedMapping(const Extents& shape) : extents_(shape) {}

  AETHER_INLINE constexpr const Extents& extents() const { return extents_; }

  /// One more than the highest offset.
  KOKKOS_FUNCTION constexpr index_t required_span_size() const {
    index_t span = 1;
    for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
      if (extents_.extent(axis) == 0) return 0;
      if (self().stride(axis) > 0) span += (extents_.extent(axis) - 1) * self().stride(axis);
    }
    return span;
  }

  /// True if the strides nest: each exceeds the reach of all smaller ones.
  KOKKOS_FUNCTION constexpr bool is_unique() const {
    for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
      index_t reach = 0;
      for (rank_type other = 0; other != Extents::rank(); ++other) {
        if (other != axis && step(other) <= step(axis)) {
          reach += (extents_.extent(other) - 1) * step(other);
        }
      }
      if (extents_.extent(axis) > 1 && step(axis) <= reach) return size_of(extents_) == 0;
    }
    return true;
  }

  KOKKOS_FUNCTION constexpr bool is_exhaustive() const {
    return is_unique() && required_span_size() == size_of(extents_);
  }
  KOKKOS_FUNCTION static constexpr bool is_strided() { return true; }
  KOKKOS_FUNCTION static constexpr bool is_always_strided() { return true; }
  KOKKOS_FUNCTION static constexpr bool is_always_exhaustive() { return false; }
  KOKKOS_FUNCTION static constexpr bool is_always_unique() {
    return std::is_same_v<LayoutTag, layout_soa>;
  }

  KOKKOS_FUNCTION friend constexpr bool operator==(const Mapping& a, const Mapping& b) {
    for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
      if (a.stride(axis) != b.stride(axis)) return false;
    }
    return a.extents() == b.extents();
  }

 private:
  AETHER_INLINE constexpr const Mapping& self() const { return static_cast<const Mapping&>(*this); }
  AETHER_INLINE constexpr index_t step(rank_type axis) const {
    return self().stride(axis) < 0 ? -self().stride(axis) : self().stride(axis);
  }

  AETHER_DETAIL_MAY_OVERLAP Extents extents_{};
};

}  // namespace detail

/// The mdspan mapping of `layout_soa`: extents and a pitch. It has all that mdspan asks of a
/// mapping, such as `extents()`, `required_span_size()`, `is_exhaustive()` and `==`.
/// @use{layout_soa::mapping}
template <class Extents>
class layout_soa::mapping : public detail::StridedMapping<mapping<Extents>, Extents, layout_soa> {
  using Base = detail::StridedMapping<mapping, Extents, layout_soa>;
  static constexpr std::size_t rank = Extents::rank();

 public:
  /// A packed mapping whose dynamic extents are 0.
  AETHER_INLINE constexpr mapping() : mapping(Extents{}) {}

  /// A packed mapping: the pitch is the number of samples.
  AETHER_INLINE constexpr mapping(const Extents& shape) : Base(shape) {
    if constexpr (rank > 0) pitch_ = shape.extent(rank - 1);
  }

  /// A mapping whose components lie `pitch` elements apart.
  /// @needs `pitch` is at least the number of samples (unchecked).
  AETHER_INLINE constexpr mapping(const Extents& shape, index_t pitch)
      : Base(shape), pitch_(pitch) {}

  /// Takes the extents and the pitch of a mapping with more static extents.
  template <class Other>
    requires std::is_convertible_v<Other, Extents>
  AETHER_INLINE constexpr mapping(const mapping<Other>& other)
      : mapping(Extents(other.extents()), other.pitch()) {}

  /// The distance between consecutive components of a sample, in elements.
  AETHER_INLINE constexpr index_t pitch() const { return pitch_; }

  /// The distance between neighbours along an axis, in elements; 1 for the last.
  AETHER_INLINE constexpr index_t stride(std::size_t axis) const {
    if (axis + 1 == rank) return 1;
    index_t result = pitch_;
    for (std::size_t faster = 0; faster < axis; ++faster) result *= this->extents().extent(faster);
    return result;
  }

  /// The offset of an element, from one unchecked index for each axis.
  template <class... Index>
  AETHER_INLINE constexpr index_t operator()(Index... index) const {
    if constexpr (rank <= 1) {
      return (index_t{0} + ... + static_cast<index_t>(index));
    } else {
      const index_t at[] = {static_cast<index_t>(index)...};
      return at[rank - 1] + pitch_ * component<0>(at);
    }
  }

 private:
  template <std::size_t Axis>
  AETHER_INLINE constexpr index_t component(const index_t* at) const {
    if constexpr (Axis + 2 == rank) {
      return at[Axis];
    } else {
      return at[Axis] + this->extents().extent(Axis) * component<Axis + 1>(at);
    }
  }

  index_t pitch_ = 1;
};

/// The mdspan mapping of `layout_stride`: extents and strides. It has all that mdspan asks of a
/// mapping, such as `extents()`, `required_span_size()`, `is_unique()` and `==`.
/// @use{layout_stride::mapping}
template <class Extents>
class layout_stride::mapping
    : public detail::StridedMapping<mapping<Extents>, Extents, layout_stride> {
  using Base = detail::StridedMapping<mapping, Extents, layout_stride>;
  static constexpr std::size_t rank = Extents::rank();

 public:
  constexpr mapping() = default;

  /// A mapping with these strides, counted in elements. For host code only.
  constexpr mapping(const Extents& shape, const std::array<index_t, rank>& strides)
      : mapping(detail::FromPointer{}, shape, strides.data()) {}

  /// For Aether's own use in kernels: reads one stride for each axis from a pointer.
  AETHER_INLINE constexpr mapping(detail::FromPointer, const Extents& shape,
                                  [[maybe_unused]] const index_t* strides)
      : Base(shape) {
    for (std::size_t axis = 0; axis != rank; ++axis) strides_[axis] = strides[axis];
  }

  /// Takes the extents and the strides of any other strided mapping.
  template <class Other>
    requires(Other::is_always_strided() &&
             std::is_convertible_v<typename Other::extents_type, Extents>)
  KOKKOS_FUNCTION constexpr mapping(const Other& other) : Base(Extents(other.extents())) {
    if constexpr (rank > 0) {
      for (std::size_t axis = 0; axis != rank; ++axis) strides_[axis] = other.stride(axis);
    }
  }

  /// The distance between neighbours along an axis, in elements.
  AETHER_INLINE constexpr index_t stride(std::size_t axis) const { return strides_[axis]; }

  /// The offset of an element from that of index zero, which may be negative. The indices are
  /// unchecked.
  template <class... Index>
  AETHER_INLINE constexpr index_t operator()(Index... index) const {
    index_t offset = 0;
    [[maybe_unused]] std::size_t axis = 0;
    ((offset += static_cast<index_t>(index) * strides_[axis++]), ...);
    return offset;
  }

 private:
  index_t strides_[rank > 0 ? rank : 1] = {};
};

namespace detail {

/// The strides of a mapping, a view, an mdspan or a Kokkos::View.
template <std::size_t Rank, class Strided>
Shape<Rank> strides_of([[maybe_unused]] const Strided& strided) {
  Shape<Rank> strides{};
  if constexpr (Rank > 0) {
    for (std::size_t axis = 0; axis != Rank; ++axis) {
      strides[axis] = static_cast<index_t>(strided.stride(axis));
    }
  }
  return strides;
}

}  // namespace detail
}  // namespace aether
