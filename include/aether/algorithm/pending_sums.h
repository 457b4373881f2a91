#pragma once

// The terms that have been added to a view, and have perhaps not reached it yet.

#include <aether/algorithm/atomic_add.h>
#include <aether/algorithm/binned_sum.h>
#include <aether/algorithm/input.h>
#include <aether/algorithm/thread_sums.h>
#include <aether/exec/safe_reducers.h>

namespace aether {

/// The type of `deterministic`.
struct Deterministic {
  explicit Deterministic() = default;
};

/// Asks `scatter_add` or an Accumulator for
/// [sums whose bits do not depend on the order of their
/// terms](irregular.md#get-the-same-sum-in-every-run). They take 40 bytes of scratch for each real
/// element.
/// @use{deterministic}
inline constexpr Deterministic deterministic{};

/// The type of `minimum`.
struct Minimum {
  explicit Minimum() = default;
};
/// The type of `maximum`.
struct Maximum {
  explicit Maximum() = default;
};

/// Asks an Accumulator to keep the smallest of each element and its terms, in place of their sum.
/// NaN wins.
/// @use{minimum}
inline constexpr Minimum minimum{};
/// As `minimum`, for the largest.
/// @use{minimum}
inline constexpr Maximum maximum{};

namespace detail {

struct AnyOrder {};

template <class Order>
concept Extreme = std::is_same_v<Order, Minimum> || std::is_same_v<Order, Maximum>;

/// Integer sums never depend on their order.
template <class ViewType, class Order>
using OrderFor =
    std::conditional_t<std::is_integral_v<typename ViewType::value_type> && !Extreme<Order>,
                       AnyOrder, Order>;

/// A kernel's way to add to the samples of a view.
template <class ViewType, class Order>
struct SampleAdder {
  using T = typename ViewType::value_type;
  using Sample = Components<typename ViewType::extents_type>;
  static_assert(Vectorisable<T> || is_complex<T>,
                "aether::Accumulator and scatter_add: the destination must hold integers, floats, "
                "doubles or complex numbers");
  static constexpr bool binned = std::is_same_v<OrderFor<ViewType, Order>, Deterministic>;
  static constexpr bool extreme = Extreme<Order>;
  static constexpr int parts = is_complex<T> ? 2 : 1;

  ViewType destination;
  ThreadSums* threads = nullptr;
  BinnedSum* bins = nullptr;
  bool hardwareAtomics = false;

  AETHER_INLINE typename Sample::type components() const {
    return Sample::from(destination.extents());
  }

  /// Where a component lies if each sample's are together.
  template <class... Component>
  AETHER_INLINE index_t offset(index_t sample, Component... component) const {
    index_t result = 0;
    index_t stride = 1;
    [[maybe_unused]] std::size_t axis = 0;
    ((check_index(axis, component, destination.extent(axis), destination.data()),
      result += stride * component, stride *= destination.extent(axis++)),
     ...);
    return result + stride * sample;
  }

  /// The calling thread's copies, which serve for several samples.
  AETHER_INLINE const SumBlock* ownBlocks() const {
    if constexpr (gpu_build) {
      return nullptr;
    } else {
      // Loops promise the compiler that their steps are independent, which these are not.
      stay_scalar();
      return threads->blocks();
    }
  }

  /// Calls `terms(add)`, which calls `add(term, component...)` for each term of this sample.
  template <class Terms>
  AETHER_INLINE void operator()([[maybe_unused]] const SumBlock* own, index_t sample,
                                const Terms& terms) const {
    check_index(ViewType::rank() - 1, sample, destination.extent(ViewType::rank() - 1),
                destination.data());
    if constexpr (binned) {
      terms([&](const T& term, auto... component) {
        BinnedSum* const sums = bins + parts * offset(sample, component...);
        sums[0].add(aether::real(term));
        if constexpr (is_complex<T>) sums[1].add(term.imag());
      });
    } else if constexpr (extreme) {
      terms([&](const T& term, auto... component) {
        keep_extreme_atomically<std::is_same_v<Order, Minimum>>(destination(component..., sample),
                                                                term);
      });
    } else {
      if constexpr (!gpu_build) {
        if (addPlainly(own, sample, terms)) return;
      }
      terms([&](const T& term, auto... component) {
        addAtomically(destination(component..., sample), term);
      });
    }
  }

  AETHER_INLINE void addAtomically(T& element, const T& term) const {
    if constexpr (is_complex<T>) {
      add_atomically(element.real(), term.real(), hardwareAtomics);
      add_atomically(element.imag(), term.imag(), hardwareAtomics);
    } else {
      add_atomically(element, term, hardwareAtomics);
    }
  }

  /// Returns false if this thread has no memory of its own for the sample.
  template <class Terms>
  [[gnu::always_inline]] bool addPlainly(const SumBlock* blocks, index_t sample,
                                         const Terms& terms) const {
    if (blocks == nullptr) {
      terms([&](const T& term, auto... component) { destination(component..., sample) += term; });
      return true;
    }
    const auto number = static_cast<std::uint64_t>(sample);
    std::byte* block = blocks[number / ThreadSums::block_samples].get();
    if (block == nullptr) [[unlikely]] {
      block = threads->request(number / ThreadSums::block_samples);
      if (block == nullptr) return false;
    }
    const auto within = static_cast<index_t>(number % ThreadSums::block_samples);
    terms([&](const T& term, auto... component) {
      reinterpret_cast<T*>(block)[offset(within, component...)] += term;
    });
    return true;
  }
};

template <class Adder>
struct MoveBinnedSums {
  Adder adder;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    const index_t at[] = {index...};
    BinnedSum* const sums = adder.bins + Adder::parts * offset(Axes<sizeof...(Index) - 1>{}, at);
    auto& element = adder.destination(index...);
    if constexpr (Adder::parts == 2) {
      sums[0].moveInto(element.real());
      sums[1].moveInto(element.imag());
    } else {
      sums[0].moveInto(element);
    }
  }

  template <std::size_t... Axis>
  AETHER_INLINE index_t offset(std::index_sequence<Axis...>, const index_t* at) const {
    return adder.offset(at[sizeof...(Axis)], at[Axis]...);
  }
};

/// Whether the sums are made in double beside the destination, where they would stall in float.
template <class ViewType, class Order>
inline constexpr bool carries =
    std::is_same_v<Order, AnyOrder> &&
    !std::is_same_v<InDouble<typename ViewType::value_type>, typename ViewType::value_type>;

/// What a kernel adds to.
template <class ViewType, class Order>
using SumsView = std::conditional_t<carries<ViewType, Order>,
                                    View<InDouble<typename ViewType::value_type>,
                                         typename ViewType::extents_type, layout_left, DeviceSpace>,
                                    ViewType>;

template <class ViewType, class Order>
using AdderFor = SampleAdder<SumsView<ViewType, Order>, OrderFor<ViewType, Order>>;

/// Adds carried sums to their destination, and clears them.
template <class ViewType, class Sums>
struct MoveCarriedSums {
  ViewType destination;
  Sums sums;
  /// Whether another stream may be adding too.
  bool atomically;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    add(destination(index...), sums(index...));
    sums(index...) = 0;
  }

  template <class T, class Sum>
  AETHER_INLINE void add(T& element, const Sum& sum) const {
    if constexpr (is_complex<T>) {
      add(element.real(), sum.real());
      add(element.imag(), sum.imag());
    } else if (gpu_build && atomically) {
      Kokkos::atomic_add(&element, static_cast<T>(sum));
    } else {
      element = sum == 0 ? element : static_cast<T>(element + sum);
    }
  }
};

/// The memory behind a SampleAdder, for any destination of one shape. Copies share it.
template <class ViewType, class Order>
class PendingSums {
  static constexpr bool carried = carries<ViewType, Order>;
  using Sums = SumsView<ViewType, Order>;

 public:
  using Adder = AdderFor<ViewType, Order>;

  PendingSums(const ViewType& shaped, [[maybe_unused]] const DeviceExecutionSpace& space,
              Rivals rivals = Rivals::none)
      : rivals_(rivals) {
    if constexpr (Adder::binned) {
      beside_ =
          std::make_shared<const Beside>("aether::Accumulator::sums", Adder::parts * shaped.size());
    } else if constexpr (carried) {
      beside_ = std::make_shared<const Beside>("aether::Accumulator::sums", shaped.size());
    }
    if constexpr (!gpu_build) {
      // Beside bins, and for extremes, it has no samples, and only notes that a thread has come.
      const index_t samples =
          Adder::binned || Adder::extreme ? 0 : shaped.extent(ViewType::rank() - 1);
      const index_t sample_bytes = sample_size(shaped) * index_t{sizeof(typename Adder::T)};
      threads_ = std::make_shared<ThreadSums>(samples, sample_bytes, space.concurrency(), rivals);
    }
  }

  bool hasTerms() const { return threads_ && threads_->hasTerms(); }

  /// Tells `stream`, whose work has captured this, how much memory that holds.
  void countOn([[maybe_unused]] const StreamRef& stream) const {
    if constexpr (Adder::binned) {
      StreamAccess::holds(stream, beside_.get(),
                          static_cast<index_t>(beside_->size() * sizeof(BinnedSum)));
    }
  }

  Adder adder(const ViewType& destination) const {
    Adder result{sumsFor(destination), threads_.get()};
    if constexpr (Adder::binned) result.bins = ArrayAccess::deviceView(*beside_).data();
    result.hardwareAtomics = gpu_build && takes_hardware_atomics(result.destination.data());
    return result;
  }

  /// Brings every term to the destination, and leaves none pending.
  template <class Space>
  void finish([[maybe_unused]] const ViewType& destination,
              [[maybe_unused]] const Space& space) const {
    const auto bring_in = [&]([[maybe_unused]] bool alone) {
      if constexpr (!gpu_build) {
        threads_->collect(space, [&](index_t first, index_t end, const std::byte* copy) {
          const auto* const terms = reinterpret_cast<const typename Adder::T*>(copy);
          (alone || carried ? addCopy : addCopyAtomically)(Adder{sumsFor(destination)}, first, end,
                                                           terms);
        });
      }
      if constexpr (Adder::binned) {
        aether::parallel_for(label<"Accumulator::finish">(), aether::indices(destination),
                             MoveBinnedSums<Adder>{adder(destination)}, space);
      } else if constexpr (carried) {
        aether::parallel_for(label<"Accumulator::finish">(), aether::indices(destination),
                             MoveCarriedSums<ViewType, Sums>{destination, sumsFor(destination),
                                                             rivals_ == Rivals::any},
                             space);
      }
    };
    threads_ ? threads_->inTurn(bring_in) : bring_in(true);
  }

 private:
  using Beside = Array<std::conditional_t<Adder::binned, BinnedSum, typename Adder::T>>;

  Sums sumsFor(const ViewType& destination) const {
    if constexpr (carried) {
      return {ArrayAccess::deviceView(*beside_).data(),
              typename Sums::mapping_type(destination.extents())};
    } else {
      return destination;
    }
  }

  [[gnu::flatten]] static void addCopy(Adder to, index_t first, index_t end,
                                       const typename Adder::T* copy) {
    AETHER_DETAIL_INDEPENDENT
    for (index_t sample = first; sample < end; ++sample) {
      for_each_component(to.components(), [&](auto... component) {
        to.destination(component..., sample) += copy[to.offset(sample - first, component...)];
      });
    }
  }

  static void addCopyAtomically(Adder to, index_t first, index_t end,
                                const typename Adder::T* copy) {
    for (index_t sample = first; sample < end; ++sample) {
      for_each_component(to.components(), [&](auto... component) {
        to.addAtomically(to.destination(component..., sample),
                         copy[to.offset(sample - first, component...)]);
      });
    }
  }

  std::shared_ptr<ThreadSums> threads_;
  /// The bins, or the carried sums.
  std::shared_ptr<const Beside> beside_;
  Rivals rivals_;
};

/// A term as an element of type T.
template <class T, class Term>
AETHER_INLINE T as_term(const Term& term) {
  static_assert(!std::is_integral_v<T> || std::is_integral_v<Term>,
                "aether: this sum would truncate floating values; use aether::cast");
  return static_cast<T>(+term);
}

}  // namespace detail
}  // namespace aether
