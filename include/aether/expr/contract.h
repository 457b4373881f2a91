#pragma once

// A small matrix applied along one axis of a sample, as sum factorisation needs.

#include <aether/exec/team.h>
#include <aether/expr/apply.h>

namespace aether {
namespace detail {

template <std::size_t Along>
struct Contract : PerSample {
  static constexpr const char* needs = "the matrix must have a column for each index of the axis";

  template <class Matrix, class X>
  AETHER_INLINE static constexpr auto shape(const Matrix& matrix, const X& x) {
    static_assert(Matrix::rank() == 2, "aether::contract: the first operand must be a matrix");
    static_assert(Along < X::rank(), "aether::contract: the sample has no such axis");
    static_assert(can_equal(Matrix::static_extent(1), X::static_extent(Along)),
                  "aether::contract: the matrix must have a column for each index of the axis");
    return withRows(matrix, x, Axes<X::rank()>{});
  }

  template <class Matrix, class X>
  static bool fits(const Matrix& matrix, const X& x) {
    return matrix.extent(1) == x.extent(Along);
  }

  template <class Matrix, class X>
  AETHER_INLINE auto operator()(const Matrix& matrix, const X& x) const {
    using Result = decltype(shape(extents_of(matrix), extents_of(x)));
    // Only a result that is computed later needs its own copy of a sample, which may be large.
    using Held = std::conditional_t<Result::rank_dynamic() == 0, const X&, X>;
    return make_sample(shape(extents_of(matrix), extents_of(x)),
                       Entry<Matrix, Held, Axes<Result::rank()>>{matrix, x});
  }

 private:
  template <class Matrix, class X, std::size_t... Axis>
  AETHER_INLINE static constexpr auto withRows(const Matrix& matrix, const X& x,
                                               std::index_sequence<Axis...>) {
    return extents<(Axis == Along ? Matrix::static_extent(0) : X::static_extent(Axis))...>(
        (Axis == Along ? matrix.extent(0) : x.extent(Axis))...);
  }

  template <class Matrix, class X, class AllAxes>
  struct Entry;
  template <class Matrix, class X, std::size_t... Axis>
  struct Entry<Matrix, X, std::index_sequence<Axis...>> {
    Matrix matrix;
    X x;

    AETHER_INLINE auto operator()(IndexFor<Axis>... index) const {
      const index_t row = ((Axis == Along ? index : 0) + ...);
      return sum_of_terms<ExtentsOf<Matrix>::static_extent(1), ExtentsOf<X>::static_extent(Along)>(
          x.extents().extent(Along), [&](index_t m) {
            return product_of(component_of(matrix, row, m),
                              component_of(x, (Axis == Along ? m : index)...));
          });
    }
  };
};

/// The line of a sample along one axis, through the indices `at`.
template <std::size_t Along, class X, class AllAxes = Axes<ExtentsOf<X>::rank()>>
struct LineOf;
template <std::size_t Along, class X, std::size_t... Axis>
struct LineOf<Along, X, std::index_sequence<Axis...>> {
  using Lines = extents<(Axis == Along ? 1 : ExtentsOf<X>::static_extent(Axis))...>;
  using Length = extents<ExtentsOf<X>::static_extent(Along)>;

  const X& x;
  int at[sizeof...(Axis)];

  AETHER_INLINE decltype(auto) operator()(index_t m) const {
    return x((Axis == Along ? m : at[Axis])...);
  }
};

}  // namespace detail

/// An Expression of `matrix` times every line of each sample of `x` along `Axis`. For Axis 1,
/// `y(i, j, k)` is the sum over m of `matrix(j, m) * x(i, m, k)`. Either operand may be an Item,
/// which serves every sample.
/// @return An Expression.
/// @needs The samples of `x` have that axis, and the matrix has a column for each of its indices.
/// The operands that are not Items have equally many samples.
/// @use{contract}
template <std::size_t Axis, class Matrix, class X>
  requires detail::BatchOperands<Matrix, X>
auto contract(const Matrix& matrix, const X& x) {
  return detail::apply_lazily("contract", detail::Contract<Axis>{}, matrix, x);
}

/// `matrix` times every line of one sample along `Axis`, computed at once as an Item.
/// @return An Item.
/// @needs Static extents. `x` has that axis, and the matrix has a column for each of its indices.
/// @use{contract}
template <std::size_t Axis, detail::Sample Matrix, detail::Sample X>
AETHER_INLINE auto contract(const Matrix& matrix, const X& x) {
  static_assert(
      detail::ExtentsOf<Matrix>::rank_dynamic() + detail::ExtentsOf<X>::rank_dynamic() == 0,
      "aether::contract: in a kernel the samples need static extents");
  return detail::Contract<Axis>{}(detail::adapt<void>(matrix), detail::adapt<void>(x));
}

/// `to = contract<Axis>(matrix, from)`, with the lines shared among a [team's](teams.md) workers as
/// by `forEach`. It ends with a barrier.
/// @needs `from` and `to` are scratch or `view[e]`, with static extents, and `to` has those of the
/// result. Unchecked: they are the same or do not overlap, and all workers make the call, outside
/// `forEach`.
/// @use{contract_in_team}
template <std::size_t Axis, class T, class... Tile, detail::Sample Matrix, detail::Sample From,
          detail::Sample To>
AETHER_DETAIL_FLATTEN void contract(const Team<T, Tile...>& team, const Matrix& matrix,
                                    const From& from, const To& to) {
  using In = detail::LineOf<Axis, From>;
  using Out = detail::LineOf<Axis, To>;
  using Result = decltype(detail::Contract<Axis>::shape(matrix.extents(), from.extents()));
  static_assert(!detail::is_item<To>,
                "aether::contract: an Item belongs to one worker; give scratch as the destination");
  static_assert(Result::rank_dynamic() + In::Length::rank_dynamic() == 0 &&
                    std::same_as<Result, detail::ExtentsOf<To>>,
                "aether::contract: the destination must have the static extents of the result");
  team.forEach(typename In::Lines{}, [&](auto... index) {
    In in{from, {index...}};
    Out out{to, {index...}};
    auto line =
        detail::make_sample(typename In::Length{}, [&](index_t m) { return detail::plain(in(m)); });
    detail::copy_components<1>(typename Out::Length{}, aether::contract<0>(matrix, line), out);
  });
}

}  // namespace aether
