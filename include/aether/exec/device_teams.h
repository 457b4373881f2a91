#pragma once

// Teams as a GPU's kernel.

#include <aether/exec/parallel_reduce.h>
#include <aether/exec/team.h>
#include <aether/memory/buffer.h>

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

  /// With `few_teams`, there are only as many as run at once, and each takes samples in turn.
  Policy policy(const std::string& label, const DeviceExecutionSpace& space,
                bool few_teams = false) const {
    require_team_fits(label, needs, shape, Policy::scratch_size_max(0),
                      Policy::scratch_size_max(1));
    // Kokkos may allocate its second level for every team, and not only for those that run.
    const index_t most = level == 0 && !few_teams ? std::numeric_limits<int>::max() / largest_team
                                                  : space.concurrency() / shape.threads() + 1;
    const index_t teams = std::min(most, (end - begin + samples - 1) / samples);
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
    for (index_t first = begin + index_t{member.league_rank()} * samples; first < end;
         first += step) {
      const bool spare = first + slot >= end;
      const unsigned seen = spare ? static_cast<unsigned>(end - 1 - first) : slot;
      const SharedCrew<DeviceLink> crew{
          {&member},
          static_cast<int>(worker),
          workers,
          spare,
          shared + seen * (workers_first ? workers : 1) * exchange_bytes,
          (workers_first ? 1 : samples) * exchange_bytes};
      auto team = makeTeam(first + seen, crew, tiles, seen, Axes<Tiles::count>{});
      task(team, total...);
      // The next samples use the same scratch.
      member.team_barrier();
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

/// Kokkos for CUDA cannot tell the value's type from a call operator that is a template.
template <class Range, class Task>
struct ReducingDeviceTeams : DeviceTeams<Range, Task> {
  using value_type = typename Task::Value;
};

/// A reduction in two kernels: each thread of the teams fills a slot, and a flat range joins those.
template <class Teams>
struct FillSlots {
  Teams teams;
  typename Teams::value_type* slots;

  AETHER_INLINE void operator()(const DeviceLink::Member& member) const {
    auto total = identity_of(teams.task.reducer);
    teams(member, total);
    slots[member.league_rank() * member.team_size() + member.team_rank()] = total;
  }
};
template <class Reducer>
struct JoinSlots {
  using Value = typename Reducer::value_type;
  Reducer reducer;
  const Value* slots;

  AETHER_INLINE void operator()(index_t slot, Value& total) const {
    reducer.join(total, slots[slot]);
  }
};

template <class Teams, class Reducer>
void reduce_on_device(const std::string& label, const DeviceExecutionSpace& space,
                      const Teams& teams, const Reducer& reducer) {
  using Value = typename Reducer::value_type;
#ifdef KOKKOS_ENABLE_SYCL
  // Kokkos 4.6's own reduction of teams gives garbage on a CPU device, and throws if it is the
  // first reduction of its instance.
  const auto policy = teams.policy(label, space, true);
  const index_t count = index_t{policy.league_size()} * policy.team_size();
  const BufferPtr buffer =
      allocate_bytes("parallel_reduce", Device::current(), count * sizeof(Value), label);
  auto* const slots = reinterpret_cast<Value*>(buffer->data());
  device_for(label, policy, FillSlots<Teams>{teams, slots});
  device_reduce<Value>(label, FlatPolicy<DeviceExecutionSpace>(space, 0, count),
                       JoinSlots<Reducer>{reducer, slots}, reducer);
  space.fence(label);
#else
  device_reduce<Value>(label, teams.policy(label, space), teams, reducer);
#endif
}

}  // namespace aether::detail
