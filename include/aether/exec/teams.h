#pragma once

// The range `teams`, and its three ways to run: as plain loops, checked, and on a GPU.

#include <aether/exec/device_teams.h>
#include <aether/exec/team_worker.h>

#include <memory>

namespace aether {
namespace detail {

template <int Count>
struct TeamWorkers {
  static_assert(Count > 0, "aether::team_workers: a sample needs at least one worker");
};

template <class Hint>
inline constexpr int workers_in = 0;
template <int Count>
inline constexpr int workers_in<TeamWorkers<Count>> = Count;

template <class Hint>
concept TeamHint = Layout<Hint> || (workers_in<Hint> > 0);

template <class T, class TeamType, bool SamplesAreContiguous, int Workers, class GroupLoops>
struct TeamRange : GroupLoops {
  using Loops = GroupLoops;
  using team_type = TeamType;

  template <std::size_t ReducedBytes>
  static constexpr TeamNeeds needs{TilesOf<TeamType>::sizes, sizeof(T), SamplesAreContiguous,
                                   Workers, ReducedBytes};
};

template <class Hint>
inline constexpr bool says_contiguous = false;
template <Layout Hint>
inline constexpr bool says_contiguous<Hint> = order_of<Hint> == AxisOrder::first_fastest;

template <class T, class TeamType, class... Hint, class Loops>
auto make_teams(const Loops& loops) {
  return TeamRange<T, TeamType, (says_contiguous<Hint> || ...), std::max({0, workers_in<Hint>...}),
                   Loops>{loops};
}

/// Uninitialised room for one tile.
template <std::size_t Bytes, bool OnStack>
struct alignas(cache_line) TileRoom {
  std::byte bytes[Bytes > 0 ? Bytes : 1];
  AETHER_INLINE std::byte* data() { return bytes; }
};
template <std::size_t Bytes>
struct TileRoom<Bytes, false> {
  using Room = TileRoom<Bytes, true>;
  std::unique_ptr<Room> room = std::make_unique_for_overwrite<Room>();
  std::byte* data() { return room->data(); }
};

/// Makes a team's function into one for `lanes`, which the host runs.
template <class TeamType, class AnyCrew, class Function>
struct SoloTeams {
  Function function;

  template <class Samples, class... Accumulator>
    requires std::is_invocable_v<const Function&, TeamType&, Accumulator&...>
  AETHER_DETAIL_FLATTEN void operator()([[maybe_unused]] const Samples& samples,
                                        [[maybe_unused]] Accumulator&... accumulator) const {
    KOKKOS_IF_ON_HOST((std::byte * tiles[TilesOf<TeamType>::count + 1];
                       withTiles<0>(tiles, samples, accumulator...);))
  }

  /// Each tile is a variable of its own, so that the compiler knows that they do not overlap.
  AETHER_DETAIL_ANY_CALLABLE
  template <std::size_t Number, class Samples, class... Accumulator>
  AETHER_DETAIL_FLATTEN void withTiles(std::byte** tiles, const Samples& samples,
                                       Accumulator&... accumulator) const {
    using Tiles = TilesOf<TeamType>;
    if constexpr (Number == Tiles::count) {
      auto team = TeamAccess::make<TeamType>(samples, AnyCrew{}, tiles);
      function(team, accumulator...);
    } else {
      TileRoom<Tiles::template bytes<Number>, Tiles::fit_on_stack> room;
      tiles[Number] = room.data();
      withTiles<Number + 1>(tiles, samples, accumulator...);
    }
  }
};

/// `totals` is nothing, or a pointer to an accumulator for each worker.
template <class Range, class Task, class... Total>
void run_checked(const std::string& label, const Range& range, const Task& task, Total*... totals) {
  using TeamType = typename Range::team_type;
  constexpr std::size_t room_bytes = sizeof(Pack<std::int64_t, Range::width>);
  const std::span<const TileSize> sizes = TilesOf<TeamType>::sizes;
  run_checked_teams(
      label, range.counters.extent(0), sizes, room_bytes, [&](const CheckedTurn& turn) {
        std::byte* tiles[TilesOf<TeamType>::count + 1];
        for (std::size_t k = 0; k != sizes.size(); ++k) {
          tiles[k] = turn.scratch + packed_bytes(sizes.first(k));
        }
        const auto count = std::min<index_t>(range.remaining(&turn.team), Range::width);
        const ShortGroupScope scope({Range::width, static_cast<int>(count)});
        auto team = TeamAccess::make<TeamType>(
            typename Range::Group(range.first + turn.team * Range::width, static_cast<int>(count)),
            SharedCrew<CheckedLink>{
                {}, turn.worker, checked_workers, false, turn.exchange, room_bytes},
            tiles);
        task(team, totals[turn.worker]...);
      });
}

template <class TeamType>
using CrewOf = std::remove_cvref_t<decltype(TeamAccess::crew(std::declval<TeamType&>()))>;

template <class TeamType>
inline constexpr bool is_checked = std::is_same_v<CrewOf<TeamType>, SharedCrew<CheckedLink>>;

template <class Space, class T, class TeamType, bool Contiguous, int Workers, class Loops,
          class Function>
void run_loops(const std::string& label, const Space& space,
               const TeamRange<T, TeamType, Contiguous, Workers, Loops>& range,
               const Function& function) {
  static_assert(std::is_invocable_v<const Function&, TeamType&>,
                "aether::parallel_for: the function must take a Team of the range's types");
  if constexpr (!runs_on_host<Space>) {
    const DeviceTeams<std::remove_cvref_t<decltype(range)>, WorkerFor<Function>> kernel{
        {function}, range.first, range.first + range.samples};
    device_for(label, kernel.policy(label, space), kernel);
  } else if constexpr (is_checked<TeamType>) {
    ready_captures(function);
    run_alone(label, 1,
              [&](int) { run_checked(label, range, WorkerFor<const Function&>{function}); });
  } else {
    run_loops(label, space, Loops(range),
              SoloTeams<TeamType, CrewOf<TeamType>, Function>{function});
  }
}

template <class Space, class T, class TeamType, bool Contiguous, int Workers, class Loops,
          class Function, class Reducer>
void reduce_loops(const std::string& label, const Space& space,
                  const TeamRange<T, TeamType, Contiguous, Workers, Loops>& range,
                  const Function& function, const Reducer& reducer) {
  using Value = typename Reducer::value_type;
  using Task = WorkerReduce<Loops, Function, Reducer>;
  if constexpr (!runs_on_host<Space>) {
    const DeviceTeams<std::remove_cvref_t<decltype(range)>, Task> kernel{
        {function, reducer}, range.first, range.first + range.samples};
    reduce_teams(label, space, kernel, reducer);
  } else if constexpr (is_checked<TeamType>) {
    reduce_chunks(label, space, 1, reducer, [&](int, Value& total) {
      std::array<Value, checked_workers> totals;
      totals.fill(identity_of(reducer));
      run_checked(label, range, Task{function, reducer}, totals.data());
      for (const Value& own : totals) reducer.join(total, own);
    });
  } else {
    reduce_loops(label, space, Loops(range),
                 SoloTeams<TeamType, CrewOf<TeamType>, Function>{function}, reducer);
  }
}

}  // namespace detail

/// A hint for `teams`: on a GPU, give each sample about `Count` workers.
/// @needs `Count` is positive.
/// @use{teams}
template <int Count>
inline constexpr detail::TeamWorkers<Count> team_workers{};

inline namespace AETHER_DETAIL_TEAMS {

/// A kernel's range of the samples `part.begin` to `part.end - 1`, each with
/// [several workers](teams.md). The kernel receives a `Team<T, Tile...>`. `T` sets the width of its
/// Lanes, and each `Tile` is an Item that gives each sample that much scratch. The hints shape a
/// GPU's teams: `layout_left{}` if the data has that layout, and `team_workers<Count>`.
/// @return A range for `parallel_for` and `parallel_reduce`.
/// @needs `0 <= part.begin <= part.end`.
/// @throws std::length_error at the launch, if a GPU's team
/// [cannot hold the scratch](teams.md#tune).
/// @throws std::logic_error at the launch, if [checked teams](teams.md#find-a-race-on-a-cpu) find a
/// race.
template <class T, class... Tile, detail::TeamHint... Hint>
auto teams(Range part, Hint...) {
  detail::check_samples("teams", part);
  return detail::make_teams<T, Team<T, Tile...>, Hint...>(lanes<T>(part));
}

/// As `teams` of a `Range`, for the samples 0 to `samples - 1`.
/// @return A range for `parallel_for` and `parallel_reduce`.
/// @needs `samples` is not negative.
/// @use{teams}
template <class T, class... Tile, detail::Integer Count, detail::TeamHint... Hint>
auto teams(Count samples, Hint...) {
  return detail::make_teams<T, Team<T, Tile...>, Hint...>(
      lanes<T>(detail::make_extents<extents<dyn>>("teams", samples)));
}

}  // namespace AETHER_DETAIL_TEAMS
}  // namespace aether
