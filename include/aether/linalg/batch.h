#pragma once

// Runs a routine on every sample of a batch. A routine is a functor that takes a scratch, then one
// ItemRef for each operand, and returns the status. It works only on copies from the scratch, so
// inputs stay unchanged and their layout cannot matter.

#include <aether/array/bound.h>
#include <aether/array/spare.h>
#include <aether/expr/expression.h>
#include <aether/linalg/algorithms.h>
#include <aether/linalg/shapes.h>
#include <aether/linalg/stage.h>

namespace aether::linalg::detail {

/// The scratch of small static sizes: Items, of Packs on a CPU.
struct Registers {
  template <class Ref>
  AETHER_INLINE auto load(const Ref& sample) const {
    return sample.load();
  }
  template <class Ref>
  AETHER_INLINE auto like(const Ref&) const {
    return ItemOf<typename Ref::value_type, typename Ref::extents_type>(Unset{});
  }
  /// As many rows and columns as the matrix `Ref` has columns.
  template <class Ref, std::size_t N = Ref::extents_type::static_extent(1)>
  AETHER_INLINE auto square(const Ref&) const {
    return Item<typename Ref::value_type, N, N>(Unset{});
  }
};

/// The scratch of all other sizes, for one thread or for a team.
template <class T, class Crew>
struct Workspace {
  T* next;
  const Crew* crew = nullptr;

  template <class... Size>
  AETHER_INLINE auto take(Size... sizes) {
    WorkView<T, sizeof...(Size), Crew> matrix{{next, DynamicExtents<sizeof...(Size)>(sizes...)},
                                              crew};
    next += matrix.size();
    return matrix;
  }
  template <class Ref>
  AETHER_INLINE auto like(const Ref& sample) {
    if constexpr (Ref::extents_type::rank() == 1) {
      return take(sample.extents().extent(0));
    } else {
      return take(sample.extents().extent(0), sample.extents().extent(1));
    }
  }
  template <class Ref>
  AETHER_INLINE auto square(const Ref& matrix) {
    return take(matrix.extent(1), matrix.extent(1));
  }
  template <class Ref>
  AETHER_INLINE auto load(const Ref& sample) {
    auto matrix = like(sample);
    if constexpr (SharedMatrix<decltype(matrix)>) {  // It comes from a Stage, and so is contiguous.
      const T* const first = matrix.empty() ? nullptr : &at(sample, 0, 0);
      share_steps(matrix, 0, static_cast<index_t>(matrix.size()),
                  [&](index_t k) { matrix.flat(k) = first[k]; });
    } else {
      each_entry(matrix, [&](T& entry, index_t r, index_t c) { entry = at(sample, r, c); });
    }
    return matrix;
  }
};

template <class Matrix, class Ref>
AETHER_INLINE void store(const Matrix& matrix, const Ref& sample) {
  if constexpr (SharedMatrix<Matrix>) {
    each_entry(matrix, [&](auto entry, index_t r, index_t c) { at(sample, r, c) = entry; });
  } else {
    copy_components<Matrix::rank()>(sample.extents(), matrix, sample);
  }
}

/// How the samples of a batch that does not fit registers are shared out. A thread, or a team, has
/// a slot to work in, and after that a team has a Stage of each operand. Sizes count elements.
struct SlotPlan {
  index_t slots = 0;
  index_t slotSize = 0;
  /// A power of two.
  int threads = 1;
  /// The samples in a Stage.
  index_t together = 1;
  index_t stagesSize = 0;
  /// What lies in shared memory: nothing, the slot, or the Stages too.
  index_t sharedSize = 0;

  AETHER_INLINE index_t workspaceSize() const { return slotSize + stagesSize - sharedSize; }
};

/// `staged_size` is that of one sample in all Stages, or 0 without teams.
SlotPlan plan_slots(const char* function, index_t samples, index_t slot_size, index_t staged_size,
                    index_t element_size, index_t concurrency);

inline namespace AETHER_DETAIL_BUILD {

template <class Routine, class Positions, class... ViewType>
struct BatchKernel;

template <class Routine, std::size_t... Position, class... ViewType>
struct BatchKernel<Routine, std::index_sequence<Position...>, ViewType...>
    : Branch<Position, ViewType>... {
  using T = std::common_type_t<typename ViewType::value_type...>;
  static constexpr bool in_registers =
      Routine::has_small_form && (is_small<SampleRef<ViewType, index_t>> && ...);

  Routine routine;
  View<int, extents<dyn>, layout_soa, DeviceSpace> status;  // empty if the routine cannot fail
  index_t samples = 0;
  SlotPlan plan = {};
  T* workspace = nullptr;

  template <class Scratch, class Index, class... Ref>
  AETHER_INLINE void run(Scratch scratch, [[maybe_unused]] const Index& sample,
                         [[maybe_unused]] bool reports, const Ref&... operands) const {
    if constexpr (Routine::can_fail) {
      auto code = routine(scratch, operands...);
      if (reports) status(sample) = code;
    } else {
      routine(scratch, operands...);
    }
  }
  template <class Scratch, class Index>
  AETHER_INLINE void runAlone(Scratch scratch, const Index& sample) const {
    run(scratch, sample, true,
        SampleRef<ViewType, Index>(Branch<Position, ViewType>::tree, sample)...);
  }

  /// Lanes of samples in registers, or on a CPU one slot's block of samples.
  template <class Index>
  AETHER_INLINE void operator()(const Index& index) const {
    if constexpr (in_registers) {
      runAlone(Registers{}, index);
    } else {
      const index_t block = (samples + plan.slots - 1) / plan.slots;
      const index_t end = Kokkos::min(samples, (index + 1) * block);
      for (index_t sample = index * block; sample < end; ++sample) {
        runAlone(Workspace<T, SoloCrew>{workspace + index * plan.slotSize}, sample);
      }
    }
  }

  /// The samples of team `slot`, `plan.together` at a time. Its memory starts with
  /// `plan.sharedSize` elements at `shared`, and goes on at `own`.
  template <class Crew>
  AETHER_INLINE void runTeam(const Crew& crew, index_t slot, T* shared, T* own) const {
    const auto memory = [&](index_t at) {
      return at < plan.sharedSize ? shared + at : own + (at - plan.sharedSize);
    };
    const index_t pitches[] = {staged_size(Branch<Position, ViewType>::tree)...};
    T* starts[sizeof...(ViewType) + 1] = {memory(plan.slotSize)};
    ((starts[Position + 1] = starts[Position] + plan.together * pitches[Position]), ...);

    const index_t step = plan.slots * plan.together;
    for (index_t first = slot * plan.together; first < samples; first += step) {
      const Range run_of_samples{first, Kokkos::min(samples, first + plan.together)};
      const auto staged = [&](const auto& view, T* start) {
        return Stage<std::remove_cvref_t<decltype(view)>, Crew>{view, crew, start, run_of_samples};
      };
      (staged(Branch<Position, ViewType>::tree, starts[Position]).fill(!Routine::can_fail), ...);
      crew.barrier();
      for (index_t sample = first; sample < run_of_samples.end; ++sample) {
        run(Workspace<T, Crew>{memory(0), &crew}, sample, crew.worker == 0,
            staged(Branch<Position, ViewType>::tree, starts[Position])[sample]...);
      }
      crew.barrier();
      (staged(Branch<Position, ViewType>::tree, starts[Position]).empty(), ...);
      crew.barrier();
    }
  }
};

}  // namespace AETHER_DETAIL_BUILD

/// How the samples that do not fit registers are run: each by one thread.
template <class Kernel>
struct InThreads {
  static constexpr bool in_teams = false;

  static void run(const std::string& label, const Kernel& kernel,
                  const DeviceExecutionSpace& space) {
    aether::parallel_for(label, kernel.plan.slots, kernel, space);
  }
};

/// The same, each by a GPU's team.
template <class Kernel>
struct InDeviceTeams {
  static constexpr bool in_teams = true;
  using T = typename Kernel::T;

  Kernel kernel;

  AETHER_INLINE void operator()(const DeviceLink::Member& member) const {
    const SharedCrew<WholeTeamLink> crew{{{&member}}, member.team_rank(), member.team_size()};
    kernel.runTeam(crew, member.league_rank(), static_cast<T*>(member.team_scratch(0).get_shmem(0)),
                   kernel.workspace + member.league_rank() * kernel.plan.workspaceSize());
  }

  static void run(const std::string& label, const Kernel& kernel,
                  const DeviceExecutionSpace& space) {
    const SlotPlan& plan = kernel.plan;
    TilePolicy<DeviceExecutionSpace> policy(space, static_cast<int>(plan.slots), plan.threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(plan.sharedSize * sizeof(T)));
    device_for(label, policy, InDeviceTeams{kernel});
  }
};

template <class Kernel>
using UsualRunner = std::conditional_t<gpu_build, InDeviceTeams<Kernel>, InThreads<Kernel>>;

/// Refuses operands whose shapes do not fit `shapes`, and an output that shares memory.
void check_batch(const char* function, std::span<const SampleShape> shapes,
                 std::span<const Footprint> footprints, std::span<const Operand> operands);

template <class Routine, class... ViewType>
constexpr bool static_shapes_fit() {
  ShapeMatcher matcher;
  std::size_t next = 0;
  const auto fits = [&]<std::size_t... Extent>(extents<Extent...>) {
    return matcher.accepts(Routine::shapes[next++], std::array{static_cast<index_t>(Extent)...});
  };
  return (fits(typename ViewType::extents_type{}) && ...);
}

inline namespace AETHER_DETAIL_BUILD {

/// Each slot of the workspace can hold a copy of every operand's sample, and `extra` elements more.
/// `Runner` lets the tests run a GPU's teams under the race checker.
template <template <class> class Runner = UsualRunner, class Routine, class... ViewType>
Array<int> run_batch(const Routine& routine, index_t extra, const StreamRef& stream,
                     const Bound<ViewType>&... bound) {
  using Kernel = BatchKernel<Routine, std::index_sequence_for<ViewType...>, ViewType...>;
  using T = typename Kernel::T;
  static_assert((std::is_same_v<T, float> || std::is_same_v<T, double>) &&
                    (std::is_same_v<T, typename ViewType::value_type> && ...),
                "aether::linalg: all operands must be float, or all double");
  static_assert((device_can_access<typename ViewType::memory_space> && ...),
                "aether::linalg: a view must be in device memory");
  static_assert(static_shapes_fit<Routine, ViewType...>(),
                "aether::linalg: the operands' ranks or static extents do not fit together");
  const char* const function = Routine::name.text;
  const Region region(function);
  constexpr Intent writing = Routine::can_fail ? Intent::write : Intent::read_write;
  std::array operands{
      (std::is_const_v<typename ViewType::element_type> ? bound.operand("input", Intent::read)
                                                        : bound.operand("output", writing))...,
      Operand{Intent::write}, Operand{Intent::write}};  // The status and the workspace.
  const std::array footprints{bound.footprint...};
  check_batch(function, Routine::shapes, footprints, operands);
  const index_t samples = footprints[0].shape().back();

  Array<int> status;
  Kernel kernel{{bound.view}..., routine, {}};
  kernel.samples = samples;
  if constexpr (Routine::can_fail) {
    status = spare_array<int>(label<Routine::name>(), samples, stream);
    kernel.status = ArrayAccess::deviceView(status);
    operands[sizeof...(ViewType)].array = ArrayAccess::mirror(status).get();
  }
  Array<std::byte> workspace;
  if constexpr (!Kernel::in_registers) {
    kernel.plan = plan_slots(function, samples, (extra + ... + sample_size(bound.view)),
                             Runner<Kernel>::in_teams ? (staged_size(bound.view) + ...) : 0,
                             sizeof(T), StreamAccess::space(stream).concurrency());
    if (const index_t size = kernel.plan.slots * kernel.plan.workspaceSize(); size > 0) {
      workspace = spare_array<std::byte>(label<"linalg::workspace">(), size * sizeof(T), stream);
      kernel.workspace = reinterpret_cast<T*>(ArrayAccess::deviceView(workspace).data());
      operands.back().array = ArrayAccess::mirror(workspace).get();
    }
  }
  launch(function, operands, stream, [&] {
    stream.submit([kernel](const DeviceExecutionSpace& space) {
      if constexpr (Kernel::in_registers) {
        aether::parallel_for(label<Routine::name>(), lanes<T>(kernel.samples), kernel, space);
      } else {
        Runner<Kernel>::run(label<Routine::name>(), kernel, space);
      }
    });
  });
  return status;
}

}  // namespace AETHER_DETAIL_BUILD

struct SmallOrLarge {
  static constexpr bool has_small_form = true;
  static constexpr bool can_fail = true;
};

}  // namespace aether::linalg::detail
