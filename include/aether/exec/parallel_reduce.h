#pragma once

#include <aether/exec/device_reducers.h>
#include <aether/exec/parallel_for.h>
#include <aether/exec/trailing_stream.h>

namespace aether {
namespace detail {

template <class T>
inline constexpr bool is_several = false;
template <class Positions, class... T>
inline constexpr bool is_several<Members<Positions, T...>> = true;

template <class Result>
auto to_reducer(Result&& result) {
  using Plain = std::remove_cvref_t<Result>;
  if constexpr (is_several<Plain>) {
    return Plain(result);
  } else if constexpr (Kokkos::is_reducer<Plain>::value) {
    return made_safe(result);
  } else {
    static_assert(std::is_same_v<Result, Plain&>,
                  "aether::parallel_reduce: pass a Kokkos reducer, or a variable for the sum");
    if constexpr (is_item<Plain>) {
      return made_safe(FoldInto<Fold::sum, Plain>{{&result}});
    } else {
      return made_safe(Kokkos::Sum<Plain, HostSpace>(result));
    }
  }
}

/// What the function accumulates into, unless that is in Packs.
template <class Reducer>
using AccumulatorOf = typename Share<is_carried<Reducer>, typename Reducer::value_type>::type&;

template <class Function, class Range, class Reducer>
decltype(auto) loops_to_reduce(const Range& range, const Reducer&) {
  return loops_for<Function, AccumulatorOf<Reducer>>("parallel_reduce", range);
}
template <class Function, class Range, class Positions, class... Reducer>
decltype(auto) loops_to_reduce(const Range& range, const Members<Positions, Reducer...>&) {
  return loops_for<Function, AccumulatorOf<Reducer>...>("parallel_reduce", range);
}

template <class Loops, class Function, class Value, std::size_t... Axis>
constexpr bool takes_value(std::index_sequence<Axis...>) {
  return std::is_invocable_v<const Function&, IndexFor<Axis>..., typename Loops::Group, Value&>;
}

/// Whether the function of a `lanes` range accumulates into a Pack.
template <class Loops, class Function, class Value>
concept AccumulatesPacks = requires { typename Loops::Group; } &&
                           !takes_value<Loops, Function, Value>(Axes<Loops::last>{});

/// Gives a function that accumulates into a Pack one partial result for each lane. A short group
/// gets a Pack of its own, whose spare lanes are dropped.
template <class Loops, class Function, class Reducer, class Leading = Axes<Loops::last>>
struct LaneReduction;
template <class Loops, class Function, class Reducer, std::size_t... Axis>
struct LaneReduction<Loops, Function, Reducer, std::index_sequence<Axis...>> {
  using Value = typename Reducer::value_type;
  using Packs = InPacks<Value, Loops::width>;
  using Partials = typename Packs::type;
  using Group = typename Loops::Group;

  Function function;
  Reducer reducer;

  AETHER_INLINE Partials start() const { return Packs::spread(identity_of(reducer)); }

  AETHER_INLINE void finish(const Partials& partials, int count, Value& total) const {
    for (int lane = 0; lane < count; ++lane) reducer.join(total, Packs::lane(partials, lane));
  }

  AETHER_INLINE void operator()(IndexFor<Axis>... index, const Group& group, Value& total) const {
    Partials partials = start();
    function(index..., group, partials);
    finish(partials, group.count(), total);
  }

  AETHER_INLINE void operator()(IndexFor<Axis>... index, const Group& group, Partials& partials,
                                Value& total) const {
    if (group.count() == Loops::width) {
      function(index..., group, partials);
    } else {
      (*this)(index..., group, total);
    }
  }
};

template <class Nest, class Function, class Value>
void reduce_chunk(const Nest& nest, int chunk, const Function& function, Value& total) {
  if constexpr (requires { typename Function::Partials; }) {
    auto partials = function.start();
    nest.run(chunk, function, partials, total);
    function.finish(partials, Function::Group::width, total);
  } else {
    nest.run(chunk, function, total);
  }
}

template <class Space, class Reducer>
void reduce_chunks(const std::string& label, const Space& space, int chunks, const Reducer& reducer,
                   FunctionRef<int, typename Reducer::value_type&> work) {
  using Value = typename Reducer::value_type;
  if (wakes_threads(space, chunks)) {
    FirstError error;
    Kokkos::parallel_reduce(label_for_tools(label), ChunkPolicy<Space>(space, 0, chunks),
                            ChunkKernel<decltype(work), Value&>{work, &error}, reducer);
    return error.rethrow();
  }
  Value total = identity_of(reducer);
  run_alone(label, chunks, [&](int chunk) { work(chunk, total); }, true);
  hand_out(reducer, total, space);
}

inline namespace AETHER_DETAIL_BUILD {

template <class Space, class Loops, class Function, class Reducer>
void reduce_loops(const std::string& label, const Space& space, const Loops& loops,
                  const Function& function, const Reducer& reducer) {
  using Value = typename Reducer::value_type;
  if constexpr (AccumulatesPacks<Loops, Function, Value>) {
    reduce_loops(label, space, loops, LaneReduction<Loops, Function, Reducer>{function, reducer},
                 reducer);
  } else if constexpr (runs_on_host<Space>) {
    ready_captures(function);
    const HostNest nest(loops, space.concurrency());
    reduce_chunks(label, space, nest.chunks(), reducer,
                  [&](int chunk, Value& total) { reduce_chunk(nest, chunk, function, total); });
  } else {
    reduce_flat(label, space, size_of(loops.counters), FlatNest(loops, function), reducer);
  }
}

template <class CarriedOnes, class Loops, class Function, std::size_t... Axis>
auto unpacking([[maybe_unused]] const Loops& loops, const Function& function,
               std::index_sequence<Axis...>) {
  if constexpr (requires { typename Loops::team_type; }) {
    return Unpacking<Function, CarriedOnes, typename Loops::team_type&>{function};
  } else {
    return Unpacking<Function, CarriedOnes, decltype(loops.template argument<Axis>(nullptr))...>{
        function};
  }
}

// The calls of reduce_loops are unqualified, so that teams.h can add its own.
template <class Space, class Loops, class Function, class Reducer>
void reduce_into(const std::string& label, const Space& space, const Loops& loops,
                 const Function& function, const Reducer& reducer) {
  reduce_loops(label, space, loops, function, reducer);
}
template <class Space, class Loops, class Function, class Positions, class... Reducer>
void reduce_into(const std::string& label, const Space& space, const Loops& loops,
                 const Function& function, const Members<Positions, Reducer...>& reducers) {
  Several<typename Reducer::value_type...> totals{};
  const JointReducer<Positions, Reducer...> joint{{&totals}, reducers};
  reduce_loops(label, space, loops,
               unpacking<std::integer_sequence<bool, is_carried<Reducer>...>>(
                   loops, function, Axes<Loops::Counters::rank()>{}),
               joint);
  joint.handOut(space);
}
template <class Space, class Loops, class Function, class Sum>
void reduce_into(const std::string& label, const Space& space, const Loops& loops,
                 const Function& function, const Carried<Sum>& reducer) {
  reduce_into(label, space, loops, function, Several<Carried<Sum>>{{reducer}});
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// As `parallel_reduce` without a stream, on the Kokkos execution space instance `space`. The
/// result is written by the time that `space` is fenced.
template <class Range, class Function, class Result, detail::ExecutionSpace Space>
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     Result&& result, const Space& space) {
  detail::require_kokkos("parallel_reduce");
  if constexpr (detail::is_own_range<Range>()) {
    const auto reducer = detail::to_reducer(std::forward<Result>(result));
    detail::reduce_into(label, space, detail::loops_to_reduce<Function>(range, reducer), function,
                        reducer);
  }
}

/// Calls `function(index..., accumulator)` for each index of `range`, combines the accumulators
/// into `result`, and waits. `result` is a Kokkos reducer, or a number or an Item that is
/// overwritten with the sum. Sums of floats are carried in double, and NaN wins in minima and
/// maxima. Over `lanes` and `teams`, the accumulator may be a Pack, or an Item of them, whose spare
/// lanes never reach the result.
/// @needs As for `parallel_for`. On a GPU, the size of the reduced value is a multiple of 4 bytes,
/// or less than 4.
/// @throws std::runtime_error if a GPU fails to launch the kernel. On a CPU, what `function` throws
/// reaches the caller.
/// @use{parallel_reduce}
template <class Range, class Function, class Result>
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     Result&& result) {
  detail::require_kokkos("parallel_reduce");
  const detail::CaptureFor<Function> capture(detail::no_stream);
  aether::parallel_reduce(label, range, function, std::forward<Result>(result),
                          DeviceExecutionSpace());
  StreamRef().finish();
}

/// As `parallel_reduce` without a stream, but enqueues on `stream`. The result is written by the
/// time that `stream` is synced. On a GPU, a result in host memory, or a sum of floats,
/// [still blocks](execution.md#when-a-call-waits).
/// @needs The result lives until then; unchecked.
template <class Range, class Function, class Result>
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     Result&& result, const StreamRef& stream) {
  detail::require_kokkos("parallel_reduce");
  if constexpr (detail::is_own_range<Range>()) {
    const detail::CaptureFor<Function> capture(stream);
    const auto reducer = detail::to_reducer(std::forward<Result>(result));
    stream.submit([label, loops = detail::loops_to_reduce<Function>(range, reducer), function,
                   reducer](const DeviceExecutionSpace& space) {
      detail::reduce_into(label, space, loops, function, reducer);
    });
  }
  stream.finish();
}

/// Reduces into several results in one pass, with an accumulator for each. A stream may follow
/// them.
/// @needs Either all accumulators are in Packs, or none is.
/// @use{parallel_reduce_several}
template <class Range, class Function, class First, class Second, class... Rest>
  requires(!detail::StreamLike<Second>)
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     First&& first, Second&& second, Rest&&... rest) {
  detail::with_stream_first(
      [&]<class... Result>(const auto& stream, Result&&... results) {
        const detail::Several<decltype(detail::to_reducer(std::declval<Result>()))...> reducers{
            {detail::to_reducer(std::forward<Result>(results))}...};
        aether::parallel_reduce(label, range, function, reducers, stream);
      },
      std::forward<First>(first), std::forward<Second>(second), std::forward<Rest>(rest)...);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
