#pragma once

#include <aether/exec/crew.h>
#include <aether/exec/index_box.h>
#include <aether/exec/team_checker.h>
#include <aether/simd/summation.h>

// Checked and plain teams have different symbols, so that files of both kinds link together.
#if defined(AETHER_CHECK_TEAMS) && !defined(AETHER_DETAIL_HAS_GPU)
#define AETHER_DETAIL_TEAMS AETHER_DETAIL_SPELL(checked_teams, AETHER_DETAIL_VECTOR_BYTES)
#else
#define AETHER_DETAIL_TEAMS AETHER_DETAIL_SPELL(plain_teams, AETHER_DETAIL_VECTOR_BYTES)
#endif

namespace aether {
namespace detail {
inline namespace AETHER_DETAIL_TEAMS {

#if defined(AETHER_DETAIL_HAS_GPU)
using Crew = SharedCrew<DeviceLink>;
#elif defined(AETHER_CHECK_TEAMS)
using Crew = SharedCrew<CheckedLink>;
#else
using Crew = SoloCrew;
#endif

}  // namespace AETHER_DETAIL_TEAMS

/// The Pack that holds what a function returns, which may be a number or a view's element.
template <int Width, Arithmetic Number>
Pack<Number, Width> as_pack(const Number&);
template <int Width, class Number>
Pack<Number, Width> as_pack(const Pack<Number, Width>&);

template <int Width, class Function, std::size_t... Axis>
auto pack_from(const Function& function, std::index_sequence<Axis...>)
    -> decltype(detail::as_pack<Width>(function(int{Axis}...)));

template <class Extents>
AETHER_INLINE constexpr bool may_be_long() {
  return Extents::rank_dynamic() > 0 || size_of(Extents{}) > longest_plain_sum;
}

/// What forEach runs over, as an IndexBox.
template <class Index, std::size_t... Extent>
AETHER_INLINE auto to_box(const Kokkos::extents<Index, Extent...>& shape) {
  return IndexBox<extents<Extent...>>{extents<Extent...>(shape), {}};
}
template <class Extents>
AETHER_INLINE IndexBox<Extents> to_box(const IndexBox<Extents>& box) {
  return box;
}
template <AxisRange Argument>
AETHER_INLINE auto to_box(Argument axis) {
  return aether::indices(axis);
}

struct TeamAccess;

}  // namespace detail

inline namespace AETHER_DETAIL_TEAMS {

/// One of the workers of some samples, as a kernel over `teams<T, Tile...>` receives it. Code
/// outside `forEach` runs on every worker, so it only reads, and all workers must make the same
/// calls. Only [checked teams](teams.md#find-a-race-on-a-cpu) detect a breach of
/// [these rules](teams.md#rules).
/// @needs Each `Tile` is an Item of numbers.
/// @use{teams}
template <class T, class... Tile>
class Team {
  static_assert((detail::is_item<Tile> && ...), "aether::Team: each tile is an Item of numbers");

 public:
  /// The number of lanes in `lanes()`, and in each Pack of scratch.
  static constexpr int width = Lanes<T>::width;

  /// The samples that this worker works on, as in a `lanes` kernel.
  AETHER_INLINE Lanes<T> lanes() const { return detail::LanesAccess::readingOnce(lanes_); }

  /// Shares the calls `function(index...)` among the workers, and ends with a barrier. `range` is a
  /// count, a `range`, `extents` or `indices(range...)`. The indices are `int`, and the first runs
  /// fastest.
  /// @needs The calls are independent, and hold no `forEach` or other barrier; unchecked.
  /// @use{scratch}
  template <class Range, class Function>
  AETHER_DETAIL_FLATTEN void forEach(Range range, const Function& function) const {
    crew_.share<false>(detail::to_box(range), function);
    barrier();
  }

  /// As `forEach`, but repeats the code of `function`: on a CPU for up to 128 indices of the
  /// fastest axes, and on a GPU for several. That speeds up a short function that waits for memory,
  /// and slows down a long one.
  /// @needs The extents of `range` are static.
  /// @use{Team::prefetch}
  template <class Range, class Function>
  AETHER_DETAIL_FLATTEN void forEachUnrolled(Range range, const Function& function) const {
    auto box = detail::to_box(range);
    static_assert(decltype(box.shape)::rank_dynamic() == 0,
                  "aether::Team::forEachUnrolled: give static extents");
    crew_.share<true>(box, function);
    barrier();
  }

  /// Calls `function()` on one of each sample's workers, and ends with a barrier.
  /// @use{Team::sum}
  template <class Function>
  AETHER_DETAIL_FLATTEN void once(const Function& function) const {
    forEach(extents<>{}, function);
  }

  /// On a CPU, fetches the next team's samples of `view` into the cache while this team computes.
  /// It fetches `Lines` cache lines at each index of the `forEach` calls that follow, and takes the
  /// place of an earlier call. It acts on `layout_blocked` and `layout_left`; only the speed
  /// depends on it.
  /// @use{Team::prefetch}
  template <int Lines = 2, detail::AnyView Source>
  AETHER_INLINE void prefetch([[maybe_unused]] const Source& view) const {
    if constexpr (detail::SlowFetch::suits<typename Source::layout_type> &&
                  std::is_same_v<detail::Crew, detail::SoloCrew>) {
      fetch(crew_, detail::SlowFetch::after(view, lanes_.first(), width, Lines));
    }
  }

  /// Waits for all workers. Call it between reading scratch outside `forEach` and overwriting it.
  /// @use{Team::barrier}
  AETHER_INLINE void barrier() const { crew_.barrier(); }

  /// The sum of `function(index...)` over `range` for each sample, as a Pack on every worker. It
  /// shares the calls as `forEach` does, and ends with a barrier. Integers add up in 64 bits. The
  /// order of the terms depends on the number of workers.
  /// @return A Pack.
  /// @needs `function` returns a number, a Pack of the team's width, or a view's element at
  /// `lanes()`.
  /// @use{Team::sum}
  template <class Range, class Function>
  AETHER_DETAIL_FLATTEN auto sum(Range range, const Function& function) const {
    return reduce<detail::Fold::sum>(detail::to_box(range), function);
  }
  /// As `sum`, for the minimum. An empty range gives infinity, or the largest integer of the type.
  /// @return A Pack.
  /// @use{Team::min}
  template <class Range, class Function>
  AETHER_DETAIL_FLATTEN auto min(Range range, const Function& function) const {
    return reduce<detail::Fold::min>(detail::to_box(range), function);
  }
  /// As `sum`, for the maximum. An empty range gives minus infinity, or the lowest integer of the
  /// type.
  /// @return A Pack.
  /// @use{Team::min}
  template <class Range, class Function>
  AETHER_DETAIL_FLATTEN auto max(Range range, const Function& function) const {
    return reduce<detail::Fold::max>(detail::to_box(range), function);
  }

  /// Whether `condition`, a Mask or a bool, holds for any of the team's samples. Unlike
  /// `aether::any`, it is the same on all threads, so it may decide whether a `forEach` runs.
  /// @use{Team::any}
  template <class Condition>
  AETHER_INLINE bool any(const Condition& condition) const {
    return crew_.any(aether::any(condition));
  }

 private:
  friend struct detail::TeamAccess;

  AETHER_INLINE Team(const Lanes<T>& samples, const detail::Crew& crew)
      : lanes_(samples), crew_(crew) {}

  AETHER_INLINE static void fetch(const auto& crew, const detail::SlowFetch& memory) {
    crew.ahead = memory;
  }

  template <detail::Fold How, class Extents, class Function>
  AETHER_DETAIL_FLATTEN auto reduce(const detail::IndexBox<Extents>& box,
                                    const Function& function) const {
    using Term = decltype(detail::pack_from<width>(function, detail::Axes<Extents::rank()>{}));
    using Lane = typename Term::value_type;
    constexpr bool sums = How == detail::Fold::sum;
    using Value = Pack<std::conditional_t<sums, detail::SumOf<Lane>, Lane>, width>;
    if constexpr (sums && std::is_floating_point_v<Lane> && detail::may_be_long<Extents>()) {
      detail::LongSum<Value> own;
      crew_.share<false>(box, [&](auto... index) { own.add(Value(function(index...))); });
      return crew_.combine<How>(own.value());
    } else {
      using Reducer = detail::Folding<How>;
      auto own = detail::identity_of<Reducer, Value>();
      crew_.share<false>(
          box, [&](auto... index) { Reducer::join(own, Value(Term(function(index...)))); });
      return crew_.combine<How>(own);
    }
  }

  Lanes<T> lanes_;
  detail::Crew crew_;
  std::byte* tiles_[sizeof...(Tile) + 1] = {};
};

}  // namespace AETHER_DETAIL_TEAMS

namespace detail {

template <class Tile, int Width>
using TileElement = PackOrMask<typename Tile::value_type, Width>;

/// The sizes of a Team's tiles.
template <class TeamType>
struct TilesOf;
template <class T, class... Tile>
struct TilesOf<Team<T, Tile...>> {
  static constexpr std::size_t count = sizeof...(Tile);
  static constexpr std::array<TileSize, sizeof...(Tile)> sizes{
      TileSize{sizeof(TileElement<Tile, Lanes<T>::width>), Tile::size()}...};
  template <std::size_t Number>
  static constexpr std::size_t bytes = sizes[Number].elementBytes * sizes[Number].count;
  /// Threads have stacks of a few megabytes.
  static constexpr bool fit_on_stack = packed_bytes(sizes) <= std::size_t{1} << 19;
};

struct TeamAccess {
  template <class TeamType, class Samples, class AnyCrew>
  AETHER_INLINE static TeamType make(const Samples& samples, const AnyCrew& crew,
                                     [[maybe_unused]] std::byte* const* tiles) {
    TeamType team(samples, crew);
    AETHER_UNROLL
    for (std::size_t k = 0; k != TilesOf<TeamType>::count; ++k) team.tiles_[k] = tiles[k];
    return team;
  }
  template <class TeamType>
  AETHER_INLINE static auto& crew(TeamType& team) {
    return team.crew_;
  }
  template <class TeamType>
  AETHER_INLINE static std::byte* tile(const TeamType& team, std::size_t number) {
    return team.tiles_[number];
  }
};

}  // namespace detail

/// Tile `Number` of the team's samples, as an `ItemRef` to Packs that the workers share. It starts
/// uninitialised.
/// @return An ItemRef.
/// @needs The Team has more than `Number` tiles.
/// @use{scratch}
template <std::size_t Number, class T, class... Tile>
AETHER_INLINE auto scratch(const Team<T, Tile...>& team) {
  static_assert(Number < sizeof...(Tile), "aether::scratch: the Team has fewer tiles");
  using Chosen = std::tuple_element_t<Number, std::tuple<Tile...>>;
  using Element = detail::TileElement<Chosen, Lanes<T>::width>;
  using Elements = View<Element, typename Chosen::extents_type, layout_left, HostSpace,
                        detail::Crew::Accessor<Element>>;
  return ItemRef<Elements>(
      Elements(reinterpret_cast<Element*>(detail::TeamAccess::tile(team, Number)), {}));
}

}  // namespace aether
