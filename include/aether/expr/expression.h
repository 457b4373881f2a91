#pragma once

#include <aether/array/array_link.h>
#include <aether/array/bound.h>
#include <aether/expr/cells.h>
#include <aether/expr/fusion.h>

namespace aether {
namespace detail {

template <std::size_t Count>
struct ArrayLinks {
  static constexpr std::size_t count = Count;
  ArrayLink links[Count];
  std::span<const ArrayLink> span() const { return links; }
  std::span<ArrayLink> span() { return links; }
  ArrayLink* data() { return links; }
};
template <>
struct ArrayLinks<0> {
  static constexpr std::size_t count = 0;
  static std::span<const ArrayLink> span() { return {}; }
  static ArrayLink* data() { return nullptr; }
};

/// What the library sees of an expression: its operations, and what keeps its Arrays alive.
template <class Tree, std::size_t Arrays>
struct Formula {
  Tree tree;
  ArrayLinks<Arrays> arrays;
};

/// Copies `links` to `out`, or takes those of a temporary, and returns the end.
ArrayLink* append_links(std::span<const ArrayLink> links, ArrayLink* out);
ArrayLink* append_links(std::span<ArrayLink> links, ArrayLink* out);

/// What an expression reads.
struct Reads {
  std::span<const Footprint> views;
  std::span<const ArrayLink> arrays;
};

/// Writes an Operand for each view and each Array to `out`, and returns the end.
Operand* list_operands(const char* function, const Reads& reads, Operand* out);

template <class Tree>
KOKKOS_FUNCTION constexpr void require_samples() {
  static_assert(
      cell_axes<Tree> == 0,
      "aether: this takes Arrays and views, not Grids; use for_each_cell, or copy a Grid's "
      "cells into a view");
}

template <std::size_t... Component, std::size_t Samples, std::size_t... Axis>
AETHER_INLINE auto with_sample_axis(const extents<Component...>& components,
                                    const extents<Samples>& samples, std::index_sequence<Axis...>) {
  return extents<Component..., Samples>(components.extent(Axis)..., samples.extent(0));
}

}  // namespace detail

/// A computation over samples that has not run yet: what an operation on Arrays, views or
/// Expressions returns. Name it with `auto`, since its template parameters are internal. It holds
/// its operands by value, and keeps its Arrays alive, so it can be stored or captured by a kernel.
/// `assign`, `eval`, `=`, the compound assignments and the reductions
/// [evaluate it](expressions.md). A copy, as in a capture, readies its Arrays as `deviceView(read)`
/// does. All of these refuse it if one of its Arrays has been resized since it was built.
/// @use{Expression}
template <class Tree, std::size_t Arrays>
class Expression : public detail::Formula<Tree, Arrays> {
  using detail::Formula<Tree, Arrays>::tree;
  using detail::Formula<Tree, Arrays>::arrays;

 public:
  /// For the operations, which are the way to get one.
  explicit Expression(const Tree& operations) : detail::Formula<Tree, Arrays>{operations, {}} {}
  Expression(const Expression&) = default;
  Expression(Expression&&) noexcept = default;
  /// Makes a named Expression stand for another. It writes no element, so a temporary refuses it.
  Expression& operator=(const Expression&) & = default;

  /// The type of one element of the result.
  using value_type = typename Tree::value_type;

  /// The shape of the result: a sample's extents, and then the number of samples.
  /// @return An `extents`.
  AETHER_INLINE auto extents() const {
    detail::require_samples<Tree>();
    return detail::with_sample_axis(tree.components(),
                                    aether::extents<Tree::static_samples>(tree.samples()),
                                    detail::Axes<Tree::components_type::rank()>{});
  }

  /// The number of samples of the result.
  AETHER_INLINE std::size_t samples() const {
    detail::require_samples<Tree>();
    return static_cast<std::size_t>(tree.samples());
  }

  /// Computes one sample inside a kernel, as a number or an Item. At Lanes it computes one for each
  /// lane, in Packs.
  /// @return A number or an Item.
  /// @needs Static component extents; `with_extents` gives them to a view.
  /// @use{Expression::sample}
  template <class Index>
  AETHER_INLINE auto operator[](const Index& sample) const {
    static_assert(Tree::components_type::rank_dynamic() == 0,
                  "aether: a whole sample needs static component extents; use with_extents");
    detail::require_samples<Tree>();
    return tree.sample(sample);
  }
};

namespace detail {

template <class Tree, std::size_t Arrays>
const Formula<Tree, Arrays>& formula_of(const Formula<Tree, Arrays>& expression) {
  return expression;
}

template <class T, class Extents, class LayoutTag, class MemorySpace, class Accessor>
auto formula_of(const View<T, Extents, LayoutTag, MemorySpace, Accessor>& view) {
  using Read = std::conditional_t<std::is_same_v<Accessor, Kokkos::default_accessor<T>>,
                                  View<const T, Extents, LayoutTag, MemorySpace>,
                                  View<T, Extents, LayoutTag, MemorySpace, Accessor>>;
  return Formula<Leaf<Read>, 0>{{view}, {}};
}

template <class ViewType>
auto formula_of(const OwningView<ViewType>& view) {
  const auto plain = formula_of(static_cast<const ViewType&>(view));
  return Formula<decltype(plain.tree), 1>{plain.tree, {{ArrayLink(owner_of(view))}}};
}

template <class T, class Extents, class LayoutTag>
auto formula_of(const BasicArray<T, Extents, LayoutTag>& array) {
  return Formula<Leaf<View<const T, Extents, LayoutTag, DeviceSpace>>, 1>{
      {ArrayAccess::deviceView(array)},
      {{ArrayLink(ArrayAccess::mirror(array), ArrayLink::Reader::kernels)}}};
}

template <class Owner>
  requires is_grid<Owner>
auto formula_of(const Owner& grid) {
  return OverCells<Owner>::formula(grid);
}

template <class Tree, std::size_t Arrays>
void require_formula(const Formula<Tree, Arrays>&);

/// What holds many samples: an Array, a view, a Grid or an Expression.
template <class T>
concept Batch = is_view<T> || is_array<T> || is_grid<T> ||
                requires(const T& operand) { detail::require_formula(operand); };

template <class Source>
using TreeOf = decltype(detail::formula_of(std::declval<const Source&>()).tree);

template <class T>
inline constexpr std::size_t cell_axes_of = 0;
template <Batch T>
  requires(!ArrayOrView<T>)
inline constexpr std::size_t cell_axes_of<T> = cell_axes<TreeOf<T>>;

/// A Grid, or an expression of Grids.
template <class T>
concept OnCells = Batch<T> && cell_axes_of<T> > 0;

/// The cells of a Grid count as one axis.
template <class Source>
inline constexpr std::size_t rank_of =
    std::remove_cvref_t<decltype(std::declval<const Source&>().extents())>::rank();
template <class Source>
  requires OnCells<std::remove_cvref_t<Source>>
inline constexpr std::size_t rank_of<Source> = TreeOf<Source>::components_type::rank() + 1;

template <class T>
Formula<Constant<T>, 0> as_constant(const T& value) {
  return {{value}, {}};
}

template <class T>
decltype(auto) as_operand(const T& operand) {
  if constexpr (Batch<T>) {
    return detail::formula_of(operand);
  } else if constexpr (requires { operand.load(); }) {
    return detail::as_constant(operand.load());
  } else {
    return detail::as_constant(operand);
  }
}

/// Each of `operands` is what as_operand returns: that of the user's const Expression, or a
/// temporary.
template <class Operation, class... Child>
auto make_node(const char* function, const Operation& operation, Child&&... operands) {
  using Result = decltype(detail::join_trees(operation, operands.tree...));
  static_assert(((decltype(operands.tree)::leaves == 0 ||
                  cell_axes<decltype(operands.tree)> == cell_axes<Result>) &&
                 ...),
                "aether: a Grid computes with numbers, Items and Grids of its own axes");
  constexpr std::size_t arrays = (decltype(operands.arrays)::count + ...);
  const char* unmet = nullptr;
  if constexpr (!Operation::elementwise) {
    if (!Operation::fits(operands.tree.components()...)) unmet = Operation::needs;
  }
  const index_t samples = std::max({operands.tree.samples()...});
  const auto needs_check = [&](const auto& tree) {
    return tree.components().rank_dynamic() > 0 ||
           (tree.samples() >= 0 && tree.samples() != samples);
  };
  if (unmet != nullptr || (needs_check(operands.tree) || ...)) {
    check_shapes(function, {shape_of_tree(operands.tree)...}, Operation::elementwise, unmet);
  }
  Expression<Result, arrays> result(detail::join_trees(operation, operands.tree...));
  [[maybe_unused]] ArrayLink* next = static_cast<Formula<Result, arrays>&>(result).arrays.data();
  if constexpr (arrays > 0) ((next = append_links(operands.arrays.span(), next)), ...);
  return result;
}

}  // namespace detail
}  // namespace aether
