#pragma once

#include <aether/exec/parallel_for.h>

namespace aether {
namespace detail {

template <class Result>
auto to_reducer(Result&& result) {
  using Plain = std::remove_cvref_t<Result>;
  if constexpr (Kokkos::is_reducer<Plain>::value) {
    return Plain(result);
  } else {
    static_assert(std::is_same_v<Result, Plain&>,
                  "aether::parallel_reduce: pass a Kokkos reducer, or a variable for the sum");
    return Kokkos::Sum<Plain, HostSpace>(result);
  }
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
  using Partials = Pack<Value, Loops::width>;
  using Group = typename Loops::Group;

  Function function;
  Reducer reducer;

  AETHER_INLINE Partials start() const {
    Value identity;
    reducer.init(identity);
    return identity;
  }

  AETHER_INLINE void finish(const Partials& partials, int count, Value& total) const {
    for (int lane = 0; lane < count; ++lane) reducer.join(total, partials[lane]);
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

/// Accumulates in local variables, which can stay in registers.
template <class Nest, class Function, class Value>
[[gnu::flatten]] void reduce_chunk(const Nest& nest, int chunk, const Function& function,
                                   Value& total) {
  Value local = total;
  if constexpr (requires { typename Function::Partials; }) {
    auto partials = function.start();
    nest.run(chunk, function, partials, local);
    function.finish(partials, partials.width, local);
  } else {
    nest.run(chunk, function, local);
  }
  total = local;
}

/// Kokkos lets a reducer leave out `init`.
template <class Reducer>
AETHER_INLINE typename Reducer::value_type identity_of([[maybe_unused]] const Reducer& reducer) {
  typename Reducer::value_type value{};
  if constexpr (requires { reducer.init(value); }) reducer.init(value);
  return value;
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
  if constexpr (requires { reducer.final(total); }) reducer.final(total);
  *reducer.view().data() = total;
}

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
    const FlatNest nest(loops, function);
    device_reduce<Value>(label, nest.policy(space), nest, reducer);
  }
}

}  // namespace detail

/// Like parallel_for, with an accumulator as the function's last argument. `result` is a Kokkos
/// reducer, or a variable that receives the sum. Over `lanes` and `teams`, the accumulator may be a
/// Pack.
template <class Range, class Function, class Result, detail::ExecutionSpace Space>
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     Result&& result, const Space& space) {
  detail::require_kokkos("parallel_reduce");
  reduce_loops(label, space, detail::to_loops("parallel_reduce", range), function,
               detail::to_reducer(std::forward<Result>(result)));
}

template <class Range, class Function, class Result>
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     Result&& result) {
  detail::require_kokkos("parallel_reduce");
  aether::parallel_reduce(label, range, function, std::forward<Result>(result),
                          DeviceExecutionSpace());
  StreamRef().finish();
}

/// The result is written by the time that `stream` is synced, and must live until then.
template <class Range, class Function, class Result>
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     Result&& result, const StreamRef& stream) {
  detail::require_kokkos("parallel_reduce");
  stream.submit([label, loops = detail::to_loops("parallel_reduce", range), function,
                 reducer = detail::to_reducer(std::forward<Result>(result))](
                    const DeviceExecutionSpace& space) {
    reduce_loops(label, space, loops, function, reducer);
  });
  stream.finish();
}

/// For what only converts to a Stream.
template <class Range, class Function, class Result, detail::ConvertsToStream Holder>
void parallel_reduce(const std::string& label, const Range& range, const Function& function,
                     Result&& result, const Holder& stream) {
  aether::parallel_reduce(label, range, function, std::forward<Result>(result),
                          StreamRef(static_cast<const Stream&>(stream)));
}

}  // namespace aether
