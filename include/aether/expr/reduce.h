#pragma once

#include <aether/expr/apply.h>
#include <aether/expr/device_reduce.h>

namespace aether {
namespace detail {

/// Uninitialised cache lines for the result of each part, on the stack unless they are very many.
class PartResults {
 public:
  /// Large results get fewer parts, but enough for the threads of most machines.
  static constexpr int mostParts(std::size_t bytes_each) {
    return std::max(64, static_cast<int>(sizeof(few_) / bytes_each));
  }

  PartResults(int parts, std::size_t bytes_each)
      : many_(parts * bytes_each > sizeof(few_) ? new Line[parts * bytes_each / sizeof(Line)]
                                                : nullptr) {}
  void* data() { return many_ ? many_.get() : few_; }

 private:
  struct alignas(cache_line) Line {
    std::byte bytes[cache_line];
  };
  Line few_[512];
  std::unique_ptr<Line[]> many_;
};

inline namespace AETHER_DETAIL_BUILD {

/// Reduces over the samples alone if KeepComponents, and over everything otherwise.
template <class Reducer, class Tree, bool KeepComponents>
struct ReduceKernel {
  using reducer_type = Reducer;
  using T = typename Tree::value_type;
  using Shape = std::conditional_t<KeepComponents, typename Tree::components_type, extents<>>;
  static constexpr std::size_t rank = Tree::components_type::rank() + 1;
  static constexpr bool flat =
      Shape::rank() == 0 && Tree::template flat<rank - 1> && Tree::block != mixed_blocks;
  static constexpr bool blocked = Tree::block > 0;
  static constexpr std::size_t operands =
      flat ? Tree::leaves : std::max<std::size_t>(cell_axes<Tree>, 1);
  static constexpr std::size_t widest_element = Tree::widest_element;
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
    return identity_of<Reducer, Each<V>>();
  }

  /// The contribution of position k, as V.
  template <class V, class Index>
  AETHER_INLINE Each<V> at(const Row<operands>& row, const Index& k) const {
    if constexpr (flat) {
      return totalOf<V>(tree.template element<0>(row, k));
    } else if constexpr (Shape::rank() > 0) {
      return widen_each<V>(sampleAt(row, k));
    } else {
      return totalOf<V>(sampleAt(row, k));
    }
  }

  /// For cells, the operands after the first are the indices of the row.
  template <class Index>
  AETHER_INLINE auto sampleAt(const Row<operands>& row, const Index& k) const {
    if constexpr (cell_axes<Tree> > 0) {
      return along_row(tree, row.offset + 1).sample(k + row.offset[0]);
    } else {
      return tree.sample(sample_at(row, k));
    }
  }

  template <class V, class Values>
  AETHER_INLINE static V totalOf(const Values& values) {
    if constexpr (is_sample<Values>) {
      return reduce_components<Reducer, V>(values);
    } else {
      return widen<V>(values);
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
          Reducer::join(inner[c], at<P>(row, Lanes<T>(k + c * P::width)));
        }
      }
      for (index_t c = 1; c < chains; ++c) Reducer::join(inner[0], inner[c]);
      Reducer::join(outer, inner[0]);
    }
    return map_components(
        [](const P& pack) {
          Partial result = pack[0];
          for (int lane = 1; lane < P::width; ++lane) Reducer::join(result, Partial{pack[lane]});
          return result;
        },
        outer);
  }

  struct alignas(cache_line) PartTotal {
    Each<Total> value = identity<Total>();
  };
  struct HostJob {
    ReduceKernel kernel;
    PartTotal* totals;
  };

  [[gnu::flatten]] static void runRow(const void* erased, const SweepPlan& plan, int part,
                                      const index_t* offsets, index_t count) {
    auto [kernel, totals] = *static_cast<const HostJob*>(erased);
    auto row = load_row<operands>(plan, offsets);
    Each<Total>& total = totals[part].value;
    __builtin_prefetch(&total, 1);  // Another thread has cleared it.
    index_t k = 0;
    if constexpr (packed) {
      if (!flat || plan.adjacent)
        Reducer::join(total, widen_each<Total>(kernel.reducePacks(row, k, count)));
    }
    while (k < count) {
      Each<Partial> partial = identity<Partial>();
      for (const index_t end = std::min(count, k + 256); k < end; ++k) {
        if constexpr (packed) stay_scalar();
        Reducer::join(partial, kernel.template at<Partial>(row, k));
      }
      Reducer::join(total, widen_each<Total>(partial));
    }
  }

  Each<Total> onHost(const std::string& label, const SweepPlan& plan,
                     const HostExecutionSpace& space) const {
    const HostLoops loops =
        loops_of(plan, fixed_parts(plan, PartResults::mostParts(sizeof(PartTotal))));
    const int parts = loops.parts();
    PartResults room(parts, sizeof(PartTotal));
    auto* const totals = static_cast<PartTotal*>(room.data());
    for (int part = 0; part < parts; ++part) new (totals + part) PartTotal;
    const HostJob job{*this, totals};
    sweep_on_host(label, space, plan, loops, {runRow, &job, sizeof(job)});
    Each<Total> total = identity<Total>();
    for (int part = 0; part < parts; ++part) Reducer::join(total, totals[part].value);
    return total;
  }
};

}  // namespace AETHER_DETAIL_BUILD

/// A reduction without its types.
struct Reduction {
  const char* function;
  TreeShape shape;
  Reads reads;
  SweepScratch scratch;
  bool flat;
  bool needsElements;
  bool keepsComponents;
};

/// Refuses an empty input that needs elements. Once the stream has finished, it calls `reduce`
/// for each sweep.
void launch_reduction(const Reduction& reduction, const StreamRef& stream,
                      FunctionRef<const SweepPlan&> reduce);

template <Name Call, bool DeviceKernel, class Kernel>
auto reduce_sweep(const Kernel& kernel, const SweepPlan& plan,
                  [[maybe_unused]] std::span<const Footprint> views, const StreamRef& stream) {
  if constexpr (DeviceKernel && decltype(Kernel::tree)::on_device) {
    return DeviceReduceOf<Kernel>::run(label<Call>(), kernel, plan, views,
                                       StreamAccess::space(stream));
  } else {
    auto total = Kernel::template identity<typename Kernel::Total>();
    StreamAccess::runHereOnHost(stream, [&](const HostExecutionSpace& space) {
      total = kernel.onHost(label<Call>(), plan, space);
    });
    return total;
  }
}

template <Name Call, class Kernel, bool DeviceKernel, class Tree, std::size_t Arrays>
auto total_of_samples(const Formula<Tree, Arrays>& source, bool keeps_components,
                      const StreamRef& stream) {
  using Reducer = typename Kernel::reducer_type;
  SweepRoom<Tree::leaves> room;
  source.tree.collect(room.views);
  const Kernel kernel{source.tree};
  auto total = Kernel::template identity<typename Kernel::Total>();
  bool begun = false;
  launch_reduction({Call.text,
                    shape_of_tree(source.tree),
                    {room.views, source.arrays.span()},
                    room.scratch(),
                    Kernel::flat,
                    Reducer::needs_elements,
                    keeps_components},
                   stream, [&](const SweepPlan& plan) {
                     auto part = reduce_sweep<Call, DeviceKernel>(kernel, plan, room.views, stream);
                     if (std::exchange(begun, true)) return Reducer::join(total, part);
                     total = part;
                   });
  return total;
}

/// `DeviceKernel` lets the tests run a GPU's kernel on a CPU.
template <Name Call, class Reducer, bool KeepComponents, bool DeviceKernel = gpu_build, class Tree,
          std::size_t Arrays>
auto reduce(const Formula<Tree, Arrays>& source, const StreamRef& stream) {
  static_assert(
      !KeepComponents || Tree::components_type::rank_dynamic() == 0,
      "aether: a reduction over samples needs static component extents; use with_extents");
  static_assert(Tree::on_host || Tree::on_device, "aether: host and device operands are mixed");
  using Kernel = ReduceKernel<Reducer, Tree, KeepComponents>;
  using Result = typename Reducer::template Result<typename Tree::value_type>;
  auto total = [&] {
    if constexpr (cell_axes<Tree> > 0) {
      return OverCells<Tree>::template total<Call, Kernel, DeviceKernel>(source, stream);
    } else {
      return total_of_samples<Call, Kernel, DeviceKernel>(source, KeepComponents, stream);
    }
  }();
  const auto narrow = [](const auto& wide) {
    if constexpr (requires { wide.value(); }) {
      return static_cast<Result>(wide.value());
    } else if constexpr (std::is_same_v<decltype(wide), const WholeSum&>) {
      return wide.template as<Result>(Call.text);
    } else {
      return wide;
    }
  };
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
  if constexpr (width_of<Component> > 0 && std::is_same_v<Reducer, SumReducer>) {
    return reduce_components<Reducer, Pack<SumOf<LaneOf<Component>>, width_of<Component>>>(value);
  } else if constexpr (width_of<Component> > 0) {
    return reduce_components<Reducer, Component>(value);
  } else {
    return reduce_components<Reducer, typename Reducer::template Result<Component>>(value);
  }
}

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

// `name(x)` reduces over everything, and `name_samples(x)` over the samples, giving an Item. The
// host gets the result, so these wait for their stream. `name(item)` reduces one sample in a
// kernel.
#define AETHER_REDUCTION(name)                                                                 \
  template <detail::Batch A>                                                                   \
  auto name(const A& a, const StreamRef& stream = {}) {                                        \
    return detail::reduce<#name, detail::ElementReducer<detail::Fold::name>, false>(           \
        detail::formula_of(a), stream);                                                        \
  }                                                                                            \
  template <detail::Batch A>                                                                   \
  auto name##_samples(const A& a, const StreamRef& stream = {}) {                              \
    return detail::reduce<#name "_samples", detail::ElementReducer<detail::Fold::name>, true>( \
        detail::formula_of(a), stream);                                                        \
  }                                                                                            \
  template <detail::Sample A>                                                                  \
  AETHER_INLINE auto name(const A& a) {                                                        \
    return detail::reduce_sample<detail::ElementReducer<detail::Fold::name>>(a);               \
  }

/// The sum of the elements: over everything or, as `sum_samples`, over the samples alone, which
/// gives an Item. It is 0 if there are none, and
/// [its error does not grow with their number](arithmetic.md#sums). Integers and
/// bools add up in 64 bits. For an Array, a view or an
/// Expression it waits for the stream. `sum` of one Item or `view[i]` goes over its components, in
/// a kernel too.
/// @return A number; over the samples an Item, and for an Item of Packs a Pack.
/// @needs For `sum_samples`, static component extents.
/// @throws std::overflow_error if the sum of an Array's, a view's or an Expression's integers does
/// not fit.
/// @throws std::exception if earlier work on the stream has failed: it rethrows that failure.
/// @use{sum}
AETHER_REDUCTION(sum)

/// The smallest element: over everything or, as `min_samples`, over the samples alone, which gives
/// an Item. It is NaN if one of them is. For an Array, a view or an Expression it waits for the
/// stream. `min` of one Item or `view[i]` goes over its components, in a kernel too.
/// @return A number; over the samples an Item, and for an Item of Packs a Pack.
/// @needs Real elements, and at least one (unchecked within one sample). For `min_samples`, static
/// component extents.
/// @throws std::exception if earlier work on the stream has failed: it rethrows that failure.
/// @use{expr::min_samples}
AETHER_REDUCTION(min)

/// The largest element: over everything or, as `max_samples`, over the samples alone, which gives
/// an Item. It is NaN if one of them is. For an Array, a view or an Expression it waits for the
/// stream. `max` of one Item or `view[i]` goes over its components, in a kernel too.
/// @return A number; over the samples an Item, and for an Item of Packs a Pack.
/// @needs Real elements, and at least one (unchecked within one sample). For `max_samples`, static
/// component extents.
/// @throws std::exception if earlier work on the stream has failed: it rethrows that failure.
/// @use{expr::min_samples}
AETHER_REDUCTION(max)

/// Whether some element is true or not zero: over everything or, as `any_samples`, over the samples
/// alone, which gives an Item. It is false if there are none. For an Array, a view or an Expression
/// it waits for the stream. `any` of one Item or `view[i]` goes over its components, in a kernel
/// too.
/// @return A bool; over the samples an Item of them, and for an Item of Packs a Mask.
/// @needs For `any_samples`, static component extents.
/// @throws std::exception if earlier work on the stream has failed: it rethrows that failure.
/// @use{expr::any}
AETHER_REDUCTION(any)

/// Whether every element is true or not zero: over everything or, as `all_samples`, over the
/// samples alone, which gives an Item. It is true if there are none. For an Array, a view or an
/// Expression it waits for the stream. `all` of one Item or `view[i]` goes over its components, in
/// a kernel too.
/// @return A bool; over the samples an Item of them, and for an Item of Packs a Mask.
/// @needs For `all_samples`, static component extents.
/// @throws std::exception if earlier work on the stream has failed: it rethrows that failure.
/// @use{expr::any}
AETHER_REDUCTION(all)
#undef AETHER_REDUCTION

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
