#pragma once

// An expression's tree. It holds only views and values, so it can be copied to a GPU. Each node has
//   value_type, components_type, static_samples   its type and static shape
//   components(), samples()                       its run-time shape; a constant has -1 samples
//   sample(i)                                     its value at a sample, or at Lanes
//   lazy(i)                                       the same, read as its components are asked for
//   large                                         whether a static sample in it outgrows registers
//   separable                                     whether lazy(i) costs no more than one component
//   element<First>(row, k)                        the same at an element, where flat<Rank> holds
//   block                                         the width of its views' blocks, as by joint_block
//   widest_element                                in bytes, or dyn if InWord must not be used
//   leaves, collect(out)                          constructs the Footprints of its views, in order

#include <aether/core/footprint.h>
#include <aether/expr/promotion.h>
#include <aether/expr/sample_operations.h>
#include <aether/memory/device.h>

namespace aether::detail {

/// An index along a row in which every operand has stride 1.
struct Adjacent {
  index_t index;
};

/// The positions `first` to `first + count - 1` of a row with any strides, as one Pack. Its spare
/// lanes repeat the last.
template <int Width>
struct Spaced {
  static constexpr int width = Width;
  index_t first;
  int count;

  AETHER_INLINE index_t operator[](int lane) const { return first + Kokkos::min(lane, count - 1); }
};

template <class Index>
inline constexpr bool is_spaced = false;
template <int Width>
inline constexpr bool is_spaced<Spaced<Width>> = true;

/// `Count` adjacent elements that start at `first` and are aligned as a whole, so that a GPU loads
/// them as one word. A tree's value there is an Item.
template <std::size_t Count>
struct InWord {
  index_t first;

  template <class T>
  struct alignas(Count * sizeof(T)) Word {
    Item<T, Count> values;
  };

  template <class T>
  AETHER_INLINE static Item<T, Count> load(const T* address) {
    const Word<T> word = *reinterpret_cast<const Word<T>*>(address);
    return word.values;
  }

  template <class T, class Values>
  AETHER_INLINE static void store(T* address, const Values& values) {
    Word<T> word;
    AETHER_UNROLL
    for (index_t k = 0; k < index_t{Count}; ++k) word.values(k) = component_of(values, k);
    *reinterpret_cast<Word<T>*>(address) = word;
  }
};

template <class Index>
inline constexpr bool is_word = false;
template <std::size_t Count>
inline constexpr bool is_word<InWord<Count>> = true;

/// Where each operand's current row starts, and its stride along the row, in elements.
template <std::size_t Operands>
struct Row {
  index_t offset[Operands];
  index_t stride[Operands];

  template <std::size_t Operand, class T>
  AETHER_INLINE T* address(T* data, index_t k) const {
    return data + offset[Operand] + k * stride[Operand];
  }
  template <std::size_t Operand, class T>
  AETHER_INLINE T* address(T* data, Adjacent k) const {
    return data + offset[Operand] + k.index;
  }
  template <std::size_t Operand, class T, std::size_t Count>
  AETHER_INLINE T* address(T* data, InWord<Count> k) const {
    return data + offset[Operand] + k.first;
  }
  template <std::size_t Operand, class T, class Lane, int Width>
  AETHER_INLINE T* address(T* data, const Lanes<Lane, Width>& k) const {
    return data + offset[Operand] + k.first();
  }
};

inline constexpr index_t any_block = -1;
inline constexpr index_t mixed_blocks = -2;

/// The width that all of these have, where 0 is that of evenly spaced samples.
constexpr index_t joint_block(std::initializer_list<index_t> widths) {
  index_t joint = any_block;
  for (const index_t width : widths) {
    if (width != any_block) joint = joint == any_block || joint == width ? width : mixed_blocks;
  }
  return joint;
}

template <class Extents>
inline constexpr bool outgrows_registers =
    Extents::rank_dynamic() == 0 && !unrolls<Extents>(Extents::rank());

inline namespace AETHER_DETAIL_BUILD {

template <class ViewType>
struct Leaf {
  static_assert(ViewType::rank() > 0, "aether: a view in an expression needs a sample axis");
  using value_type = typename ViewType::value_type;
  using components_type = typename Components<typename ViewType::extents_type>::type;
  using layout_type = typename ViewType::layout_type;
  using lane_type = value_type;
  using Accessor = typename ViewType::accessor_type;

  static constexpr std::size_t static_samples = ViewType::static_extent(ViewType::rank() - 1);
  static constexpr std::size_t leaves = 1;
  static constexpr index_t block = block_width_of<ViewType>;
  static constexpr std::size_t widest_element =
      is_transparent<Accessor> && Number<value_type> ? sizeof(value_type) : dyn;
  static constexpr bool on_host = host_can_access<typename ViewType::memory_space>;
  static constexpr bool on_device = device_can_access<typename ViewType::memory_space>;
  static constexpr bool host_visible =
      memory_kind<typename ViewType::memory_space> != MemoryKind::device;
  static constexpr bool reorders_lazily = false;
  static constexpr bool large = outgrows_registers<components_type>;
  static constexpr bool separable = true;
  template <std::size_t Rank>
  static constexpr bool flat = components_type::rank() == Rank;
  template <class Lane>
  static constexpr bool packs = std::is_same_v<value_type, Lane> && is_transparent<Accessor>;

  ViewType view;

  AETHER_INLINE components_type components() const {
    return Components<typename ViewType::extents_type>::from(view.extents());
  }
  AETHER_INLINE index_t samples() const { return view.extent(ViewType::rank() - 1); }

  template <class Index>
  AETHER_INLINE auto sample(const Index& index) const {
    if constexpr (ViewType::rank() == 1) {
      return typename ValueAt<value_type, Index>::type(detail::read_element(view[index]));
    } else if constexpr (components_type::rank_dynamic() > 0) {
      return view[index];
    } else {
      return view[index].load();
    }
  }
  AETHER_INLINE auto lazy(index_t index) const {
    if constexpr (ViewType::rank() == 1) {
      return sample(index);
    } else {
      return view[index];
    }
  }

  template <std::size_t First, class AnyRow, class Index>
  AETHER_INLINE auto element(const AnyRow& row, const Index& k) const {
    const auto address = [&](const auto& at) {
      return row.template address<First>(view.data(), at);
    };
    if constexpr (SampleGroup<Index>) {
      return Pack<value_type, Index::width>::load(address(k));
    } else if constexpr (is_spaced<Index>) {
      return Pack<value_type, Index::width>::generate([&](int lane) { return *address(k[lane]); });
    } else if constexpr (is_word<Index>) {
      return Index::load(address(k));
    } else {
      return value_type(detail::read_element(Accessor{}.access(address(k), 0)));
    }
  }

  void collect(Footprint* out) const { new (out) Footprint(footprint_of(view)); }
};

/// A scalar or an Item, the same for every sample.
template <class T>
struct Constant {
  using value_type = ComponentOf<T>;
  using components_type = ExtentsOf<T>;
  using layout_type = void;
  using lane_type = void;

  static constexpr std::size_t static_samples = dyn;
  static constexpr std::size_t leaves = 0;
  static constexpr index_t block = any_block;
  static constexpr std::size_t widest_element = 1;
  static constexpr bool on_host = true;
  static constexpr bool on_device = true;
  static constexpr bool host_visible = false;
  static constexpr bool reorders_lazily = false;
  static constexpr bool large = outgrows_registers<components_type>;
  static constexpr bool separable = true;
  template <std::size_t Rank>
  static constexpr bool flat = !is_sample<T>;
  template <class Lane>
  static constexpr bool packs = std::is_same_v<value_type, Lane>;

  T value;

  AETHER_INLINE components_type components() const { return {}; }
  AETHER_INLINE index_t samples() const { return -1; }

  template <class Index>
  AETHER_INLINE const T& sample(const Index&) const {
    return value;
  }
  AETHER_INLINE auto lazy(index_t) const {
    if constexpr (components_type::rank() == 0) {
      return value;
    } else {
      const auto entry = [whole = &value](auto... index) { return (*whole)(index...); };
      return LazySample<components_type, decltype(entry)>{{}, entry};
    }
  }
  template <std::size_t First, class AnyRow, class Index>
  AETHER_INLINE const T& element(const AnyRow&, const Index&) const {
    return value;
  }
  void collect(Footprint*) const {}
};

}  // namespace AETHER_DETAIL_BUILD

/// The first type that is not void.
template <class First = void, class... Rest>
struct FirstKnown {
  using type = First;
};
template <class Second, class... Rest>
struct FirstKnown<void, Second, Rest...> : FirstKnown<Second, Rest...> {};

template <std::size_t Position, class Tree>
struct Branch {
  Tree tree;
};

template <class Operation, class... Child>
AETHER_INLINE constexpr auto components_after(const Child&... children) {
  if constexpr (Operation::elementwise) {
    return detail::joint_extents(children.components()...);
  } else {
    return Operation::shape(children.components()...);
  }
}

template <class Operation, class Positions, class... Child>
struct Node;

/// The axes of the grids whose cells a tree's samples are, or 0.
template <class Tree>
inline constexpr std::size_t cell_axes = 0;
template <class Operation, class Positions, class... Child>
inline constexpr std::size_t cell_axes<Node<Operation, Positions, Child...>> =
    std::max({cell_axes<Child>...});

template <class Operation, std::size_t... Position, class... Child>
struct Node<Operation, std::index_sequence<Position...>, Child...> : Branch<Position, Child>... {
  Operation operation;

  /// A product of Packs that has not become part of an AddProduct is rounded.
  template <class Values>
  AETHER_INLINE static Values rounded(const Values& values) {
    constexpr bool multiplies =
        std::is_same_v<Operation, Multiply> || std::is_same_v<Operation, Outer>;
    if constexpr (multiplies && may_fuse<ComponentOf<Values>> &&
                  ExtentsOf<Values>::rank_dynamic() == 0) {
      return detail::map_components([](const auto& x) { return detail::rounded_product(x); },
                                    values);
    } else {
      return values;
    }
  }

  template <class Index>
  AETHER_INLINE auto sample(const Index& index) const {
    return rounded(compute(index));
  }

  template <class Index>
  AETHER_INLINE auto compute(const Index& index) const {
    if constexpr (Operation::elementwise && SampleGroup<Index>) {
      return detail::map_components(
          Promoting<Operation, std::index_sequence<Position...>, typename Child::value_type...>{
              operation},
          Branch<Position, Child>::tree.sample(index)...);
    } else if constexpr (Operation::elementwise) {
      return detail::map_components(operation, Branch<Position, Child>::tree.sample(index)...);
    } else if constexpr (Operation::packs && SampleGroup<Index>) {
      return operation(detail::promote_sample<value_type, typename Child::value_type>(
          Branch<Position, Child>::tree.sample(index))...);
    } else {
      return operation(Branch<Position, Child>::tree.sample(index)...);
    }
  }

  AETHER_INLINE auto lazy(index_t index) const {
    if constexpr (Operation::elementwise && components_type::rank() > 0) {
      return detail::map_lazily(operation, Branch<Position, Child>::tree.lazy(index)...);
    } else if constexpr (Operation::elementwise) {
      return detail::map_components(operation, Branch<Position, Child>::tree.lazy(index)...);
    } else if constexpr (Operation::takes_lazy && components_type::rank() == 0) {
      return operation(Branch<Position, Child>::tree.lazy(index)...);
    } else {
      return sample(index);
    }
  }

  template <std::size_t First, class AnyRow, class Index>
  AETHER_INLINE auto element(const AnyRow& row, const Index& k) const {
    if constexpr (is_word<Index>) {
      return detail::map_components(
          operation,
          Branch<Position, Child>::tree.template element<First + leaves_before<Position>>(row,
                                                                                          k)...);
    } else {
      return rounded(
          operation(Branch<Position, Child>::tree.template element<First + leaves_before<Position>>(
              row, k)...));
    }
  }

  static auto valueType() {
    if constexpr (Operation::elementwise) {
      return std::type_identity<std::remove_cvref_t<
          std::invoke_result_t<const Operation&, typename Child::value_type...>>>{};
    } else {
      return std::type_identity<ComponentOf<std::invoke_result_t<
          const Operation&, decltype(std::declval<Child>().sample(index_t{}))...>>>{};
    }
  }

  using value_type = typename decltype(valueType())::type;
  using components_type = decltype(components_after<Operation>(std::declval<Child>()...));
  using layout_type = typename FirstKnown<typename Child::layout_type...>::type;
  using lane_type = typename FirstKnown<typename Child::lane_type...>::type;

  static constexpr std::size_t static_samples = std::min({Child::static_samples...});
  static_assert((can_equal(Child::static_samples, static_samples) && ...),
                "aether: the operands have different static numbers of samples");
  static constexpr std::size_t leaves = (Child::leaves + ...);
  static constexpr index_t block = joint_block({Child::block...});
  static constexpr std::size_t widest_element = std::max({Child::widest_element...});
  static constexpr bool on_host = (Child::on_host && ...);
  static constexpr bool on_device = (Child::on_device && ...);
  /// Whether the host can write one of the views without a further call.
  static constexpr bool host_visible = (Child::host_visible || ...);
  /// Whether a component that is computed late may read other components.
  static constexpr bool reorders_lazily =
      (!Operation::elementwise && components_type::rank_dynamic() > 0) ||
      (Child::reorders_lazily || ...);
  static constexpr bool large = (Child::large || ...);
  static constexpr bool separable = Operation::elementwise && (Child::separable && ...);
  template <std::size_t Rank>
  static constexpr bool flat = Operation::elementwise && (Child::template flat<Rank> && ...);
  template <class Lane>
  static constexpr bool packs =
      Operation::packs && (Child::template packs<Lane> && ...) &&
      (std::is_same_v<typename Child::value_type,
                      std::conditional_t<(Position < Operation::conditions), bool, Lane>> &&
       ...) &&
      (std::is_same_v<value_type, Lane> || std::is_same_v<value_type, bool>);

  AETHER_INLINE components_type components() const {
    return components_after<Operation>(Branch<Position, Child>::tree...);
  }
  AETHER_INLINE index_t samples() const {
    index_t count = -1;
    ((count = Kokkos::max(count, Branch<Position, Child>::tree.samples())), ...);
    return count;
  }

  void collect(Footprint* out) const {
    (Branch<Position, Child>::tree.collect(out + leaves_before<Position>), ...);
  }

  template <std::size_t End>
  static constexpr std::size_t leaves_before = ((Position < End ? Child::leaves : 0) + ...);
};

/// The run-time shape of a tree, for checks and messages.
struct TreeShape {
  Shape<max_rank> components{};
  std::size_t rank = 0;
  index_t samples = -1;

  std::span<const index_t> extents() const { return {components.data(), rank}; }
};

template <class Tree>
TreeShape shape_of_tree(const Tree& tree) {
  TreeShape shape{{}, Tree::components_type::rank(), tree.samples()};
  const auto components = tree.components();
  for (std::size_t axis = 0; axis != shape.rank; ++axis)
    shape.components[axis] = components.extent(axis);
  return shape;
}

/// Refuses operands whose numbers of samples differ, or, if `elementwise`, their components; or if
/// the operation itself has a need that is `unmet`.
void check_shapes(const char* function, std::initializer_list<TreeShape> shapes, bool elementwise,
                  const char* unmet);

}  // namespace aether::detail
