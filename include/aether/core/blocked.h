#pragma once

#include <aether/core/layouts.h>

namespace aether {

/// `Width` samples of each component together, then the next `Width` samples. `v(r, c, i)` lies at
/// `i % Width + Width * (r + R * c + R * C * (i / Width))`. The memory ends with a whole block,
/// whose spare samples are never read or written. [The
/// manual](views.md#store-large-samples-in-blocks) says when to use it.
/// @needs `Width` is a power of two, and the rank is from 1 to 7.
/// @use{layout_blocked}
template <std::size_t Width>
struct layout_blocked {
  template <class Extents>
  class mapping;
};

/// What `slice` and `permute` make of `layout_blocked`: the same blocks, with a stride for each
/// component axis, and a first sample anywhere in its block.
template <std::size_t Width>
struct layout_blocked_stride {
  template <class Extents>
  class mapping;
};

namespace detail {

/// Where sample i lies from sample 0, if samples are evenly spaced.
struct EvenSamples {
  index_t stride;

  AETHER_INLINE constexpr index_t operator()(index_t sample) const { return sample * stride; }
};

/// The same if they lie in blocks, and sample 0 is at `firstLane` of its own.
template <std::size_t Width>
struct BlockedSamples {
  index_t blockStride = 0;
  index_t firstLane = 0;

  AETHER_INLINE constexpr index_t laneOf(index_t sample) const {
    return (sample + firstLane) & index_t{Width - 1};
  }
  AETHER_INLINE constexpr index_t operator()(index_t sample) const {
    const auto block = static_cast<index_t>(static_cast<std::uint64_t>(sample + firstLane) / Width);
    return laneOf(sample) - firstLane + block * blockStride;
  }
};

/// What mdspan asks of a mapping, derived from `Mapping::strideInBlock` and `Mapping::spacing`.
template <class Mapping, class Extents, class LayoutTag, std::size_t Width>
class BlockedMapping {
  static_assert(Width > 0 && (Width & (Width - 1)) == 0,
                "aether::layout_blocked: the width must be a power of two");
  static_assert(Extents::rank() > 0 && Extents::rank() < max_rank,
                "aether::layout_blocked: the rank must be from 1 to 7");
  static constexpr std::size_t last = Extents::rank() - 1;

 public:
  using extents_type = Extents;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = typename Extents::rank_type;
  using layout_type = LayoutTag;

  constexpr BlockedMapping() = default;
  AETHER_INLINE constexpr explicit BlockedMapping(const Extents& shape) : extents_(shape) {}

  AETHER_INLINE constexpr const Extents& extents() const { return extents_; }

  template <class... Index>
  AETHER_INLINE constexpr index_t operator()(Index... index) const {
    const index_t at[] = {static_cast<index_t>(index)...};
    return offsetOf(at, Axes<last>{});
  }

  /// One more than the highest offset.
  KOKKOS_FUNCTION constexpr index_t required_span_size() const {
    if (size_of(extents_) == 0) return 0;
    index_t span = 1 + self().spacing()(extents_.extent(last) - 1);
    for (rank_type axis = 0; axis != last; ++axis) {
      const index_t reach = (extents_.extent(axis) - 1) * self().strideInBlock(axis);
      if (reach > 0) span += reach;
    }
    return span;
  }

  KOKKOS_FUNCTION constexpr bool is_exhaustive() const {
    return required_span_size() == size_of(extents_);
  }
  KOKKOS_FUNCTION static constexpr bool is_unique() { return true; }
  KOKKOS_FUNCTION static constexpr bool is_strided() { return false; }
  KOKKOS_FUNCTION static constexpr bool is_always_unique() { return true; }
  KOKKOS_FUNCTION static constexpr bool is_always_strided() { return false; }
  KOKKOS_FUNCTION static constexpr bool is_always_exhaustive() { return false; }

  KOKKOS_FUNCTION friend constexpr bool operator==(const Mapping& a, const Mapping& b) {
    for (rank_type axis = 0; axis != last; ++axis) {
      if (a.strideInBlock(axis) != b.strideInBlock(axis)) return false;
    }
    return a.extents() == b.extents() && a.spacing().blockStride == b.spacing().blockStride &&
           a.spacing().firstLane == b.spacing().firstLane;
  }

 private:
  AETHER_INLINE constexpr const Mapping& self() const { return static_cast<const Mapping&>(*this); }

  template <std::size_t... Axis>
  AETHER_INLINE constexpr index_t offsetOf(const index_t* at, std::index_sequence<Axis...>) const {
    return (self().spacing()(at[last]) + ... + (at[Axis] * self().strideInBlock(Axis)));
  }

  AETHER_DETAIL_MAY_OVERLAP Extents extents_{};
};

}  // namespace detail

/// The mdspan mapping of `layout_blocked`. It has all that mdspan asks of a mapping without
/// strides, such as `extents()`, `required_span_size()`, `operator()` and `==`.
/// @use{layout_blocked::mapping}
template <std::size_t Width>
template <class Extents>
class layout_blocked<Width>::mapping
    : public detail::BlockedMapping<mapping<Extents>, Extents, layout_blocked, Width> {
  using Base = detail::BlockedMapping<mapping, Extents, layout_blocked, Width>;
  static constexpr std::size_t last = Extents::rank() - 1;

 public:
  constexpr mapping() = default;

  /// The mapping of these extents, with sample 0 at the start of a block.
  AETHER_INLINE constexpr mapping(const Extents& shape) : Base(shape) {}

  /// Takes the extents of a mapping with more static ones.
  template <class Other>
    requires std::is_convertible_v<Other, Extents>
  AETHER_INLINE constexpr mapping(const mapping<Other>& other) : Base(Extents(other.extents())) {}

  /// The distance between neighbours along an axis within one block, in elements.
  AETHER_INLINE constexpr index_t strideInBlock(std::size_t axis) const {
    return axis == last ? 1 : elementsBefore(axis, detail::Axes<last>{});
  }

  /// Where the samples lie: `spacing()(i)` is the offset of sample i from sample 0.
  /// @return A function object.
  AETHER_INLINE constexpr detail::BlockedSamples<Width> spacing() const {
    return {elementsBefore(last, detail::Axes<last>{}), 0};
  }

 private:
  template <std::size_t... Axis>
  AETHER_INLINE constexpr index_t elementsBefore([[maybe_unused]] std::size_t axis,
                                                 std::index_sequence<Axis...>) const {
    return (index_t{Width} * ... * (Axis < axis ? this->extents().extent(Axis) : 1));
  }
};

/// The mdspan mapping of `layout_blocked_stride`, with the members of that of `layout_blocked`.
/// @use{layout_blocked_stride::mapping}
template <std::size_t Width>
template <class Extents>
class layout_blocked_stride<Width>::mapping
    : public detail::BlockedMapping<mapping<Extents>, Extents, layout_blocked_stride, Width> {
  using Base = detail::BlockedMapping<mapping, Extents, layout_blocked_stride, Width>;
  static constexpr std::size_t last = Extents::rank() - 1;

 public:
  constexpr mapping() = default;

  /// For Aether's own use: takes a stride for each component axis, and the places of the samples.
  AETHER_INLINE constexpr mapping(detail::FromPointer, const Extents& shape,
                                  [[maybe_unused]] const index_t* strides,
                                  detail::BlockedSamples<Width> samples)
      : Base(shape), samples_(samples) {
    for (std::size_t axis = 0; axis != last; ++axis) strides_[axis] = strides[axis];
  }

  /// Takes the extents and the blocks of any other blocked mapping of this width.
  template <class Other>
    requires(std::is_convertible_v<typename Other::extents_type, Extents> &&
             std::is_same_v<decltype(std::declval<Other>().spacing()),
                            detail::BlockedSamples<Width>>)
  KOKKOS_FUNCTION constexpr mapping(const Other& other)
      : Base(Extents(other.extents())), samples_(other.spacing()) {
    for (std::size_t axis = 0; axis != last; ++axis) strides_[axis] = other.strideInBlock(axis);
  }

  /// The distance between neighbours along an axis within one block, in elements.
  AETHER_INLINE constexpr index_t strideInBlock(std::size_t axis) const {
    return axis == last ? 1 : strides_[axis];
  }

  /// Where the samples lie: `spacing()(i)` is the offset of sample i from sample 0.
  /// @return A function object.
  AETHER_INLINE constexpr detail::BlockedSamples<Width> spacing() const { return samples_; }

 private:
  detail::BlockedSamples<Width> samples_;
  index_t strides_[last > 0 ? last : 1] = {};
};

}  // namespace aether
