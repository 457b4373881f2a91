#pragma once

// Builds a tree's nodes. A sum or a difference becomes one node with its floating products, for the
// reason that simd/product.h gives.

#include <aether/expr/tree.h>

namespace aether::detail {

template <class Operation, class... Child>
using NodeOf = Node<Operation, std::index_sequence_for<Child...>, Child...>;

/// Whether a tree is a product that can be fused into a sum of type T.
template <class Tree, class T>
inline constexpr bool is_product = false;
template <class Positions, class A, class B, class T>
inline constexpr bool is_product<Node<Multiply, Positions, A, B>, T> =
    may_fuse<T> && std::is_same_v<typename Node<Multiply, Positions, A, B>::value_type, T>;

template <std::size_t Position, class Tree>
const Tree& child(const Branch<Position, Tree>& branch) {
  return branch.tree;
}

template <class Operation, class... Child>
NodeOf<Operation, Child...> join_trees(const Operation& operation, const Child&... children) {
  return {{children}..., operation};
}

template <class Operation, class Left, class Right>
  requires(std::is_same_v<Operation, Add> || std::is_same_v<Operation, Subtract>)
auto join_trees(const Operation& operation, const Left& left, const Right& right) {
  using T = typename NodeOf<Operation, Left, Right>::value_type;
  constexpr bool subtracts = std::is_same_v<Operation, Subtract>;
  // The negative of an unsigned integer would wrap.
  constexpr bool negates = std::is_floating_point_v<typename Right::value_type> || !subtracts;
  if constexpr (is_product<Left, T> && is_product<Right, T>) {
    return join_trees(AddProducts<subtracts>{}, child<0>(left), child<1>(left), child<0>(right),
                      child<1>(right));
  } else if constexpr (is_product<Left, T> && negates) {
    return join_trees(AddProduct<true, subtracts>{}, child<0>(left), child<1>(left), right);
  } else if constexpr (is_product<Right, T>) {
    return join_trees(AddProduct<false, subtracts>{}, left, child<0>(right), child<1>(right));
  } else {
    return NodeOf<Operation, Left, Right>{{left}, {right}, operation};
  }
}

}  // namespace aether::detail
