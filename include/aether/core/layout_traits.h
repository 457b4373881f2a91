#pragma once

// All that the library asks of a layout. Nothing else tells layouts apart by name.

#include <aether/core/blocked.h>

namespace aether::detail {

/// How the axes follow each other in memory, or within a block.
enum class AxisOrder {
  first_fastest,
  last_fastest,
  /// The samples, and then the other axes from the first on.
  samples_fastest,
  /// Known only at run time.
  by_strides,
};

template <AxisOrder Order, class OwnedTag, class LooseTag = layout_stride, index_t Block = 0>
struct Traits {
  static constexpr AxisOrder order = Order;
  /// The samples in a block, or 0 if each axis has one stride.
  static constexpr index_t block = Block;
  /// The layout of an Array that takes after a view.
  using Owned = OwnedTag;
  /// The layout that can express any part of a view.
  using Loose = LooseTag;
  /// Whether its mapping holds the distance between components, which may include padding.
  static constexpr bool pitched = Order == AxisOrder::samples_fastest && Block == 0;
};

template <class LayoutTag>
struct LayoutTraits;

template <>
struct LayoutTraits<layout_left> : Traits<AxisOrder::first_fastest, layout_left> {
  static std::string name() { return "layout_left"; }
};
template <>
struct LayoutTraits<layout_right> : Traits<AxisOrder::last_fastest, layout_right> {
  static std::string name() { return "layout_right"; }
};
template <>
struct LayoutTraits<layout_soa> : Traits<AxisOrder::samples_fastest, layout_soa> {
  static std::string name() { return "layout_soa"; }
};
template <>
struct LayoutTraits<layout_stride> : Traits<AxisOrder::by_strides, layout_soa> {
  static std::string name() { return "layout_stride"; }
};
template <std::size_t Width>
struct LayoutTraits<layout_blocked<Width>>
    : Traits<AxisOrder::samples_fastest, layout_blocked<Width>, layout_blocked_stride<Width>,
             Width> {
  static std::string name() { return join({"layout_blocked<", Width, ">"}); }
};
template <std::size_t Width>
struct LayoutTraits<layout_blocked_stride<Width>> : LayoutTraits<layout_blocked<Width>> {
  static std::string name() { return join({"layout_blocked_stride<", Width, ">"}); }
};

template <class T>
concept Layout = requires { LayoutTraits<T>::order; };

template <class LayoutTag>
inline constexpr AxisOrder order_of = LayoutTraits<LayoutTag>::order;
template <class LayoutTag>
inline constexpr index_t block_of = LayoutTraits<LayoutTag>::block;
template <class LayoutTag>
using OwnedLayout = typename LayoutTraits<LayoutTag>::Owned;
template <class LayoutTag>
using LooseLayout = typename LayoutTraits<LayoutTag>::Loose;
/// Whether its mapping holds strides, so that the extents alone do not give one.
template <class LayoutTag>
inline constexpr bool is_loose = std::is_same_v<LayoutTag, LooseLayout<LayoutTag>>;

/// The stride of an axis, which for blocked samples holds within a block.
template <class Mapping>
AETHER_INLINE constexpr index_t step_of(const Mapping& mapping, std::size_t axis) {
  if constexpr (block_of<typename Mapping::layout_type> > 0) {
    return mapping.strideInBlock(axis);
  } else {
    return mapping.stride(axis);
  }
}

/// EvenSamples or BlockedSamples, with constants wherever the types give them.
template <class Mapping>
AETHER_INLINE constexpr auto spacing_of([[maybe_unused]] const Mapping& mapping) {
  using Tag = typename Mapping::layout_type;
  constexpr std::size_t rank = Mapping::extents_type::rank();
  if constexpr (!is_loose<Tag> &&
                (rank == 1 || (block_of<Tag> == 0 && order_of<Tag> != AxisOrder::first_fastest))) {
    return EvenSamples{1};
  } else if constexpr (block_of<Tag> > 0) {
    return mapping.spacing();
  } else {
    return EvenSamples{mapping.stride(rank - 1)};
  }
}

/// The mapping of LayoutTag with these strides, which the caller knows it can express. Blocked
/// samples also need their `blocks`.
template <class LayoutTag, class Extents, class... Blocks>
AETHER_INLINE auto mapping_with_strides(const Extents& shape,
                                        [[maybe_unused]] const index_t* strides,
                                        [[maybe_unused]] const Blocks&... blocks) {
  using Mapping = typename LayoutTag::template mapping<Extents>;
  if constexpr (is_loose<LayoutTag>) {
    return Mapping(FromPointer{}, shape, strides, blocks...);
  } else if constexpr (LayoutTraits<LayoutTag>::pitched && Extents::rank() > 1) {
    return Mapping(shape, strides[0]);
  } else {
    return Mapping(shape);
  }
}

/// For what can only describe memory by one stride for each axis.
template <class LayoutTag>
AETHER_INLINE constexpr void require_strided() {
  static_assert(block_of<LayoutTag> == 0,
                "aether: this needs one stride for each axis, which blocked samples lack; use "
                "aether::copy into another layout first");
}

}  // namespace aether::detail
