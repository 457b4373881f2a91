#pragma once

// The workers behind a Team: one thread that runs plain loops, or several that share them.

#include <aether/exec/index_box.h>
#include <aether/exec/reducers.h>
#include <aether/exec/team_shape.h>
#include <aether/simd/pack_ref.h>

#include <cstring>

// Marks every function between a kernel's loop and the body of a forEach, which must become one for
// the extents and a full group's count to be constants. GCC's flatten stops at a function that is
// forced inline, and at a clone.
#if defined(__GNUC__) && !defined(__clang__) && !defined(AETHER_DETAIL_HAS_GPU)
#define AETHER_DETAIL_FLATTEN [[gnu::flatten, gnu::noclone]] inline
#elif defined(__clang__)
#define AETHER_DETAIL_FLATTEN [[gnu::flatten]] AETHER_INLINE
#else
#define AETHER_DETAIL_FLATTEN AETHER_INLINE
#endif

namespace aether::detail {

/// Calls `function` with the indices that lie `steps` from the start of `box`.
template <class Box, class Function, std::size_t... Axis, class... Step>
AETHER_DETAIL_FLATTEN void call_in_box([[maybe_unused]] const Box& box, const Function& function,
                                       std::index_sequence<Axis...>, Step... steps) {
  function(static_cast<int>(box.begin[Axis]) + steps...);
}

/// A team on a CPU.
struct SoloCrew {
  template <class T>
  using Accessor = Kokkos::default_accessor<T>;

  /// The most copies of a function's code.
  static constexpr std::size_t most_repeated = 128;

  mutable SlowFetch ahead;

  template <bool Unrolled, class Extents, class Function, class... Step>
  AETHER_DETAIL_FLATTEN void share(const IndexBox<Extents>& box, const Function& function,
                                   Step... slower) const {
    constexpr std::size_t left = Extents::rank() - sizeof...(Step);
    if constexpr (left == 0) {
      ahead.step();
      detail::call_in_box(box, function, Axes<Extents::rank()>{}, slower...);
    } else if constexpr (Unrolled && unrolls<Extents, most_repeated>(left)) {
      constexpr int end = Extents::static_extent(left - 1);
      AETHER_UNROLL
      for (int k = 0; k < end; ++k) share<Unrolled>(box, function, k, slower...);
    } else {
      const auto end = static_cast<int>(box.shape.extent(left - 1));
      for (int k = 0; k < end; ++k) share<Unrolled>(box, function, k, slower...);
    }
  }

  AETHER_INLINE static void barrier() {}
  AETHER_INLINE static bool any(bool value) { return value; }

  template <Fold, class Value>
  AETHER_INLINE static Value combine(const Value& own) {
    return own;
  }
};

/// Makes what parallel_reduce's function adds outside forEach count once, as it does on a CPU.
/// Every worker but the first goes back to `saved` after such code.
struct SharedAccumulator {
  void* live = nullptr;
  void* saved = nullptr;
  std::size_t bytes = 0;
  bool countsOutside = true;

  AETHER_INLINE void save() const {
    if (bytes > 0) memcpy(saved, live, bytes);
  }
  AETHER_INLINE void restore() const {
    if (bytes > 0 && !countsOutside) memcpy(live, saved, bytes);
  }
};

struct WholeTeamLink;

/// One of a sample's workers. `Link` is how they meet: it has `barrier()`, `any(bool)`, `enter` and
/// `leave` around each index of a forEach, and the `Accessor` for scratch.
template <class Link>
struct SharedCrew {
  template <class T>
  using Accessor = typename Link::template Accessor<T>;

  Link link;
  int worker = 0;
  /// A power of two.
  int workers = 1;
  /// A thread of a short last team that has no sample. It sees the last one, and changes nothing.
  bool spare = false;
  /// The room of this sample's first worker, and the bytes to the next worker's.
  std::byte* exchange = nullptr;
  int exchangeStride = 0;
  SharedAccumulator accumulator = {};

  template <bool Unrolled, class Extents, class Function>
  AETHER_INLINE void share(const IndexBox<Extents>& box, const Function& function) const {
    accumulator.restore();
    if (!spare) takeShare<Unrolled && gpu_build ? 8 : 1>(box, function);
    accumulator.save();
  }

  /// For a caller that divides the work by itself: what `function` does counts as this worker's
  /// step of a forEach.
  template <class Function>
  AETHER_INLINE void asOneStep(const Function& function) const {
    link.enter(worker);
    function();
    link.leave();
  }

  AETHER_INLINE void barrier() const { link.barrier(); }
  AETHER_INLINE bool any(bool value) const { return link.any(value); }

  /// The `own` values of all of a sample's workers, combined in a fixed order. It ends with a
  /// barrier.
  template <Fold How, class Value>
  AETHER_INLINE Value combine(Value own) const {
    // To nvcc, a call through `.template` never satisfies a `requires`.
    if constexpr (std::is_same_v<Link, WholeTeamLink>) {
      link.template combine<How>(own);
    } else {
      if (workers > 1) own = combineInRooms<How>(own);
      barrier();
    }
    return own;
  }

 private:
  template <Fold How, class Value>
  AETHER_INLINE Value combineInRooms(Value own) const {
    const auto room = [&](int of) -> Value& {
      return *reinterpret_cast<Value*>(exchange + of * exchangeStride);
    };
    if (!spare) room(worker) = own;
    barrier();
    for (int half = workers / 2; half > 0; half /= 2) {
      if (!spare && worker < half) {
        Folding<How>::join(own, room(worker + half));
        room(worker) = own;
      }
      barrier();
    }
    return room(0);
  }

  /// A GPU's compiler learns the number of workers too late to unroll by it, but it does drop the
  /// tests that this decides.
  template <int Rounds, class Extents, class Function>
  AETHER_INLINE void takeShare(const IndexBox<Extents>& box, const Function& function) const {
    const auto size = static_cast<int>(size_of(box.shape));
    const int whole = size & -workers;
    for (int start = 0; start < size; start += Rounds * workers) {
      AETHER_UNROLL
      for (int round = 0; round < Rounds; ++round) {
        const int first = start + round * workers;
        const bool all = Rounds > 1 ? first < whole : whole == size;
        if (all || (first < size && first + worker < size)) {
          link.enter(first + worker);
          callAt(box, function, static_cast<unsigned>(first + worker));
          link.leave();
        }
      }
    }
  }

  template <class Extents, class Function, class... Step>
  AETHER_INLINE static void callAt([[maybe_unused]] const IndexBox<Extents>& box,
                                   [[maybe_unused]] const Function& function,
                                   [[maybe_unused]] unsigned rest,
                                   [[maybe_unused]] Step... faster) {
    constexpr std::size_t axis = sizeof...(Step);
    if constexpr (axis == Extents::rank()) {
      detail::call_in_box(box, function, Axes<axis>{}, faster...);
    } else if constexpr (axis + 1 == Extents::rank()) {
      callAt(box, function, 0, faster..., static_cast<int>(rest));
    } else if constexpr (Extents::static_extent(axis) > 0) {
      const auto extent = static_cast<unsigned>(box.shape.extent(axis));
      callAt(box, function, rest / extent, faster..., static_cast<int>(rest % extent));
    }
  }
};

/// Links the threads of a Kokkos team. A team that the host runs has one worker, and no member.
struct DeviceLink {
  template <class T>
  using Accessor = Kokkos::default_accessor<T>;
  using Member = typename TilePolicy<DeviceExecutionSpace>::member_type;

  const Member* member = nullptr;

  AETHER_INLINE void barrier() const { KOKKOS_IF_ON_DEVICE((member->team_barrier();)) }
  AETHER_INLINE bool any(bool value) const {
    int found = value ? 1 : 0;
    KOKKOS_IF_ON_DEVICE((member->team_reduce(Kokkos::Max<int>(found));))
    return found != 0;
  }
  AETHER_INLINE static void enter(int) {}
  AETHER_INLINE static void leave() {}
};

/// The same where all threads work for one sample, so that Kokkos can combine their values.
struct WholeTeamLink : DeviceLink {
  template <Fold How, class Value>
  AETHER_INLINE void combine([[maybe_unused]] Value& own) const {
    using Reducer [[maybe_unused]] = FoldInto<How, Value>;
    KOKKOS_IF_ON_DEVICE((member->team_reduce(Reducer{{&own}});))
  }
};

}  // namespace aether::detail
