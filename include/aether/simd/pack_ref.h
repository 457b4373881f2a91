#pragma once

// How Lanes, and a Pack of sample numbers, read and write a view.

#include <aether/simd/places.h>

// clang-format off
#define AETHER_DETAIL_FOR_EACH_ASSIGNMENT(X) \
  X(=) X(+=) X(-=) X(*=) X(/=) X(%=) X(&=) X(|=) X(^=) X(<<=) X(>>=)
// clang-format on

namespace aether::detail {

/// As with plain numbers, integers of any type can be stored in any other, and doubles in floats.
template <class Operand, class Values>
concept Narrowed =
    AnyPack<Values> && !AnyMask<Operand> && !std::is_same_v<LaneOf<Operand>, LaneOf<Values>> &&
    (std::integral<LaneOf<Values>>
         ? std::integral<LaneOf<Operand>> &&
               (width_of<Operand> == 0 || width_of<Operand> == width_of<Values>)
         : std::same_as<LaneOf<Operand>, double> && width_of<Operand> == width_of<Values>);

/// The elements' values, read when it was made, and a way to overwrite them. Only a temporary can
/// be assigned to: for a named one, `auto x = v(e); x += 1;`, neither meaning would be safe.
template <class Place, class Accessor>
class PackRef : public Place::Values {
  using Values = typename Place::Values;

 public:
  AETHER_INLINE PackRef(const Values& values, const Place& place) : Values(values), place_(place) {}
  PackRef(const PackRef&) = default;

  // NOLINTBEGIN(misc-unconventional-assign-operator)
  AETHER_INLINE void operator=(const Values& values) && { write(values); }
  AETHER_INLINE void operator=(const PackRef& other) && { write(other); }
  template <Narrowed<Values> Operand>
  AETHER_INLINE void operator=(const Operand& other) && {
    write(Values(other));
  }
  // NOLINTEND(misc-unconventional-assign-operator)

#define AETHER_UPDATE(op)                                               \
  AETHER_INLINE void operator op##=(const Values& other)&& {            \
    update(other, [](const auto& a, const auto& b) { return a op b; }); \
  }                                                                     \
  template <Narrowed<Values> Operand>                                   \
  AETHER_INLINE void operator op##=(const Operand& other)&& {           \
    update(other, [](const auto& a, const auto& b) { return a op b; }); \
  }
  AETHER_UPDATE(+)
  AETHER_UPDATE(-)
  AETHER_UPDATE(*)
  AETHER_UPDATE(/)
  AETHER_UPDATE(%)
  AETHER_UPDATE(&)
  AETHER_UPDATE(|)
  AETHER_UPDATE(^)
  AETHER_UPDATE(<<)
  AETHER_UPDATE(>>)
#undef AETHER_UPDATE

  /// The same elements, of which only the lanes that are `on` are written.
  AETHER_INLINE auto only(const typename Place::Truth& on) && {
    return PackRef<Chosen<Place>, Accessor>(*this, {place_, on});
  }

 private:
  AETHER_INLINE void write(const Values& values) const { place_.template store<Accessor>(values); }

  template <class Operand, class Change>
  AETHER_INLINE void update(const Operand& operand, const Change& change) const {
    if constexpr (Place::may_repeat) {
      update_each_lane<Accessor>(place_, operand, change);
    } else {
      write(Values(change(static_cast<const Values&>(*this), operand)));
    }
  }

  Place place_;
};

/// Whether several lanes of a reference may be one element.
template <class Reference>
inline constexpr bool may_repeat = false;
template <class Place, class Accessor>
inline constexpr bool may_repeat<PackRef<Place, Accessor>> = Place::may_repeat;

template <class Accessor, class Place>
AETHER_INLINE auto access_place(const Place& place) {
  auto values = place.template load<Accessor>();
  LiveLanes::set(values, place.live());
  if constexpr (std::is_const_v<typename Accessor::element_type>) {
    return values;
  } else {
    return PackRef<Place, Accessor>(values, place);
  }
}

template <class Lane, int Width>
struct GroupIndex<Lanes<Lane, Width>> {
  template <class T>
  using value_type = PackOrMask<T, Width>;

  AETHER_INLINE static void check(const Lanes<Lane, Width>& lanes, std::size_t axis, index_t extent,
                                  const void* data) {
    check_index(axis, lanes.first(), extent, data);
    check_index(axis, lanes.first() + lanes.count() - 1, extent, data);
  }

  template <bool ManyStreams, class T>
  AETHER_INLINE static auto place(T* zero, EvenSamples spacing, const Lanes<Lane, Width>& lanes) {
    return Consecutive<T, Width, ManyStreams>{{},
                                              zero + spacing(lanes.first()),
                                              spacing.stride,
                                              lanes.count(),
                                              LanesAccess::readsOnce(lanes)};
  }
  template <bool ManyStreams, class T, std::size_t Block>
  AETHER_INLINE static auto place(T* zero, BlockedSamples<Block> spacing,
                                  const Lanes<Lane, Width>& lanes) {
    return InBlocks<T, Width, Block>{{}, zero, spacing, lanes.first(), lanes.count()};
  }

  template <class ViewType, class T, class Spacing>
  AETHER_INLINE static auto access(T* zero, Spacing spacing, const Lanes<Lane, Width>& lanes) {
    return access_place<typename ViewType::accessor_type>(
        place<has_many_streams<ViewType>()>(zero, spacing, lanes));
  }

  AETHER_INLINE static auto forWholeSample(const Lanes<Lane, Width>& lanes) {
    return LanesAccess::readingOnce(lanes);
  }
};

template <AnyPack Samples>
  requires std::integral<typename Samples::value_type>
struct GroupIndex<Samples> {
  template <class T>
  using value_type = PackOrMask<T, Samples::width>;

  AETHER_INLINE static void check(const Samples& samples, std::size_t axis, index_t extent,
                                  const void* data) {
    for (int lane = 0; lane < Samples::width; ++lane) {
      check_index(axis, static_cast<index_t>(samples[lane]), extent, data);
    }
  }

  AETHER_INLINE static Samples forWholeSample(const Samples& samples) { return samples; }

  template <class ViewType, class T, class Spacing>
  AETHER_INLINE static auto access(T* zero, Spacing spacing, const Samples& samples) {
    return access_place<typename ViewType::accessor_type>(
        Scattered<T, typename Samples::value_type, Samples::width, has_many_streams<ViewType>(),
                  Spacing>{{}, zero, spacing, samples});
  }
};

}  // namespace aether::detail
