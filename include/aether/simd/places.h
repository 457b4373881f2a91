#pragma once

// Where the elements of a Pack's lanes lie in a view, and how they are loaded and stored. A Place
// has `load` and `store`, and `at(lane)` for the address of one lane's element.

#include <aether/core/write_only.h>
#include <aether/simd/lanes.h>
#include <aether/simd/prefetch.h>
#include <aether/simd/short_group.h>

namespace aether::detail {

template <class T, int Width>
struct PlaceOf {
  using Values = PackOrMask<std::remove_const_t<T>, Width>;
  static constexpr bool is_register = Width > 1 && Vectorisable<std::remove_const_t<T>>;
  static constexpr bool may_repeat = false;
};

template <class Accessor, class Place>
AETHER_INLINE auto load_each_lane(const Place& place) {
  using Values = typename Place::Values;
  Values result(LaneOf<Values>{});
  AETHER_UNROLL
  for (int lane = 0; lane < width_of<Values>; ++lane)
    result.set(lane, read_element(Accessor{}.access(place.at(lane), 0)));
  return result;
}

// A short group, or one across blocks, is rare. Its code stays out of line, so that unrolled
// kernels stay small, and a load whose value is not used disappears.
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

  template <class Accessor>
  AETHER_INLINE Values load() const {
    if constexpr (is_register && ManyStreams) {
      if (loadFetches) fetch_ahead(first);
    }
    if constexpr (is_register && is_transparent<Accessor>) {
      if (count != Width) return load_rare<Values>(first, EvenSamples{stride}, 0, count);
      if (stride == 1) return Values::load(first);
    }
    return load_each_lane<Accessor>(*this);
  }

  template <class Accessor>
  AETHER_INLINE void store(const Values& pack) const {
    // Streaming is slower for parts of lines, and for many components that lie apart.
    if constexpr (is_register && is_streaming<Accessor> && !ManyStreams &&
                  sizeof(Values) >= cache_line) {
      if (count == Width && stride == 1) return stream_or_store(first, pack);
    }
    if constexpr (is_register && ManyStreams) {
      if (!loadFetches) fetch_ahead(first);
    }
    if constexpr (is_register && is_transparent<Accessor>) {
      if (count != Width) return store_rare(Values(pack), first, EvenSamples{stride}, 0, count);
      if (stride == 1) return pack.store(first);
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
      return load_rare<Values>(zero, spacing, first, count);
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
      store_rare(Values(pack), zero, spacing, first, count);
    } else if constexpr (run < Width) {
      AETHER_UNROLL
      for (int lane = 0; lane < Width; ++lane) *inWhole(lane) = pack[lane];
    } else if constexpr (is_streaming<Accessor> &&
                         (Block == Width || sizeof(Values) >= cache_line)) {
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

  /// Sets each element to `change(element, operand)`, one lane after the other.
  template <class Accessor, class Operand, class Change>
  AETHER_INLINE void update(const Operand& operand, const Change& change) const {
    using One = PackOrMask<T, 1>;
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
};

}  // namespace aether::detail
