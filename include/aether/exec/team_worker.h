#pragma once

// What one of several workers does for its team, on a GPU or in a checked build.

#include <aether/exec/parallel_reduce.h>
#include <aether/exec/team.h>

namespace aether::detail {

/// Calls a team's function on one of several workers, with an accumulator of either kind.
template <class TeamType, class Function>
struct WorkerCall {
  TeamType& team;
  const Function& function;

  template <class Samples, class Accumulator>
    requires std::is_invocable_v<const Function&, TeamType&, Accumulator&>
  AETHER_INLINE void operator()(const Samples&, Accumulator& accumulator) const {
    auto& crew = TeamAccess::crew(team);
    Accumulator saved = accumulator;
    const SharedAccumulator shared{&accumulator, &saved, sizeof(saved),
                                   crew.worker == 0 && !crew.spare};
    crew.accumulator = shared;
    function(team, accumulator);
    shared.restore();
  }
};

/// What one worker does for parallel_for.
template <class Function>
struct WorkerFor {
  static constexpr std::size_t reduced_bytes = 0;
  Function function;

  template <class TeamType>
  AETHER_INLINE void operator()(TeamType& team) const {
    function(team);
  }
};

/// What one worker does for parallel_reduce.
template <class Loops, class Function, class Reducer>
struct WorkerReduce {
  using Value = typename Reducer::value_type;
  static constexpr std::size_t reduced_bytes = needs_slots<Value> ? 0 : sizeof(Value);
  Function function;
  Reducer reducer;

  template <class TeamType>
  AETHER_INLINE void operator()(TeamType& team, Value& total) const {
    using Call = WorkerCall<TeamType, std::remove_cvref_t<Function>>;
    if constexpr (std::is_invocable_v<const Function&, TeamType&, Value&>) {
      Call{team, function}(team.lanes(), total);
    } else {
      LaneReduction<Loops, Call, Reducer>{{team, function}, reducer}(team.lanes(), total);
    }
  }
};

}  // namespace aether::detail
