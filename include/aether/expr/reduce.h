#pragma once

#include <aether/expr/apply.h>
#include <aether/expr/reducers.h>
#include <aether/expr/sweep.h>

#include <vector>

namespace aether {
namespace detail {

/// Converts a scalar, or each component of an Item.
template <class To, class From>
AETHER_INLINE auto widen_each(const From& value) {
  return map_components([](const auto& component) { return widen<To>(component); }, value);
}

/// Reduces over the samples alone if KeepComponents, and over everything otherwise.
template <class Reducer, class Tree, bool KeepComponents>
struct ReduceKernel {
  using T = typename Tree::value_type;
  using Shape = std::conditional_t<KeepComponents, typename Tree::components_type, extents<>>;
  static constexpr std::size_t rank = Tree::components_type::rank() + 1;
  static constexpr bool flat = Shape::rank() == 0 && Tree::template flat<rank - 1>;
  static constexpr std::size_t operands = flat ? Tree::leaves : 1;
  static constexpr bool packed = std::is_same_v<PackedLane<Tree>, T> &&
                                 std::is_same_v<typename Reducer::template Result<T>, T>;

  /// One V for each component that is kept.
  template <class V>
  using Each = std::conditional_t<Shape::rank() == 0, V, ItemOf<V, Shape>>;
  using Partial = typename Reducer::template Partial<T>;
  using Total = typename Reducer::template Total<T>;

  Tree tree;

  template <class V>
  AETHER_INLINE static Each<V> identity() {
    return make_sample(Shape{}, [](auto...) { return Reducer::template identity<V>(); });
  }

  template <class A>
  AETHER_INLINE static A combine(const A& a, const A& b) {
    return map_components(Reducer{}, a, b);
  }

  /// The contribution of position k, as V.
  template <class V, class Index>
  AETHER_INLINE Each<V> at(const Row<operands>& row, const Index& k) const {
    if constexpr (flat) {
      return widen<V>(tree.template element<0>(row, k));
    } else if constexpr (Shape::rank() > 0) {
      return widen_each<V>(tree.sample(sample_at(row, k)));
    } else {
      return fold_components([](const V& a, const auto& b) { return Reducer{}(a, widen<V>(b)); },
                             identity<V>(), tree.sample(sample_at(row, k)));
    }
  }

  /// Whole Packs of a row. A lane adds only a few values before it passes them on, which keeps
  /// sums accurate without leaving their precision.
  Each<Partial> reducePacks(const Row<operands>& row, index_t& k, index_t count) const {
    using P = Pack<T>;
    constexpr index_t chains = flat ? 4 : 1;
    constexpr index_t step = chains * P::width;
    Each<P> outer = identity<P>();
    while (k + step <= count) {
      Each<P> inner[chains];
      for (Each<P>& chain : inner) chain = identity<P>();
      for (const index_t end = std::min(count, k + 32 * step); k + step <= end; k += step) {
        AETHER_UNROLL
        for (index_t c = 0; c < chains; ++c) {
          inner[c] = combine(inner[c], at<P>(row, Lanes<T>(k + c * P::width)));
        }
      }
      for (index_t c = 1; c < chains; ++c) inner[0] = combine(inner[0], inner[c]);
      outer = combine(outer, inner[0]);
    }
    return map_components(
        [](const P& pack) {
          Partial result = pack[0];
          for (int lane = 1; lane < P::width; ++lane)
            result = Reducer{}(result, Partial{pack[lane]});
          return result;
        },
        outer);
  }

  struct alignas(cache_line) ThreadTotal {
    Each<Total> value = identity<Total>();
  };
  struct HostJob {
    ReduceKernel kernel;
    ThreadTotal* totals;
  };

  [[gnu::flatten]] static void runRow(const void* erased, const SweepPlan& plan, int part,
                                      const index_t* offsets, index_t count) {
    auto [kernel, totals] = *static_cast<const HostJob*>(erased);
    auto row = load_row<operands>(plan, offsets);
    Each<Total>& total = totals[part].value;
    index_t k = 0;
    if constexpr (packed) {
      if (!flat || plan.adjacent)
        total = combine(total, widen_each<Total>(kernel.reducePacks(row, k, count)));
    }
    while (k < count) {
      Each<Partial> partial = identity<Partial>();
      for (const index_t end = std::min(count, k + 256); k < end; ++k) {
        if constexpr (packed) stay_scalar();
        partial = combine(partial, kernel.template at<Partial>(row, k));
      }
      total = combine(total, widen_each<Total>(partial));
    }
  }

  SweepPlan plan(index_t* strides) const {
    if constexpr (flat) {
      Footprint footprints[operands];
      tree.collect(footprints);
      return plan_elements(footprints, strides);
    } else {
      return plan_samples(tree.samples(), 2 * index_t{Tree::leaves}, strides);
    }
  }

  Each<Total> onHost(const std::string& label, const HostExecutionSpace& space) const {
    index_t strides[operands * max_rank];
    const SweepPlan sweep = plan(strides);
    const int parts = sweep_parts(sweep, space);
    std::vector<ThreadTotal> totals(parts);
    const HostJob job{*this, totals.data()};
    sweep_on_host(label, space, sweep, parts, runRow, &job);
    Each<Total> total = identity<Total>();
    for (const ThreadTotal& part : totals) total = combine(total, part.value);
    return total;
  }
};

template <class Kernel>
struct DeviceReduce {
  struct value_type {
    typename Kernel::template Each<typename Kernel::Total> total;
  };

  Kernel kernel;
  DeviceSweep<Kernel::operands, Kernel::flat ? Kernel::rank : 1> sweep;

  AETHER_INLINE void init(value_type& value) const {
    value.total = Kernel::template identity<typename Kernel::Total>();
  }
  AETHER_INLINE void join(value_type& value, const value_type& other) const {
    value.total = Kernel::combine(value.total, other.total);
  }
  AETHER_INLINE void operator()(index_t flat, value_type& value) const {
    join(value, {widen_each<typename Kernel::Total>(
                    kernel.template at<typename Kernel::Partial>(sweep.at(flat), Adjacent{0}))});
  }

  static auto run(const std::string& label, const Kernel& kernel,
                  const DeviceExecutionSpace& space) {
    index_t strides[Kernel::operands * max_rank];
    const SweepPlan plan = kernel.plan(strides);
    value_type result;
    Kokkos::parallel_reduce(label, FlatPolicy<DeviceExecutionSpace>(space, 0, plan.size()),
                            DeviceReduce{kernel, decltype(sweep)(plan)}, result);
    return result.total;
  }
};

/// Syncs the Arrays, waits for the stream, and refuses an empty input if `needs_elements`.
void begin_reduction(const char* function, const TreeShape& shape, bool needs_elements,
                     bool keeps_components, std::span<const ArrayLink> reads,
                     const StreamRef& stream);

template <class Reducer, bool KeepComponents, bool OnDevice = gpu_build, class Tree,
          std::size_t Arrays>
auto reduce(const char* label, const Expression<Tree, Arrays>& source, const StreamRef& stream) {
  static_assert(
      !KeepComponents || Tree::components_type::rank_dynamic() == 0,
      "aether: a reduction over samples needs static component extents; use with_extents");
  static_assert(Tree::on_host || Tree::on_device, "aether: host and device operands are mixed");
  using Kernel = ReduceKernel<Reducer, Tree, KeepComponents>;
  using Result = typename Reducer::template Result<typename Tree::value_type>;
  begin_reduction(label + sizeof("aether:"), shape_of_tree(source.tree), Reducer::needs_elements,
                  KeepComponents, source.arrays.span(), stream);
  const auto narrow = [](const auto& total) {
    if constexpr (requires { total.value(); }) {
      return static_cast<Result>(total.value());
    } else {
      return total;
    }
  };
  const auto total = [&] {
    if constexpr (OnDevice && Tree::on_device) {
      return DeviceReduce<Kernel>::run(label, {source.tree}, stream.space());
    } else {
      return Kernel{source.tree}.onHost(label, HostExecutionSpace());
    }
  }();
  if constexpr (KeepComponents) {
    ItemOf<Result, typename Kernel::Shape> item;
    if constexpr (Kernel::Shape::rank() == 0) {
      item() = narrow(total);
    } else {
      std::transform(total.data(), total.data() + item.size(), item.data(), narrow);
    }
    return item;
  } else {
    return narrow(total);
  }
}

template <class Reducer, class A>
AETHER_INLINE auto reduce_sample(const A& sample) {
  auto value = adapt<void>(sample);
  using Component = ComponentOf<decltype(value)>;
  if constexpr (width_of<Component> > 0) {
    return fold_components(Reducer{}, Reducer::template identity<Component>(), value);
  } else {
    using Result = typename Reducer::template Result<Component>;
    return fold_components(
        [](const Result& a, const Component& b) { return Reducer{}(a, widen<Result>(b)); },
        Reducer::template identity<Result>(), value);
  }
}

}  // namespace detail

// `name(x)` reduces over everything, and `name_samples(x)` over the samples, giving an Item. The
// host gets the result, so these wait for their stream. `name(item)` reduces one sample in a
// kernel.
#define AETHER_REDUCTION(name, Reducer)                                                       \
  template <detail::Batch A>                                                                  \
  auto name(const A& a, const StreamRef& stream = {}) {                                       \
    return detail::reduce<detail::Reducer, false>("aether::" #name, detail::as_expression(a), \
                                                  stream);                                    \
  }                                                                                           \
  template <detail::Batch A>                                                                  \
  auto name##_samples(const A& a, const StreamRef& stream = {}) {                             \
    return detail::reduce<detail::Reducer, true>("aether::" #name "_samples",                 \
                                                 detail::as_expression(a), stream);           \
  }                                                                                           \
  template <detail::Sample A>                                                                 \
  AETHER_INLINE auto name(const A& a) {                                                       \
    return detail::reduce_sample<detail::Reducer>(a);                                         \
  }
AETHER_REDUCTION(sum, SumReducer)
AETHER_REDUCTION(min, ExtremeReducer<true>)
AETHER_REDUCTION(max, ExtremeReducer<false>)
AETHER_REDUCTION(any, TruthReducer<false>)
AETHER_REDUCTION(all, TruthReducer<true>)
#undef AETHER_REDUCTION

}  // namespace aether
