#pragma once

// How Lanes, and a Pack of sample numbers, read and write a view.

#include <aether/core/write_only.h>
#include <aether/simd/lanes.h>
#include <aether/simd/short_group.h>

namespace aether {
namespace detail {

/// Stores a Pack past the cache, if the CPU can at this address.
template <class T, class Values>
AETHER_INLINE void stream_or_store(T* first, const Values& pack) {
  if (!stream_register(first, pack.native())) pack.store(first);
}

// A short group is rare, so its code stays out of line and unrolled kernels stay small.
template <class T>
[[gnu::noinline]] void load_short(T* to, const T* from, index_t stride, int count, int width) {
  for (int lane = 0; lane < width; ++lane) {
    to[lane] = from[(lane < count ? lane : count - 1) * stride];
  }
}
template <class T>
[[gnu::noinline]] void store_short(const T* from, T* to, index_t stride, int count) {
  for (int lane = 0; lane < count; ++lane) to[lane * stride] = from[lane];
}

/// The same for blocked samples from `first` on, which may lie in several blocks.
template <class T, std::size_t Block>
[[gnu::noinline, gnu::cold]] void load_across(T* to, const T* zero, BlockedSamples<Block> spacing,
                                              index_t first, int count, int width) {
  for (int lane = 0; lane < width; ++lane)
    to[lane] = zero[spacing(first + (lane < count ? lane : count - 1))];
}
template <class T, std::size_t Block>
[[gnu::noinline, gnu::cold]] void store_across(const T* from, T* zero,
                                               BlockedSamples<Block> spacing, index_t first,
                                               int count) {
  for (int lane = 0; lane < count; ++lane) zero[spacing(first + lane)] = from[lane];
}

/// Where the elements of consecutive samples lie. `ManyStreams` says that a sample has more
/// components than the CPU's prefetcher can follow.
template <class T, int Width, bool ManyStreams>
struct Consecutive {
  using Value = std::remove_const_t<T>;
  using Values = PackOrMask<Value, Width>;
  static constexpr bool is_register = Width > 1 && Vectorisable<Value>;
  static constexpr bool may_repeat = false;

  T* first;
  index_t stride;
  int count;
  /// Whether the load prefetches, or else the store.
  bool loadFetches;

  AETHER_INLINE void fetchAhead() const {
    if constexpr (is_register && ManyStreams) {
      // As an integer, since the address may lie past the array.
      const auto ahead = reinterpret_cast<std::uintptr_t>(first) + 2 * cache_line;
      __builtin_prefetch(
          reinterpret_cast<const void*>(ahead));  // NOLINT(performance-no-int-to-ptr)
    }
  }

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if (loadFetches) fetchAhead();
    if constexpr (is_register && is_transparent<Accessor>) {
      if (count == Width && stride == 1) return Values::load(first);
      if (count != Width) {
        Value values[Width];
        load_short<Value>(values, first, stride, count, Width);
        return Values::load(values);
      }
    }
    Values result(LaneOf<Values>{});
    AETHER_UNROLL
    for (int lane = 0; lane < Width; ++lane) {
      T* const address = first + (lane < count ? lane : count - 1) * stride;
      result.set(lane, read_element(Accessor{}.access(address, 0)));
    }
    return result;
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    // Streaming is slower for parts of lines, and for many components that lie apart.
    if constexpr (is_register && is_streaming<Accessor> && !ManyStreams &&
                  sizeof(Values) >= cache_line) {
      if (count == Width && stride == 1) return stream_or_store(first, pack);
    }
    if (!loadFetches) fetchAhead();
    if constexpr (is_register && is_transparent<Accessor>) {
      if (count == Width && stride == 1) return pack.store(first);
      if (count != Width) {
        Value values[Width];
        pack.store(values);
        return store_short<Value>(values, first, stride, count);
      }
    }
    for (int lane = 0; lane < count; ++lane)
      Accessor{}.access(first + lane * stride, 0) = pack[lane];
  }
};

/// The same for blocked samples. A group that starts at a multiple of its width moves as a whole,
/// and the compiler sees that it does in a loop over a count.
template <class T, int Width, std::size_t Block>
struct InBlocks {
  using Value = std::remove_const_t<T>;
  using Values = PackOrMask<Value, Width>;
  static constexpr bool is_register = Width > 1 && Vectorisable<Value>;
  static constexpr bool may_repeat = false;
  /// The lanes that are adjacent in a group that is whole.
  static constexpr int run = Block < Width ? Block : Width;

  T* zero;
  BlockedSamples<Block> spacing;
  index_t first;
  int count;

  AETHER_INLINE bool whole() const {
    return count == Width && (spacing.laneOf(first) & (run - 1)) == 0;
  }
  AETHER_INLINE T* inWhole(int lane) const {
    return zero + spacing(first) + lane / run * spacing.blockStride + lane % run;
  }

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if constexpr (is_register && is_transparent<Accessor>) {
      if (whole()) [[likely]] {
        if constexpr (run == Width) return Values::load(inWhole(0));
        return Values::generate([&](int lane) { return *inWhole(lane); });
      }
      Value values[Width];
      load_across<Value>(values, zero, spacing, first, count, Width);
      return Values::load(values);
    } else {
      Values result(LaneOf<Values>{});
      AETHER_UNROLL
      for (int lane = 0; lane < Width; ++lane) {
        T* const address = zero + spacing(first + (lane < count ? lane : count - 1));
        result.set(lane, read_element(Accessor{}.access(address, 0)));
      }
      return result;
    }
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    if constexpr (is_register && is_transparent<Accessor>) {
      if (!whole()) [[unlikely]] {
        Value values[Width];
        pack.store(values);
        store_across<Value>(values, zero, spacing, first, count);
      } else if constexpr (run < Width) {
        AETHER_UNROLL
        for (int lane = 0; lane < Width; ++lane) *inWhole(lane) = pack[lane];
      } else if constexpr (is_streaming<Accessor> &&
                           (Block == Width || sizeof(Values) >= cache_line)) {
        stream_or_store(inWhole(0), pack);
      } else {
        pack.store(inWhole(0));
      }
    } else {
      for (int lane = 0; lane < count; ++lane)
        Accessor{}.access(zero + spacing(first + lane), 0) = pack[lane];
    }
  }
};

/// Where the elements of arbitrary samples lie.
template <class T, class Integer, int Width, bool ManyStreams, class Spacing>
struct Scattered {
  using Value = std::remove_const_t<T>;
  using Values = PackOrMask<Value, Width>;
  static constexpr bool may_repeat = Width > 1;

  T* zero;
  Spacing spacing;
  Pack<Integer, Width> samples;

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if constexpr (Consecutive<T, Width, ManyStreams>::is_register && is_transparent<Accessor>) {
      // The neighbours of consecutive samples are mostly consecutive too. The compiler makes this
      // test once for all the components that one Pack of indices reaches. It would take a third of
      // the time of a few scattered loads, so small samples go without it.
      if constexpr (ManyStreams) {
        using Indices = Pack<index_t, Width>;
        Indices first = Indices(samples) - Indices::generate([](int lane) { return lane; });
        if (spacing.stride == 1 && aether::all(first == first[0])) {
          Consecutive<T, Width, ManyStreams>{at(0), 1, Width, true}.fetchAhead();
          return Values::load(at(0));
        }
      }
      return Values::generate([&](int lane) { return *at(lane); });
    } else {
      Values result(LaneOf<Values>{});
      AETHER_UNROLL
      for (int lane = 0; lane < Width; ++lane)
        result.set(lane, read_element(Accessor{}.access(at(lane), 0)));
      return result;
    }
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    eachInUse([&](int lane) { Accessor{}.access(at(lane), 0) = pack[lane]; });
  }

  /// Sets each element to `change(element, operand)`, one lane after the other.
  template <class Accessor, class Operand, class Change>
  AETHER_INLINE void update(const Operand& operand, const Change& change) const {
    using One = PackOrMask<Value, 1>;
    eachInUse([&](int lane) {
      auto&& element = Accessor{}.access(at(lane), 0);
      const One old(static_cast<LaneOf<One>>(read_element(element)));
      if constexpr (width_of<Operand> == 0) {
        element = One(change(old, operand))[0];
      } else {
        element = One(change(old, PackOrMask<LaneOf<Operand>, 1>(operand[lane])))[0];
      }
    });
  }

  template <class Body>
  AETHER_INLINE static void eachInUse(const Body& body) {
    if constexpr (Width == 1) {
      body(0);
    } else {
      const int count = lanes_in_use(Width);
      AETHER_UNROLL
      for (int lane = 0; lane < Width; ++lane) {
        if (lane < count) body(lane);
      }
    }
  }

  AETHER_INLINE T* at(int lane) const {
    return zero + spacing(static_cast<index_t>(samples[lane]));
  }
};

/// As with plain numbers, integers of any type can be stored in any other.
template <class Operand, class Values>
concept OtherIntegers =
    AnyPack<Values> && std::integral<LaneOf<Values>> && std::integral<LaneOf<Operand>> &&
    !AnyMask<Operand> && !std::is_same_v<LaneOf<Operand>, LaneOf<Values>> &&
    (width_of<Operand> == 0 || width_of<Operand> == width_of<Values>);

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
  template <OtherIntegers<Values> Operand>
  AETHER_INLINE void operator=(const Operand& other) && {
    write(Values(other));
  }
  // NOLINTEND(misc-unconventional-assign-operator)

#define AETHER_UPDATE(op)                                               \
  AETHER_INLINE void operator op##=(const Values& other)&& {            \
    update(other, [](const auto& a, const auto& b) { return a op b; }); \
  }                                                                     \
  template <OtherIntegers<Values> Operand>                              \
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

 private:
  AETHER_INLINE void write(const Values& values) const { place_.template store<Accessor>(values); }

  template <class Operand, class Change>
  AETHER_INLINE void update(const Operand& operand, const Change& change) const {
    if constexpr (Place::may_repeat) {
      place_.template update<Accessor>(operand, change);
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
  if constexpr (std::is_const_v<typename Accessor::element_type>) {
    return place.template load<Accessor>();
  } else {
    return PackRef<Place, Accessor>(place.template load<Accessor>(), place);
  }
}

template <class ViewType>
AETHER_INLINE constexpr bool has_many_streams() {
  std::size_t components = 1;
  for (std::size_t axis = 0; axis + 1 < ViewType::rank(); ++axis) {
    if (ViewType::static_extent(axis) != dyn) components *= ViewType::static_extent(axis);
  }
  return components >= 16 && LayoutTraits<typename ViewType::layout_type>::pitched;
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

  template <class ViewType, class T>
  AETHER_INLINE static auto access(T* zero, EvenSamples spacing, const Lanes<Lane, Width>& lanes) {
    Consecutive<T, Width, has_many_streams<ViewType>()> place{zero + spacing(lanes.first()),
                                                              spacing.stride, lanes.count(),
                                                              LanesAccess::readsOnce(lanes)};
    return access_place<typename ViewType::accessor_type>(place);
  }
  template <class ViewType, class T, std::size_t Block>
  AETHER_INLINE static auto access(T* zero, BlockedSamples<Block> spacing,
                                   const Lanes<Lane, Width>& lanes) {
    InBlocks<T, Width, Block> place{zero, spacing, lanes.first(), lanes.count()};
    return access_place<typename ViewType::accessor_type>(place);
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
                  Spacing>{zero, spacing, samples});
  }
};

}  // namespace detail
}  // namespace aether
