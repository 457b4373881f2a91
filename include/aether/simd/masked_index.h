#pragma once

// Indices of which some lanes are off, and groups of indices on any axes of a view.

#include <aether/simd/pack_ref.h>

namespace aether::detail {
inline namespace AETHER_DETAIL_VECTORS {

/// Integers or Packs of them, in `Width` lanes or, for 0, plain. A lane that is off holds 0.
template <class Integer, int Width>
struct IndicesWhere {
  static constexpr int width = Width;
  using Indices = std::conditional_t<Width == 0, Integer, Pack<Integer, Width + !Width>>;
  using Truth = std::conditional_t<Width == 0, bool, Mask<Integer, Width + !Width>>;

  Indices indices;
  Truth on;

  AETHER_INLINE Integer operator[](int lane) const { return lane_of(indices, lane); }
};

}  // namespace AETHER_DETAIL_VECTORS

template <class Integer, int Width>
void base_indices(const IndicesWhere<Integer, Width>&);

template <class T>
concept MaskedIndex = requires(const T& index) { detail::base_indices(index); };

/// An element, or none, which reads as 0 and takes no store.
template <class T, class Accessor>
struct MaybeElement {
  T* address;

  AETHER_INLINE operator T() const {
    return address != nullptr ? T(read_element(Accessor{}.access(address, 0))) : T{};
  }

  // NOLINTBEGIN(misc-unconventional-assign-operator)
  AETHER_INLINE void operator=(const MaybeElement& other) && {
    static_cast<MaybeElement&&>(*this) = T(other);
  }
#define AETHER_UPDATE(op)                                           \
  template <class Value>                                            \
  AETHER_INLINE void operator op(const Value& value)&& {            \
    if (address != nullptr) Accessor{}.access(address, 0) op value; \
  }
  AETHER_DETAIL_FOR_EACH_ASSIGNMENT(AETHER_UPDATE)
#undef AETHER_UPDATE
  // NOLINTEND(misc-unconventional-assign-operator)
};

template <MaskedIndex Index>
struct GroupIndex<Index> {
  static constexpr int width = Index::width;
  template <class T>
  using value_type = std::conditional_t<width == 0, T, PackOrMask<T, width + !width>>;

  AETHER_INLINE static void check(const Index& index, std::size_t axis, index_t extent,
                                  const void* data) {
    for (int lane = 0; lane < width + !width; ++lane) {
      if (lane_of(index.on, lane))
        check_index(axis, static_cast<index_t>(index[lane]), extent, data);
    }
  }

  AETHER_INLINE static Index forWholeSample(const Index& index) { return index; }

  template <class ViewType, class T, class Spacing>
  AETHER_INLINE static auto access(T* zero, Spacing spacing, const Index& index) {
    using Accessor = typename ViewType::accessor_type;
    if constexpr (width > 0) {
      using Place = Scattered<T, LaneOf<typename Index::Indices>, width, false, Spacing>;
      return access_place<Accessor>(Chosen<Place>{{{}, zero, spacing, index.indices}, index.on});
    } else {
      using Element = MaybeElement<T, Accessor>;
      return std::conditional_t<std::is_const_v<T>, std::remove_const_t<T>, Element>(
          Element{index.on ? zero + spacing(static_cast<index_t>(index.indices)) : nullptr});
    }
  }
};

/// Each lane finds its own offset.
template <class... Index>
struct GroupsIndex {
  template <class One>
  static constexpr int widthOf() {
    if constexpr (SampleGroup<One>) return One::width;
    return 0;
  }
  static constexpr int width = (widthOf<Index>() | ...);
  static_assert(((widthOf<Index>() == 0 || widthOf<Index>() == width) && ...),
                "aether::View: Lanes and Packs among the indices must have one width");

  template <class One>
  AETHER_INLINE static auto indicesOf(const One& index) {
    if constexpr (MaskedIndex<One>) {
      return index.indices;
    } else if constexpr (SampleGroup<One> && !AnyPack<One>) {
      return index.indices();
    } else {
      return +index;
    }
  }

  template <class One>
  AETHER_INLINE static auto isOn([[maybe_unused]] const One& index) {
    if constexpr (MaskedIndex<One>) {
      return index.on;
    } else {
      return true;
    }
  }

  template <class ViewType>
  AETHER_INLINE static auto access(const ViewType& view, const Index&... index) {
    auto offsets =
        each_lane([&](auto... each) { return view.mapping()(static_cast<index_t>(each)...); },
                  indicesOf(index)...);
    if constexpr ((MaskedIndex<Index> || ...)) {
      using Where = IndicesWhere<index_t, width>;
      return at(view, Where{offsets, (typename Where::Truth(isOn(index)) && ...)});
    } else {
      return at(view, offsets);
    }
  }

  template <class ViewType, class Offsets>
  AETHER_INLINE static auto at(const ViewType& view, const Offsets& offsets) {
    return GroupIndex<Offsets>::template access<ViewType>(view.data(), EvenSamples{1}, offsets);
  }
};

}  // namespace aether::detail
