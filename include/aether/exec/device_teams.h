#pragma once

// Teams as a GPU's kernel.

#include <aether/exec/parallel_reduce.h>
#include <aether/exec/team.h>

namespace aether::detail {

/// The kernel for a GPU.
template <class Range, class Task>
struct DeviceTeams {
  using TeamType = typename Range::team_type;
  using Tiles = TilesOf<TeamType>;
  static constexpr TeamNeeds needs = Range::template needs<Task::reduced_bytes>;
  static constexpr TeamShape shape = plan_team(needs, team_limits);
  using Policy = TilePolicy<DeviceExecutionSpace, shape.threads()>;

  // Device code can use only those constants that are numbers.
  static constexpr unsigned samples = shape.samples;
  static constexpr unsigned workers = shape.workers;
  static constexpr bool workers_first = shape.workersFirst;
  static constexpr int level = shape.level;
  template <std::size_t Number>
  static constexpr unsigned offset = shape.bytesOf(needs.tiles.first(Number));
  template <std::size_t Number>
  static constexpr unsigned pitch = shape.pitch(Tiles::sizes[Number]);

  Task task;
  index_t begin;
  index_t end;

  /// With about `threads` threads or fewer, whose teams take samples in turn.
  Policy policy(const std::string& label, const DeviceExecutionSpace& space,
                index_t threads = std::numeric_limits<int>::max() - largest_team) const {
    require_team_fits(label, needs, shape, Policy::scratch_size_max(0),
                      Policy::scratch_size_max(1));
    // Kokkos may allocate its second level for every team, and not only for those that run.
    if (level > 0) threads = std::min<index_t>(threads, space.concurrency());
    const index_t teams =
        std::min(threads / shape.threads() + 1, (end - begin + samples - 1) / samples);
    Policy result(space, static_cast<int>(teams), shape.threads());
    for (const int at_level : {0, 1}) {
      result.set_scratch_size(at_level, Kokkos::PerTeam(shape.scratchBytes(needs, at_level)));
    }
    return result;
  }

  template <class... Total>
  AETHER_INLINE void operator()(const DeviceLink::Member& member, Total&... total) const {
    const auto thread = static_cast<unsigned>(member.team_rank());
    const unsigned slot = (workers_first ? thread / workers : thread) % samples;
    const unsigned worker = (workers_first ? thread : thread / samples) % workers;
    // Asking for nothing gives the start, and cannot fail.
    auto* const shared = static_cast<std::byte*>(member.team_scratch(0).get_shmem(0));
    auto* const tiles = level == 0 ? shared + samples * workers * exchange_bytes
                                   : static_cast<std::byte*>(member.team_scratch(1).get_shmem(0));
    const index_t step = index_t{member.league_size()} * samples;
    for (index_t first = begin + index_t{member.league_rank()} * samples;; first += step) {
      const auto last = static_cast<unsigned>(Kokkos::min<index_t>(end - first, samples)) - 1;
      const bool spare = slot > last;
      const unsigned seen = spare ? last : slot;
      const SharedCrew<DeviceLink> crew{
          {&member},
          static_cast<int>(worker),
          workers,
          spare,
          shared + seen * (workers_first ? workers : 1) * exchange_bytes,
          (workers_first ? 1 : samples) * exchange_bytes};
      auto team = makeTeam(first + seen, crew, tiles, seen, Axes<Tiles::count>{});
      task(team, total...);
      // The next samples use the same scratch. In a reduction, so may Kokkos's next team.
      const bool done = first + step >= end;
      if (!done || sizeof...(Total) > 0) member.team_barrier();
      if (done) return;
    }
  }

  template <std::size_t... Number>
  AETHER_INLINE static TeamType makeTeam(index_t sample, const SharedCrew<DeviceLink>& crew,
                                         [[maybe_unused]] std::byte* tiles,
                                         [[maybe_unused]] unsigned slot,
                                         std::index_sequence<Number...>) {
    std::byte* const own[] = {tiles + (offset<Number> + slot * pitch<Number>)..., nullptr};
    return TeamAccess::make<TeamType>(typename Range::Group(sample), crew, own);
  }
};

template <class Teams, class Value>
struct FillTeamSlots {
  Teams teams;
  Slot<Value>* slots;

  AETHER_INLINE void operator()(const DeviceLink::Member& member) const {
    auto total = identity_of(teams.task.reducer);
    teams(member, total);
    slots[member.league_rank() * member.team_size() + member.team_rank()].value = total;
  }
};

// On SYCL, Kokkos 4.6's own reduction of teams gives garbage on a CPU device, and throws if it is
// the first reduction of its instance.
#ifdef KOKKOS_ENABLE_SYCL
inline constexpr bool kokkos_reduces_teams = false;
#else
inline constexpr bool kokkos_reduces_teams = true;
#endif

template <class Teams, class Reducer>
void reduce_teams(const std::string& label, const DeviceExecutionSpace& space, const Teams& teams,
                  const Reducer& reducer) {
  using Value = typename Reducer::value_type;
  if constexpr (kokkos_reduces_teams && !needs_slots<Value>) {
    reduce_through_kokkos(label, teams.policy(label, space), teams, reducer);
  } else {
    const auto policy = teams.policy(
        label, space, std::min(index_t{space.concurrency()}, DeviceSlots<Value>::most(1)));
    reduce_through_slots(label, space, index_t{policy.league_size()} * policy.team_size(), reducer,
                         [&](Slot<Value>* slots) {
                           device_for(label, policy, FillTeamSlots<Teams, Value>{teams, slots});
                         });
  }
}

}  // namespace aether::detail
