#pragma once

// Runs a routine on every sample of a batch. A routine is a functor that takes a scratch, then one
// SampleRef for each operand, and returns the status. It works only on copies from the scratch, so
// inputs stay unchanged and their layout cannot matter.

#include <aether/expr/bound.h>
#include <aether/linalg/algorithms.h>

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

/// The scratch of all other sizes: contiguous, column-major matrices in memory that Aether owns.
template <class T>
struct Workspace {
  T* next;

  template <class... Size>
  AETHER_INLINE auto take(Size... sizes) {
    using Extents = DynamicExtents<sizeof...(Size)>;
    View<T, Extents, layout_left, DeviceSpace> matrix(next, Extents(sizes...));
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
  AETHER_INLINE auto load(const Ref& sample) {
    auto matrix = like(sample);
    copy_components<matrix.rank()>(sample.extents(), sample, matrix);
    return matrix;
  }
};

template <class Matrix, class Ref>
AETHER_INLINE void store(const Matrix& matrix, const Ref& sample) {
  copy_components<Matrix::rank()>(sample.extents(), matrix, sample);
}

template <class Routine, class Positions, class... Operand>
struct BatchKernel;

template <class Routine, std::size_t... Position, class... Operand>
struct BatchKernel<Routine, std::index_sequence<Position...>, Operand...>
    : Branch<Position, Operand>... {
  using T = std::common_type_t<typename Operand::value_type...>;
  static constexpr bool in_registers =
      Routine::has_small_form && (is_small<SampleRef<Operand, index_t>> && ...);

  Routine routine;
  View<int, extents<dyn>, layout_soa, DeviceSpace> status;  // empty if the routine cannot fail
  T* workspace = nullptr;
  index_t samples = 0;
  index_t slots = 0;
  index_t slotSize = 0;

  template <class Scratch, class Index>
  AETHER_INLINE void run(Scratch scratch, const Index& sample) const {
    if constexpr (Routine::can_fail) {
      status(sample) =
          routine(scratch, SampleRef<Operand, Index>(Branch<Position, Operand>::tree, sample)...);
    } else {
      routine(scratch, SampleRef<Operand, Index>(Branch<Position, Operand>::tree, sample)...);
    }
  }

  template <class Index>
  AETHER_INLINE void operator()(const Index& index) const {
    if constexpr (in_registers) {
      run(Registers{}, index);
    } else {
      // A CPU thread takes a block of samples; neighbouring GPU threads take neighbours.
      const index_t block = (samples + slots - 1) / slots;
      const index_t end = gpu_build ? samples : Kokkos::min(samples, (index + 1) * block);
      for (index_t sample = gpu_build ? index : index * block; sample < end;
           sample += gpu_build ? slots : 1) {
        run(Workspace<T>{workspace + index * slotSize}, sample);
      }
    }
  }
};

struct BatchOperand {
  Footprint footprint;
  const ArrayLink* array;
  bool written;
};

/// Checks the operands against `pattern` and each other, and returns the Arrays to keep alive. The
/// pattern has a word for each operand and a letter for each axis: "nn nk nk". Equal letters must
/// be equal extents, and a vector leaves out its last.
std::vector<ArrayLink> check_batch(const char* function, std::string_view pattern,
                                   std::span<const BatchOperand> operands);

/// Brings the Arrays up to date, and marks those that will be written.
void access_batch(std::span<const BatchOperand> operands, Intent writing, const StreamRef& stream);

/// Removes the first word from `pattern` and returns it.
constexpr std::string_view take_word(std::string_view& pattern) {
  const std::string_view word = pattern.substr(0, pattern.find(' '));
  pattern.remove_prefix(std::min(pattern.size(), word.size() + 1));
  return word;
}

/// The check that check_batch makes of the pattern, on static extents.
template <class... Extents>
constexpr bool pattern_can_match(std::string_view pattern) {
  std::array<std::size_t, 128> known{};
  known.fill(dyn);
  const auto fits = [&]<class Shape>(Shape) {
    const std::string_view word = take_word(pattern);
    const std::size_t rank = Shape::rank() - 1;
    if (word == "-" ? rank != 0 : rank != word.size() && !(word.back() == 'k' && rank == 1))
      return false;
    for (std::size_t axis = 0; axis != Shape::rank(); ++axis) {
      std::size_t& extent = known[axis == rank ? ' ' : word[axis]];
      if (!can_equal(extent, Shape::static_extent(axis))) return false;
      extent = std::min(extent, Shape::static_extent(axis));
    }
    return true;
  };
  return (fits(Extents{}) && ...);
}

/// Each slot of the workspace can hold a copy of every operand's sample, and `extra` elements more.
template <class Routine, class... Operand>
Array<int> run_batch(const Routine& routine, index_t extra, const StreamRef& stream,
                     const Bound<Operand>&... operands) {
  using Kernel = BatchKernel<Routine, std::index_sequence_for<Operand...>, Operand...>;
  using T = typename Kernel::T;
  static_assert((std::is_same_v<T, float> || std::is_same_v<T, double>) &&
                    (std::is_same_v<T, typename Operand::value_type> && ...),
                "aether::linalg: all operands must be float, or all double");
  static_assert((device_can_access<typename Operand::memory_space> && ...),
                "aether::linalg: a view must be in device memory");
  static_assert(pattern_can_match<typename Operand::extents_type...>(Routine::pattern),
                "aether::linalg: the operands' ranks or static extents do not fit together");
  const std::array described{BatchOperand{footprint_of(operands.view),
                                          operands.array ? &*operands.array : nullptr,
                                          !std::is_const_v<typename Operand::element_type>}...};
  const char* const function = Routine::label + sizeof("aether:");
  auto arrays = check_batch(function, Routine::pattern, described);
  const index_t samples = described[0].footprint.shape().back();

  Array<int> status(Routine::label, Routine::can_fail ? samples : 0, uninitialized);
  Kernel kernel{{operands.view}..., routine, status.deviceView(write, stream)};
  kernel.samples = samples;
  BufferPtr workspace;
  if constexpr (!Kernel::in_registers) {
    constexpr index_t budget = index_t{64} << 20;
    kernel.slotSize =
        (extra + ... + size_of(Leaf<Operand>{operands.view}.components())) / 16 * 16 + 16;
    const index_t bytes = checked_product(function, kernel.slotSize, sizeof(T));
    const index_t threads = stream.space().concurrency();
    kernel.slots = std::min({samples, threads, gpu_build ? budget / bytes + 1 : threads});
    workspace =
        allocate_bytes(function, Device::current(), static_cast<std::size_t>(kernel.slots * bytes),
                       "aether::linalg::workspace");
    kernel.workspace = reinterpret_cast<T*>(workspace->data());
  }
  access_batch(described, Routine::can_fail ? Intent::write : Intent::read_write, stream);
  arrays.emplace_back(ArrayAccess::mirror(status));
  stream.submit([kernel, arrays, workspace](const DeviceExecutionSpace& space) {
    if constexpr (Kernel::in_registers) {
      aether::parallel_for(Routine::label, lanes<T>(kernel.samples), kernel, space);
    } else {
      aether::parallel_for(Routine::label, kernel.slots, kernel, space);
    }
  });
  if (gpu_build && (host_can_access<typename Operand::memory_space> || ...)) stream.finish();
  return status;
}

struct SmallOrLarge {
  static constexpr bool has_small_form = true;
  static constexpr bool can_fail = true;
};

}  // namespace aether::linalg::detail
