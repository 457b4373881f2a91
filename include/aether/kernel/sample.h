#pragma once

// What a kernel's function receives for a sample that it writes.

#include <aether/expr/apply.h>

namespace aether {
namespace detail {

/// An ItemRef that cannot be copied, since `auto old = x` would look like a value.
template <class ViewType, class Index>
class KernelSample : public ItemRef<ViewType, Index> {
 public:
  using Reference = ItemRef<ViewType, Index>;
  using typename Reference::value_type;

  AETHER_INLINE KernelSample(const ViewType& view, const Index& index) : Reference(view, index) {}
  AETHER_INLINE KernelSample(const KernelSample& other) : Reference(other) {
    static_assert(std::is_void_v<Index>,
                  "aether: a copy of a kernel's sample would still refer to its Array; write "
                  "aether::value(x) for its values, or take it by reference");
  }

  using Reference::operator=;
  // NOLINTNEXTLINE(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)
  AETHER_INLINE const KernelSample& operator=(const KernelSample& other) const {
    Reference::operator=(other.load());
    return *this;
  }

  AETHER_INLINE operator value_type() const
    requires(ViewType::rank() == 1)
  {
    return component_of(*this);
  }
};

template <class ViewType, class Index>
inline constexpr bool is_sample<KernelSample<ViewType, Index>> = true;
template <class ViewType, class Index>
inline constexpr bool is_item_ref<KernelSample<ViewType, Index>> = true;
template <class ViewType, class Index>
inline constexpr bool is_indexed<KernelSample<ViewType, Index>> = true;

/// What is fetched while a kernel stores: the next samples of each of its large inputs.
template <std::size_t Inputs>
struct NextSamples {
  SlowFetch inputs[Inputs + 1];

  AETHER_INLINE void step() {
    AETHER_UNROLL
    for (std::size_t k = 0; k != Inputs; ++k) inputs[k].step();
  }
};

/// The Lanes of an output. Its stores may go past the cache, and each fetches a little of what the
/// next group will read, so that the memory works while the kernel computes.
template <class Group, class Ahead, bool InRows>
struct OutputLanes : Group {
  Ahead* ahead;
  bool streams;
};

/// If it `Fetches`, an ordinary store prefetches further along its row.
template <class Place, class Ahead, bool Fetches>
struct OutputPlace : Place {
  Ahead* ahead;
  bool streams;

  template <class Accessor>
  AETHER_INLINE void store(const typename Place::Values& pack) const {
    ahead->step();
    if constexpr (is_transparent<Accessor>) {
      if (streams) return Place::template store<StreamingAccessor<typename Place::Element>>(pack);
    }
    if constexpr (Fetches) fetch_ahead(Place::at(0));
    Place::template store<Accessor>(pack);
  }
};

template <class Group, class Ahead, bool InRows>
struct GroupIndex<OutputLanes<Group, Ahead, InRows>> : GroupIndex<Group> {
  using Index = OutputLanes<Group, Ahead, InRows>;

  template <class ViewType, class T, class Spacing>
  AETHER_INLINE static auto access(T* zero, Spacing spacing, const Index& index) {
    constexpr bool many = has_many_streams<ViewType>();
    constexpr bool place_fetches = many && !InRows;
    auto place = GroupIndex<Group>::template place<place_fetches>(zero, spacing, index);
    return access_place<typename ViewType::accessor_type>(
        OutputPlace<decltype(place), Ahead, (many && InRows)>{place, index.ahead, index.streams});
  }
};

}  // namespace detail

/// The values of a sample, read now: an Item or, for a scalar, a Pack. An Item, a Pack or a number
/// gives a copy. In `for_each_sample`, write `auto old = value(x)` to keep what `x` holds.
/// @return An Item or a Pack.
/// @needs Static component extents.
/// @use{value}
template <class Source>
  requires(detail::Sample<Source> || detail::Scalar<Source>)
AETHER_INLINE auto value(const Source& source) {
  if constexpr (detail::ExtentsOf<const Source&>::rank() == 0) {
    return detail::component_of(source);
  } else {
    return detail::adapt<void>(source);
  }
}

}  // namespace aether
