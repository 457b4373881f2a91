#pragma once

// How a call says what its kernel touches. Each operand refers to a named argument, and holds a
// temporary one.

#include <aether/algorithm/accumulator.h>
#include <aether/exec/teams.h>

namespace aether {
namespace detail {

enum class Access { reads, writes, updates, reads_any, adds_to, stencil };

template <Access How, class Source>
struct DataOperand {
  Source source;
};

/// The axes of an operand's Grids, or 0.
template <class Operand>
inline constexpr std::size_t axes_of_operand = 0;
template <Access How, class Source>
inline constexpr std::size_t axes_of_operand<DataOperand<How, Source>> =
    cell_axes_of<std::remove_cvref_t<Source>>;

template <class Destination, class Order>
struct SumsOperand {
  Destination destination;
};

template <class Reducer>
struct TotalOperand {
  Reducer reducer;
};

struct IndexOperand {};

inline namespace AETHER_DETAIL_TEAMS {
template <int Workers, class... Tile>
struct TeamOperand {
  template <int Count>
  TeamOperand<Count, Tile...> operator()(TeamWorkers<Count>) const {
    return {};
  }
};
}  // namespace AETHER_DETAIL_TEAMS

template <class T>
inline constexpr bool is_accumulator = false;
template <class Destination, class Order>
inline constexpr bool is_accumulator<Accumulator<Destination, Order>> = true;

}  // namespace detail

/// An operand whose function reads its own sample of an Array, a view or an expression. A scalar
/// arrives as a Pack.
/// @return An operand for `for_each_sample` and its kin.
/// @use{for_each_sample}
template <class Source>
auto reads(Source&& source) {
  return detail::DataOperand<detail::Access::reads, Source>{std::forward<Source>(source)};
}

/// An operand whose function assigns every component of its own sample of an Array, a view or a
/// part of one. The old values are neither transferred nor loaded.
/// @return An operand for `for_each_sample` and its kin.
/// @needs No component is left out, or read before it is assigned. A checked build and
/// `AETHER_MIRROR=check` [test that](debugging.md).
/// @use{writes}
template <class Destination>
auto writes(Destination&& destination) {
  return detail::DataOperand<detail::Access::writes, Destination>{
      std::forward<Destination>(destination)};
}

/// An operand whose function reads and writes its own sample of an Array, a view or a part of one.
/// @return An operand for `for_each_sample` and its kin.
/// @use{for_each_sample}
template <class Destination>
auto updates(Destination&& destination) {
  return detail::DataOperand<detail::Access::updates, Destination>{
      std::forward<Destination>(destination)};
}

/// An operand whose function receives a const view of the whole of an Array, a view or a part of
/// one, with any number of samples. An expression arrives as one that `[]` computes.
/// @return An operand for `for_each_sample` and its kin.
/// @use{reads_any}
template <class Source>
auto reads_any(Source&& source) {
  return detail::DataOperand<detail::Access::reads_any, Source>{std::forward<Source>(source)};
}

/// An operand whose function adds to any samples of an Array or a view, through an
/// `AccumulatorView`. The call finishes the sums. `deterministic`, `minimum` or `maximum` may
/// follow. An `Accumulator` in place of the destination keeps its memory from call to call.
/// @return An operand for `for_each_sample` and its kin.
/// @use{adds_to}
template <class Destination, class Order = detail::AnyOrder>
auto adds_to(Destination&& destination, Order = Order()) {
  return detail::SumsOperand<Destination, Order>{std::forward<Destination>(destination)};
}

/// An operand whose function accumulates into Packs, which it takes as `auto&`. `result` is a
/// number or an Item that is overwritten with the sum, or a Kokkos reducer of one, as in
/// `parallel_reduce`.
/// @return An operand for `for_each_sample` and its kin.
/// @use{reduces}
template <class Result>
auto reduces(Result&& result) {
  auto reducer = detail::to_reducer(std::forward<Result>(result));
  return detail::TotalOperand<decltype(reducer)>{reducer};
}

/// An operand whose function receives the numbers of its samples, as a Pack of `index_t`.
/// @use{writes}
inline constexpr detail::IndexOperand sample_index{};

inline namespace AETHER_DETAIL_TEAMS {

/// An operand whose function receives a `Team` with these tiles of scratch, and then runs
/// [on several workers](teams.md) for each sample. `with_team<Tile...>(team_workers<Count>)` says
/// how many.
/// @use{with_team}
template <class... Tile>
inline constexpr detail::TeamOperand<0, Tile...> with_team{};

}  // namespace AETHER_DETAIL_TEAMS

}  // namespace aether
