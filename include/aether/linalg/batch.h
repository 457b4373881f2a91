#pragma once

// Runs a routine on every sample of a batch. A routine is a functor that takes a scratch, then one
// SampleRef for each operand, and returns the status. It works only on copies from the scratch, so
// inputs stay unchanged and their layout cannot matter.

#include <aether/array/bound.h>
#include <aether/expr/expression.h>
#include <aether/linalg/algorithms.h>
#include <aether/linalg/shapes.h>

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
};

/// The scratch of all other sizes, for one thread or, if `Shared`, for a team.
template <class T, bool Shared>
struct Workspace {
  T* next;
  const TeamMember* team = nullptr;

  template <class... Size>
  AETHER_INLINE auto take(Size... sizes) {
    WorkView<T, sizeof...(Size)> matrix(next, DynamicExtents<sizeof...(Size)>(sizes...));
    next += matrix.size();
    if constexpr (Shared) {
      return TeamMatrix<T, sizeof...(Size)>{matrix, team};
    } else {
      return matrix;
    }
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
  AETHER_INLINE auto load(const Ref& sample) {
    auto matrix = like(sample);
    each_entry(matrix, [&](T& entry, index_t r, index_t c) { entry = at(sample, r, c); });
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
  T* workspace = nullptr;
  index_t samples = 0;
  index_t slots = 0;
  index_t slotSize = 0;

  template <class Scratch, class Index>
  AETHER_INLINE void run(Scratch scratch, const Index& sample, bool reports = true) const {
    if constexpr (Routine::can_fail) {
      auto code =
          routine(scratch, SampleRef<ViewType, Index>(Branch<Position, ViewType>::tree, sample)...);
      if (reports) status(sample) = code;
    } else {
      routine(scratch, SampleRef<ViewType, Index>(Branch<Position, ViewType>::tree, sample)...);
    }
  }

  /// Lanes of samples in registers, or on a CPU one slot's block of samples.
  template <class Index>
  AETHER_INLINE void operator()(const Index& index) const {
    if constexpr (in_registers) {
      run(Registers{}, index);
    } else {
      const index_t block = (samples + slots - 1) / slots;
      const index_t end = Kokkos::min(samples, (index + 1) * block);
      for (index_t sample = index * block; sample < end; ++sample) {
        run(Workspace<T, false>{workspace + index * slotSize}, sample);
      }
    }
  }
};

}  // namespace AETHER_DETAIL_BUILD

/// A team for each slot, which lies in shared memory unless the kernel has a workspace.
template <class Kernel>
struct TeamBatch {
  using T = typename Kernel::T;
  Kernel kernel;

  AETHER_INLINE void operator()(const TeamMember& team) const {
    T* const slot = kernel.workspace != nullptr
                        ? kernel.workspace + team.league_rank() * kernel.slotSize
                        : static_cast<T*>(team.team_scratch(0).get_shmem(0));
    for (index_t sample = team.league_rank(); sample < kernel.samples; sample += kernel.slots) {
      kernel.run(Workspace<T, true>{slot, &team}, sample, team.team_rank() == 0);
    }
  }
};

/// How the samples of a batch that does not fit registers are shared out.
struct SlotPlan {
  index_t slots;
  /// A power of two.
  int threads;
  /// Of all slots, unless they lie in shared memory.
  BufferPtr workspace;
};

SlotPlan plan_slots(const char* function, index_t samples, index_t slot_size, index_t element_size,
                    bool in_teams, const DeviceExecutionSpace& space);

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

template <class ViewType>
index_t sample_size(const ViewType& view) {
  return size_of(Components<typename ViewType::extents_type>::from(view.extents()));
}

inline namespace AETHER_DETAIL_BUILD {

/// Each slot of the workspace can hold a copy of every operand's sample, and `extra` elements more.
/// `InTeams` lets the tests run a GPU's kernel on a CPU.
template <bool InTeams = gpu_build, class Routine, class... ViewType>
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
      Operand{Intent::write}};
  const std::array footprints{bound.footprint...};
  check_batch(function, Routine::shapes, footprints, operands);
  const index_t samples = footprints[0].shape().back();

  Array<int> status;
  Kernel kernel{{bound.view}..., routine, {}};
  kernel.samples = samples;
  if constexpr (Routine::can_fail) {
    status = Array<int>(label<Routine::name>(), samples, uninitialized);
    kernel.status = ArrayAccess::deviceView(status);
    operands.back().array = ArrayAccess::mirror(status).get();
  }
  SlotPlan plan{};
  if constexpr (!Kernel::in_registers) {
    kernel.slotSize = (extra + ... + sample_size(bound.view)) / 16 * 16 + 16;
    plan = plan_slots(function, samples, kernel.slotSize, sizeof(T), InTeams, stream.space());
    kernel.slots = plan.slots;
    if (plan.workspace) kernel.workspace = reinterpret_cast<T*>(plan.workspace->data());
  }
  launch(function, operands, stream, [&] {
    stream.submit([kernel, plan](const DeviceExecutionSpace& space) {
      if constexpr (Kernel::in_registers) {
        aether::parallel_for(label<Routine::name>(), lanes<T>(kernel.samples), kernel, space);
      } else if constexpr (InTeams) {
        TilePolicy<DeviceExecutionSpace> policy(space, static_cast<int>(plan.slots), plan.threads);
        policy.set_scratch_size(0,
                                Kokkos::PerTeam(plan.workspace ? 0 : kernel.slotSize * sizeof(T)));
        device_for(label<Routine::name>(), policy, TeamBatch<Kernel>{kernel});
      } else {
        aether::parallel_for(label<Routine::name>(), kernel.slots, kernel, space);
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
