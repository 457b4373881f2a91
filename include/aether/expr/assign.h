#pragma once

#include <aether/expr/functions.h>
#include <aether/expr/sweep.h>

namespace aether {
namespace detail {

/// When a destination may share memory with an operand and still be written in place.
enum class InPlace {
  never,
  same_elements,  ///< each element is read before it is written
  same_samples,   ///< each sample is read before it is written
};

/// An assignment without its types. `operands` starts with the destination.
struct Assignment {
  std::span<const Footprint> operands;
  TreeShape shape;
  std::span<const ArrayLink> reads;
  const ArrayLink* written;  ///< null for a plain view
  Intent intent;
  InPlace inPlace;
  Device device;
};

/// Where the kernel writes: the destination, or a buffer with its strides if that would be unsafe.
struct Detour {
  BufferPtr buffer;
  void* data = nullptr;
};

/// Checks the assignment and syncs its Arrays.
Detour begin_assignment(const Assignment& assignment, const StreamRef& stream);
void end_assignment(const Assignment& assignment, const Detour& detour, const StreamRef& stream);

/// Element by element where the tree is flat, and sample by sample otherwise.
template <class Destination, class Tree>
struct AssignKernel {
  using T = typename Destination::value_type;
  static constexpr std::size_t rank = Destination::rank();
  static constexpr bool flat = Tree::template flat<rank - 1>;
  static constexpr std::size_t operands = flat ? 1 + Tree::leaves : 1;
  static constexpr bool packed = std::is_same_v<PackedLane<Tree>, T>;

  Destination destination;
  Tree tree;

  template <class Index>
  AETHER_INLINE void operator()(const Row<operands>& row, const Index& k) const {
    if constexpr (!flat) {
      auto sample = sample_at(row, k);
      auto value = tree.sample(sample);
      SampleRef<Destination, decltype(sample)> target(destination, sample);
      copy_components<rank - 1>(
          target.extents(), [&](auto... index) { return component_of(value, index...); }, target);
    } else if constexpr (SampleGroup<Index>) {
      tree.template element<1>(row, k).store(row.template address<0>(destination.data(), k));
    } else {
      *row.template address<0>(destination.data(), k) = tree.template element<1>(row, k);
    }
  }

  [[gnu::flatten]] static void runRow(const void* erased, const SweepPlan& plan, int,
                                      const index_t* offsets, index_t count) {
    AssignKernel kernel = *static_cast<const AssignKernel*>(erased);
    auto row = load_row<operands>(plan, offsets);
    index_t k = 0;
    if (!flat || plan.adjacent) {
      if constexpr (packed) {
        for (; k + Lanes<T>::width <= count; k += Lanes<T>::width) kernel(row, Lanes<T>(k));
      } else {
        AETHER_DETAIL_INDEPENDENT
        for (; k < count; ++k) kernel(row, Adjacent{k});
      }
    }
    if constexpr (flat || packed) {
      for (; k < count; ++k, stay_scalar()) kernel(row, k);
    }
  }

  SweepPlan plan(index_t* strides) const {
    if constexpr (flat) {
      Footprint footprints[operands] = {footprint_of(destination)};
      tree.collect(footprints + 1);
      return plan_elements(footprints, strides);
    } else {
      return plan_samples(destination.extent(rank - 1), 2 * index_t{1 + Tree::leaves}, strides);
    }
  }
};

template <class Kernel>
struct DeviceAssign {
  Kernel kernel;
  DeviceSweep<Kernel::operands, Kernel::flat ? Kernel::rank : 1> sweep;

  AETHER_INLINE void operator()(index_t flat) const { kernel(sweep.at(flat), Adjacent{0}); }
};

const std::string& assign_label();

template <bool OnDevice, class Kernel, class Space>
void launch_assignment(const Kernel& kernel, const Space& space) {
  index_t strides[Kernel::operands * max_rank];
  const SweepPlan plan = kernel.plan(strides);
  if constexpr (OnDevice) {
    Kokkos::parallel_for(assign_label(), FlatPolicy<Space>(space, 0, plan.size()),
                         DeviceAssign<Kernel>{kernel, decltype(DeviceAssign<Kernel>::sweep)(plan)});
  } else {
    sweep_on_host(assign_label(), space, plan, sweep_parts(plan, space), Kernel::runRow, &kernel);
  }
}

template <bool OnDevice, class Kernel>
void launch_erased(const void* kernel, const DeviceExecutionSpace& space) {
  launch_assignment<OnDevice>(*static_cast<const Kernel*>(kernel), space);
}

/// Enqueues `launch(kernel, space)`, and keeps the Arrays alive until it has finished.
void submit_assignment(const Assignment& assignment, const Detour& detour,
                       std::shared_ptr<const void> kernel,
                       void (*launch)(const void*, const DeviceExecutionSpace&),
                       const StreamRef& stream);

template <class Destination, class Tree, std::size_t Arrays>
void assign_expression(const Destination& destination, const ArrayLink* written, Intent intent,
                       const Expression<Tree, Arrays>& source, const StreamRef& stream) {
  using T = typename Destination::element_type;
  using Value = typename Tree::value_type;
  using Space = typename Destination::memory_space;
  using Kernel = AssignKernel<Destination, Tree>;
  using Shape = typename Tree::components_type;
  constexpr bool on_device = gpu_build && device_can_access<Space> && Tree::on_device;
  constexpr bool fits =
      (Shape::rank() == 0 || matches<Shape, typename Leaf<Destination>::components_type>) &&
      can_equal(Tree::static_samples, Leaf<Destination>::static_samples);
  static_assert(fits, "aether::assign: the destination has different static extents");
  static_assert(!std::is_const_v<T>, "aether::assign: the destination is const");
  static_assert(!(std::is_integral_v<T> && !std::is_integral_v<Value>),
                "aether::assign: this would truncate floating values; use aether::cast");
  static_assert(on_device || (host_can_access<Space> && Tree::on_host),
                "aether::assign: host and device operands are mixed; use aether::copy first");
  if constexpr (fits && !std::is_const_v<T>) {
    Footprint footprints[1 + Tree::leaves] = {footprint_of(destination)};
    source.tree.collect(footprints + 1);
    constexpr InPlace in_place = !Kernel::flat && Shape::rank_dynamic() == 0 ? InPlace::same_samples
                                 : Tree::reorders_lazily                     ? InPlace::never
                                                         : InPlace::same_elements;
    const Assignment assignment{
        footprints, shape_of_tree(source.tree), source.arrays.span(), written, intent,
        in_place,   device_of_space<Space>()};
    const Detour detour = begin_assignment(assignment, stream);
    const Kernel kernel{{static_cast<T*>(detour.data), destination.mapping()}, source.tree};
    if constexpr (gpu_build && !on_device) {
      stream.sync();
      launch_assignment<false>(kernel, HostExecutionSpace());
    } else if (stream.deferred()) {
      submit_assignment(assignment, detour, std::make_shared<const Kernel>(kernel),
                        launch_erased<on_device, Kernel>, stream);
    } else {
      launch_erased<on_device, Kernel>(&kernel, stream.space());
    }
    end_assignment(assignment, detour, stream);
  }
}

template <class T>
concept Assignable = Batch<T> || Sample<T> || Number<T>;

/// A scalar is converted to the destination's precision first.
template <class Element, class Source>
decltype(auto) as_source(const Source& source) {
  if constexpr (Batch<Source>) {
    return detail::as_expression(source);
  } else {
    return detail::as_operand(detail::adapt<typename RealType<Element>::type>(source));
  }
}

}  // namespace detail

/// Evaluates an expression into a view, in one kernel. A scalar, an Item or a per-sample scalar is
/// repeated. The result is as if the source had been read first.
template <detail::AnyView Destination, detail::Assignable Source>
void assign(const Destination& destination, const Source& source, const StreamRef& stream = {}) {
  detail::assign_expression(destination, nullptr, Intent::write,
                            detail::as_source<typename Destination::value_type>(source), stream);
}

/// `destination = source`, with a stream.
template <class T, class Extents, class Layout, detail::Assignable Source>
void assign(BasicArray<T, Extents, Layout>& destination, const Source& source,
            const StreamRef& stream = {}) {
  const detail::ArrayLink link(detail::ArrayAccess::mirror(destination));
  detail::assign_expression(detail::ArrayAccess::deviceView(destination), &link, Intent::write,
                            detail::as_source<T>(source), stream);
}

/// A new Array that holds the values, with every static extent kept. It has the layout of the first
/// operand, or layout_soa in place of layout_stride.
template <detail::Batch Source>
auto eval(const Source& source, const StreamRef& stream = {}) {
  const auto& expression = detail::as_expression(source);
  using Tree = decltype(expression.tree);
  using Layout = std::conditional_t<std::is_same_v<typename Tree::layout_type, layout_stride>,
                                    layout_soa, typename Tree::layout_type>;
  BasicArray<typename Tree::value_type, decltype(expression.extents()), Layout> result(
      "aether::eval", expression.extents(), uninitialized);
  aether::assign(result, expression, stream);
  return result;
}

namespace detail {

template <Assignable Source>
struct ArrayAssignment<Source> {
  template <class Owner>
  static void assign(Owner& array, const Source& source) {
    aether::assign(array, source);
  }
};

template <class T>
concept BatchTarget = Batch<std::remove_cvref_t<T>>;

}  // namespace detail

#define AETHER_COMPOUND_ASSIGNMENT(op)                                             \
  template <detail::BatchTarget Target, detail::Assignable Source>                 \
  Target&& operator op##=(Target && target, const Source & source) {               \
    assign(target, target op source);                                              \
    return std::forward<Target>(target);                                           \
  }                                                                                \
  template <detail::Sample Target, class Source>                                   \
    requires(detail::Sample<Source> || detail::Scalar<Source>)                     \
  AETHER_INLINE Target&& operator op##=(Target && target, const Source & source) { \
    target = target op source;                                                     \
    return static_cast<Target&&>(target);                                          \
  }
AETHER_COMPOUND_ASSIGNMENT(+)
AETHER_COMPOUND_ASSIGNMENT(-)
AETHER_COMPOUND_ASSIGNMENT(*)
AETHER_COMPOUND_ASSIGNMENT(/)
#undef AETHER_COMPOUND_ASSIGNMENT

}  // namespace aether
