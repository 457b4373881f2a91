#pragma once

// Each operand as a call uses it: what its types allow, its elements for the checks and for
// `launch`, and the parameter that the kernel holds.

#include <aether/core/read_only.h>
#include <aether/kernel/kernel_call.h>
#include <aether/kernel/parameters.h>

namespace aether::detail {

template <class T>
inline constexpr bool fits_lanes =
    Vectorisable<T> || std::is_same_v<T, bool> || std::is_same_v<T, Half>;

template <class Tree>
inline constexpr bool takes_lanes = fits_lanes<typename Tree::value_type>;
template <class Operation, class Positions, class... Child>
inline constexpr bool takes_lanes<Node<Operation, Positions, Child...>> =
    fits_lanes<typename Node<Operation, Positions, Child...>::value_type> &&
    (takes_lanes<Child> && ...);  // NOLINT(misc-redundant-expression)

inline namespace AETHER_DETAIL_VECTORS {

/// What the types of all operands decide together.
template <class Lane, int Width, bool InPacks, bool HasTeam>
struct KernelShape {
  using lane_type = Lane;
  using Index = std::conditional_t<InPacks, Lanes<Lane, Width>, index_t>;
  static constexpr int width = Width;
  static constexpr bool in_packs = InPacks;
  static constexpr bool has_team = HasTeam;
  /// A team has scratch of its own.
  static constexpr bool relays_in_blocks = !gpu_build && InPacks && !HasTeam;
};

}  // namespace AETHER_DETAIL_VECTORS

/// What a Binding has unless it says otherwise.
struct PlainBinding {
  /// The type of its own samples' elements, and their layout, if it has such samples.
  using Element = void;
  using Layout = void;
  static constexpr bool in_packs = true;
  static constexpr bool wants_lines = false;
  static constexpr bool relayable = false;
  static constexpr std::size_t views = 0;
  static constexpr std::size_t totals = 0;
  static constexpr int workers = 0;
  template <class Lane>
  using TeamOf = void;

  template <class Shape>
  static KernelOperand describe(Footprint*) {
    return {};
  }
  static std::tuple<> reducers() { return {}; }
  /// Before the kernel, with the number of its samples.
  static void prepare(index_t) {}
  /// After it. All operands verify before any finishes.
  static void verify(const std::string&, const StreamRef&) {}
  static void finish(const StreamRef&) {}
};

template <class Operand>
struct Binding;

template <Access How, class Source>
struct Binding<DataOperand<How, Source>> : PlainBinding {
  using Plain = std::remove_cvref_t<Source>;
  static_assert(Batch<Plain>,
                "aether: an operand is an Array, a view or an expression; capture anything else in "
                "the function");
  static constexpr bool writes = How == Access::writes || How == Access::updates;
  static constexpr bool stored = ArrayOrView<Plain> || is_part<Plain>;
  static_assert(stored || !writes, "aether: an expression cannot be written; give reads(...)");

  using Held = decltype(detail::formula_of(std::declval<const Plain&>()));
  using Tree = decltype(std::remove_cvref_t<Held>::tree);
  static_assert(Tree::on_device,
                "aether: a kernel needs views of device memory; use aether::copy first");

  static constexpr bool own = How != Access::reads_any;
  using Element = std::conditional_t<own, typename Tree::value_type, void>;
  using Layout = std::conditional_t<own, typename Tree::layout_type, void>;
  static constexpr std::size_t views = Tree::leaves;
  static constexpr bool in_packs = !own || takes_lanes<Tree>;

  using Sample = typename Tree::components_type;
  static constexpr bool several = own && stored && Sample::rank() > 0;
  /// Streaming is slow unless each store fills lines.
  static constexpr bool wants_lines =
      How == Access::writes && several &&
      Tree::block * index_t{sizeof(typename Tree::value_type)} >= cache_line;
  static constexpr bool pitched = LayoutTraits<typename Tree::layout_type>::pitched;
  static constexpr bool relayable = !gpu_build && several && Tree::widest_element != dyn &&
                                    (pitched || std::is_same_v<Layout, layout_stride>);
  template <class Shape>
  static constexpr int relay_block =
      relayable && pitched && Shape::relays_in_blocks && Sample::rank() < max_rank - 1 &&
              Sample::rank_dynamic() == 0 && size_of(Sample{}) >= 32 && size_of(Sample{}) <= 8192
          ? Shape::width
          : 0;

  template <class Operand>
  explicit Binding(Operand& operand)
      : source(operand.source), formula(detail::formula_of(source)) {}

  template <class Shape>
  KernelOperand describe(Footprint* room) const {
    formula.tree.collect(room);
    return {.access = How,
            .elements = {{room, views}, formula.arrays.span()},
            .samples = own ? formula.tree.samples() : -1,
            .copied = How == Access::reads && !several && !Shape::has_team,
            .part = is_part<Plain>,
            .hostVisible = Tree::host_visible && !AnyArray<Plain>,
            .floating =
                !std::is_integral_v<typename Tree::value_type> && Number<typename Tree::value_type>,
            .relayBlock = relay_block<Shape>,
            .relayable = relayable};
  }

  auto view() const {
    if constexpr (writes && is_part<Plain>) {
      return source.view;
    } else if constexpr (writes) {
      return detail::bind_output(source).view;
    } else if constexpr (!is_transparent<typename Tree::Accessor>) {
      return formula.tree.view;
    } else if constexpr (gpu_build) {
      return aether::read_only(formula.tree.view);
    } else {
      return ConstViewOf<decltype(formula.tree.view)>(formula.tree.view);
    }
  }

  template <class Shape, std::size_t Totals>
  auto parameter([[maybe_unused]] bool streams, const StreamRef&) const {
    if constexpr (!stored && own) {
      static_assert(Sample::rank_dynamic() == 0,
                    "aether: a whole sample needs static component extents; use with_extents");
      return OwnValues<Tree>{formula.tree};
    } else if constexpr (!stored) {
      return Shared<Expression<Tree, 0>>{Expression<Tree, 0>(formula.tree)};
    } else {
      using Direct = decltype(view());
      static_assert(!writes || !std::is_const_v<typename Direct::element_type>,
                    "aether: the output is const");
      if constexpr (!own) {
        return Shared<Direct>{view()};
      } else if constexpr (relay_block<Shape> > 0) {
        using InBuffer = View<typename Direct::element_type, typename Direct::extents_type,
                              layout_blocked<Shape::width>, typename Direct::memory_space>;
        return OwnSamples<InBuffer, true>{{nullptr, view().extents()}};
      } else {
        return OwnSamples<Direct>{view(), How == Access::writes && streams, How != Access::writes};
      }
    }
  }

  std::conditional_t<writes && is_array<Plain>, std::remove_reference_t<Source>, const Plain>&
      source;
  Held formula;
};

template <class Destination, class Order>
struct Binding<SumsOperand<Destination, Order>> : PlainBinding {
  using Plain = std::remove_cvref_t<Destination>;
  static constexpr std::size_t views = 1;

  template <class Operand>
  explicit Binding(Operand& operand) : sums(operand.destination) {}

  template <class Shape>
  KernelOperand describe(Footprint* room) {
    const auto bound = detail::bind_output(AccumulatorAccess::destination("for_each_sample", sums));
    return {.access = Access::adds_to,
            .elements = {{new (room) Footprint(bound.footprint), 1}, {}}};
  }

  template <class Shape, std::size_t Totals>
  auto parameter(bool, const StreamRef& stream) {
    // A team has its Lanes, and may add for them all at once.
    constexpr int width = Shape::in_packs && !Shape::has_team ? Shape::width : 0;
    auto view = AccumulatorAccess::unlinked<width>(sums.view(stream));
    return Shared<decltype(view)>{view};
  }

  void finish(const StreamRef& stream) { sums.finish(stream); }

  std::conditional_t<is_accumulator<Plain>, Plain&, Accumulator<Plain, Order>> sums;
};

template <class Reducer>
struct Binding<TotalOperand<Reducer>> : PlainBinding {
  static constexpr bool in_packs = Vectorisable<ComponentOf<typename Reducer::value_type>>;
  static constexpr std::size_t totals = 1;

  explicit Binding(const TotalOperand<Reducer>& operand) : reducer(operand.reducer) {}

  template <class Shape, std::size_t Totals>
  static OwnTotal<Totals> parameter(bool, const StreamRef&) {
    return {};
  }
  std::tuple<Reducer> reducers() const { return {reducer}; }

  Reducer reducer;
};

template <>
struct Binding<IndexOperand> : PlainBinding {
  explicit Binding(IndexOperand) {}

  template <class Shape, std::size_t Totals>
  static SampleNumbers parameter(bool, const StreamRef&) {
    return {};
  }
};

template <int Workers, class... Tile>
struct Binding<TeamOperand<Workers, Tile...>> : PlainBinding {
  static constexpr int workers = Workers;
  template <class Lane>
  using TeamOf = Team<Lane, Tile...>;

  explicit Binding(TeamOperand<Workers, Tile...>) {}

  template <class Shape, std::size_t Totals>
  static OwnTeam parameter(bool, const StreamRef&) {
    return {};
  }
};

template <class T>
concept KernelArgument = requires { sizeof(Binding<std::remove_cvref_t<T>>); };

}  // namespace aether::detail
