#pragma once

// Where the elements of a Pack's lanes lie in a view, and how they are loaded and stored. A Place
// has `load` and `store`, `at(lane)` for the address of one lane's element, `live()` for the count
// that its integers carry, and `eachInUse(body)` for the lanes that may be written.

#include <aether/core/write_only.h>
#include <aether/simd/lanes.h>
#include <aether/simd/prefetch.h>

namespace aether::detail {
inline namespace AETHER_DETAIL_VECTORS {

template <class T, int Width>
struct PlaceOf {
  using Values = PackOrMask<std::remove_const_t<T>, Width>;
  using Element = std::remove_const_t<T>;
  using Truth = Mask<std::conditional_t<Vectorisable<Element>, Element, std::int8_t>, Width>;
  static constexpr int width = Width;
  static constexpr bool is_register = Width > 1 && Vectorisable<Element>;
  static constexpr bool fills_lines = sizeof(T) * Width >= cache_line;
  static constexpr bool may_repeat = false;
  /// Whether lanes that do not change may be stored again, since no other thread has them.
  static constexpr bool is_private = false;
};

/// Calls `body(lane)` for the first `count` of `Width` lanes.
template <int Width, class Body>
AETHER_INLINE void each_of_first(int count, const Body& body) {
  AETHER_UNROLL
  for (int lane = 0; lane < Width; ++lane) {
    if (lane < count) body(lane);
  }
}

template <class T, int Width>
AETHER_INLINE Mask<T, Width> first_lanes(int count) {
  using Steps = Pack<SignedOfSize<sizeof(T)>, Width>;
  return Steps::generate([](int lane) { return lane; }) < Steps(count);
}

template <class Accessor, class Place>
AETHER_INLINE auto load_each_lane(const Place& place) {
  using Values = typename Place::Values;
  Values result(LaneOf<Values>{});
  AETHER_UNROLL
  for (int lane = 0; lane < width_of<Values>; ++lane)
    result.set(lane, read_element(Accessor{}.access(place.at(lane), 0)));
  return result;
}

// A group across blocks is rare, and so is a short one that the CPU cannot move at once. Their code
// stays out of line, so that unrolled kernels stay small, and a load that is not used disappears.
template <class Values, class Spacing>
[[gnu::noinline, gnu::cold, gnu::pure]] Values load_rare(const LaneOf<Values>* zero,
                                                         Spacing spacing, index_t first,
                                                         int count) {
  Values result = zero[spacing(first + count - 1)];
  for (int lane = 0; lane < count - 1; ++lane) result.set(lane, zero[spacing(first + lane)]);
  return result;
}
template <class Values, class Spacing>
[[gnu::noinline, gnu::cold]] void store_rare(const Values& pack, LaneOf<Values>* zero,
                                             Spacing spacing, index_t first, int count) {
  for (int lane = 0; lane < count; ++lane) zero[spacing(first + lane)] = pack[lane];
}

/// The `count` adjacent elements of a short group.
template <class Values, class T>
AETHER_INLINE Values load_short(const T* first, int count) {
  constexpr int width = Values::width;
  if constexpr (has_masked_moves<T, width>) {
    return Values::fromNative(load_where(first_lanes<T, width>(count).native(), first,
                                         Values(first[count - 1]).native()));
  } else if constexpr (width <= 4) {
    return Values::generate([&](int lane) { return first[lane < count ? lane : count - 1]; });
  } else {
    return load_rare<Values>(first, EvenSamples{1}, 0, count);
  }
}
template <class T, int Width>
AETHER_INLINE void store_short(const Pack<T, Width>& pack, T* first, int count) {
  if constexpr (has_masked_moves<T, Width>) {
    store_where(first_lanes<T, Width>(count).native(), first, pack.native());
  } else if constexpr (Width <= 4) {
    each_of_first<Width - 1>(count, [&](int lane) { first[lane] = pack[lane]; });
  } else {
    store_rare(Pack<T, Width>(pack), first, EvenSamples{1}, 0, count);
  }
}

/// Stores a Pack past the cache, if the CPU can at this address.
template <class T, class Values>
AETHER_INLINE void stream_or_store(T* first, const Values& pack) {
  if (!stream_register(first, pack.native())) pack.store(first);
}

/// Consecutive samples, of a view that may have `ManyStreams`.
template <class T, int Width, bool ManyStreams>
struct Consecutive : PlaceOf<T, Width> {
  using typename PlaceOf<T, Width>::Values;
  using PlaceOf<T, Width>::is_register;

  T* first;
  index_t stride;
  int count;
  /// Whether the load prefetches, or else the store.
  bool loadFetches;

  AETHER_INLINE T* at(int lane) const { return first + (lane < count ? lane : count - 1) * stride; }
  AETHER_INLINE unsigned live() const { return count; }
  AETHER_INLINE bool adjacent() const { return stride == 1; }
  template <class Body>
  AETHER_INLINE void eachInUse(const Body& body) const {
    each_of_first<Width>(count, body);
  }

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if constexpr (is_register && ManyStreams) {
      if (loadFetches) fetch_ahead(first);
    }
    if constexpr (is_register && is_transparent<Accessor>) {
      if (stride == 1)
        return count == Width ? Values::load(first) : load_short<Values>(first, count);
      if (count != Width) return load_rare<Values>(first, EvenSamples{stride}, 0, count);
    }
    return load_each_lane<Accessor>(*this);
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    // Streaming is slower for parts of lines, and for many components that lie apart.
    if constexpr (is_register && is_streaming<Accessor> && !ManyStreams &&
                  PlaceOf<T, Width>::fills_lines) {
      if (count == Width && stride == 1) return stream_or_store(first, pack);
    }
    if constexpr (is_register && ManyStreams) {
      if (!loadFetches) fetch_ahead(first);
    }
    if constexpr (is_register && is_transparent<Accessor>) {
      if (stride == 1) return count == Width ? pack.store(first) : store_short(pack, first, count);
      if (count != Width) return store_rare(Values(pack), first, EvenSamples{stride}, 0, count);
    }
    for (int lane = 0; lane < count; ++lane)
      Accessor{}.access(first + lane * stride, 0) = pack[lane];
  }
};

/// The same for blocked samples. A group that starts at a multiple of its width moves as a whole,
/// and the compiler sees that it does in a loop over a count.
template <class T, int Width, std::size_t Block>
struct InBlocks : PlaceOf<T, Width> {
  using typename PlaceOf<T, Width>::Values;
  using PlaceOf<T, Width>::is_register;
  /// The lanes that are adjacent in a group that is whole.
  static constexpr int run = Block < Width ? Block : Width;

  T* zero;
  BlockedSamples<Block> spacing;
  index_t first;
  int count;

  AETHER_INLINE T* at(int lane) const {
    return zero + spacing(first + (lane < count ? lane : count - 1));
  }
  AETHER_INLINE unsigned live() const { return count; }
  AETHER_INLINE bool adjacent() const {
    return run == Width && (spacing.laneOf(first) & (run - 1)) == 0;
  }
  template <class Body>
  AETHER_INLINE void eachInUse(const Body& body) const {
    each_of_first<Width>(count, body);
  }
  AETHER_INLINE bool whole() const {
    return count == Width && (spacing.laneOf(first) & (run - 1)) == 0;
  }
  AETHER_INLINE T* inWhole(int lane) const {
    return zero + spacing(first) + lane / run * spacing.blockStride + lane % run;
  }

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if constexpr (!is_register || !is_transparent<Accessor>) {
      return load_each_lane<Accessor>(*this);
    } else if (!whole()) [[unlikely]] {
      return adjacent() ? load_short<Values>(inWhole(0), count)
                        : load_rare<Values>(zero, spacing, first, count);
    } else if constexpr (run < Width) {
      return Values::generate([&](int lane) { return *inWhole(lane); });
    } else {
      return Values::load(inWhole(0));
    }
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    if constexpr (!is_register || !is_transparent<Accessor>) {
      for (int lane = 0; lane < count; ++lane) Accessor{}.access(at(lane), 0) = pack[lane];
    } else if (!whole()) [[unlikely]] {
      adjacent() ? store_short(pack, inWhole(0), count)
                 : store_rare(Values(pack), zero, spacing, first, count);
    } else if constexpr (run < Width) {
      AETHER_UNROLL
      for (int lane = 0; lane < Width; ++lane) *inWhole(lane) = pack[lane];
    } else if constexpr (is_streaming<Accessor> &&
                         (Block == Width || PlaceOf<T, Width>::fills_lines)) {
      stream_or_store(inWhole(0), pack);
    } else {
      pack.store(inWhole(0));
    }
  }
};

/// Any samples.
template <class T, class Integer, int Width, bool ManyStreams, class Spacing>
struct Scattered : PlaceOf<T, Width> {
  using typename PlaceOf<T, Width>::Values;
  static constexpr bool may_repeat = Width > 1;

  T* zero;
  Spacing spacing;
  Pack<Integer, Width> samples;

  AETHER_INLINE T* at(int lane) const {
    return zero + spacing(static_cast<index_t>(samples[lane]));
  }
  AETHER_INLINE unsigned live() const { return LiveLanes::of(samples); }
  AETHER_INLINE static bool adjacent() { return false; }
  template <class Body>
  AETHER_INLINE void eachInUse(const Body& body) const {
    each_of_first<Width>(LiveLanes::inUse(samples), body);
  }

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if constexpr (PlaceOf<T, Width>::is_register && is_transparent<Accessor>) {
      // The neighbours of consecutive samples are mostly consecutive too. The compiler makes this
      // test once for all the components that one Pack of indices reaches. It would take a third of
      // the time of a few scattered loads, so small samples go without it.
      if constexpr (ManyStreams) {
        using Indices = Pack<index_t, Width>;
        Indices first = Indices(samples) - Indices::generate([](int lane) { return lane; });
        if (spacing.stride == 1 && aether::all(first == first[0])) {
          fetch_ahead(at(0));
          return Values::load(at(0));
        }
      }
      return Values::generate([&](int lane) { return *at(lane); });
    } else {
      return load_each_lane<Accessor>(*this);
    }
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    eachInUse([&](int lane) { Accessor{}.access(at(lane), 0) = pack[lane]; });
  }
};

/// The lanes of a Place that are `on`. The others read 0, and touch no memory.
template <class Place>
struct Chosen : Place {
  using typename Place::Element;
  using typename Place::Values;

  typename Place::Truth on;

  template <class Body>
  AETHER_INLINE void eachInUse(const Body& body) const {
    Place::eachInUse([&](int lane) {
      if (on[lane]) body(lane);
    });
  }

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if constexpr (Place::is_register && is_transparent<Accessor>) {
      const Element nothing = 0;
      return Values::generate([&](int lane) { return *(on[lane] ? this->at(lane) : &nothing); });
    } else {
      Values result(LaneOf<Values>{});
      each_of_first<Place::width>(Place::width, [&](int lane) {
        if (on[lane]) result.set(lane, read_element(Accessor{}.access(this->at(lane), 0)));
      });
      return result;
    }
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    if constexpr (Place::is_private) {
      return Place::template store<Accessor>(
          aether::select(on, pack, Place::template load<Accessor>()));
    } else if constexpr (has_masked_moves<Element, Place::width> && is_transparent<Accessor>) {
      if (this->adjacent()) {
        auto written = on && first_lanes<Element, Place::width>(static_cast<int>(this->live()));
        return store_where(written.native(), this->at(0), pack.native());
      }
    }
    eachInUse([&](int lane) { Accessor{}.access(this->at(lane), 0) = pack[lane]; });
  }
};

/// Sets each element to `change(element, operand)`, one lane after the other.
template <class Accessor, class Place, class Operand, class Change>
AETHER_INLINE void update_each_lane(const Place& place, const Operand& operand,
                                    const Change& change) {
  using One = PackOrMask<typename Place::Element, 1>;
  place.eachInUse([&](int lane) {
    auto&& element = Accessor{}.access(place.at(lane), 0);
    const One old(static_cast<LaneOf<One>>(read_element(element)));
    if constexpr (width_of<Operand> == 0) {
      element = One(change(old, operand))[0];
    } else {
      element = One(change(old, PackOrMask<LaneOf<Operand>, 1>(operand[lane])))[0];
    }
  });
}

}  // namespace AETHER_DETAIL_VECTORS
}  // namespace aether::detail
