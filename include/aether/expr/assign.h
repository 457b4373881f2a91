#pragma once

#include <aether/expr/device_assign.h>
#include <aether/expr/functions.h>

namespace aether {
namespace detail {

/// When a destination may share memory with an operand and still be written in place.
enum class InPlace {
  never,
  same_elements,  ///< each element is read before it is written
  same_samples,   ///< each sample is read before it is written
};

/// An assignment without its types.
struct Assignment {
  /// Where the kernel writes, and then what it reads.
  std::span<Footprint> views;
  std::span<const ArrayLink> arrays;
  TreeShape shape;
  Mirror* written;  ///< null for a view
  Intent intent;
  InPlace inPlace;
  Device device;
  bool readsHostMemory;
  SweepScratch scratch;
};

/// Where the destination is, if writing it in place would be unsafe and a buffer stands in.
struct Detour {
  BufferPtr buffer;
  Footprint destination;
};

/// Checks the shapes. With a Detour, the first of the assignment's views has become its buffer.
std::unique_ptr<Detour> begin_assignment(const Assignment& assignment);

/// An AssignKernel without its type. It has `row` for the host, or else `onDevice`.
struct ErasedAssignKernel {
  const void* kernel;
  std::size_t bytes;
  std::shared_ptr<const void> (*copy)(const void* kernel);
  bool flat;
  RowFunction row = nullptr;
  void (*onDevice)(const void* kernel, const SweepPlan&, const DeviceExecutionSpace&) = nullptr;
};

void launch_assignment(const Assignment& assignment, const Detour* detour,
                       const ErasedAssignKernel& kernel, const StreamRef& stream);

/// Spares each kernel its own instantiation of std::shared_ptr.
std::shared_ptr<const void> share(const void* object, void (*destroy)(const void*));

inline namespace AETHER_DETAIL_BUILD {

/// Element by element where the tree is flat and all blocks are alike, and sample by sample
/// otherwise.
template <class Destination, class Tree>
struct AssignKernel {
  using T = typename Destination::value_type;
  using Accessor = typename Destination::accessor_type;
  static constexpr std::size_t rank = Destination::rank();
  static constexpr bool flat =
      Tree::template flat<rank - 1> &&
      joint_block({Tree::block, block_width_of<Destination>}) != mixed_blocks;
  static constexpr bool blocked = block_width_of<Destination> > 0;
  static constexpr std::size_t operands = flat ? 1 + Tree::leaves : 1;
  static constexpr bool packed = std::is_same_v<PackedLane<Tree>, T> && is_transparent<Accessor>;
  static constexpr bool large = Tree::large;
  static constexpr std::size_t widest_element =
      std::max(Tree::widest_element, Leaf<Destination>::widest_element);

  Destination destination;
  Tree tree;

  template <class Index, class Value>
  AETHER_INLINE void write(Index sample, Value value) const {
    SampleRef<Destination, Index> target(destination, sample);
    copy_components<rank - 1>(
        target.extents(), [&](auto... index) { return component_of(value, index...); }, target);
  }

  template <class AnyRow, class Index>
  AETHER_INLINE void operator()(const AnyRow& row, const Index& k) const {
    if constexpr (!flat) {
      auto sample = sample_at(row, k);
      write(sample, tree.sample(sample));
    } else if constexpr (is_word<Index>) {
      Index::store(row.template address<0>(destination.data(), k),
                   tree.template element<1>(row, k));
    } else if constexpr (SampleGroup<Index>) {
      tree.template element<1>(row, k).store(row.template address<0>(destination.data(), k));
    } else if constexpr (is_spaced<Index>) {
      auto values = tree.template element<1>(row, k);
      for (int lane = 0; lane < k.count; ++lane) {
        *row.template address<0>(destination.data(), k.first + lane) = values[lane];
      }
    } else {
      Accessor{}.access(row.template address<0>(destination.data(), k), 0) =
          tree.template element<1>(row, k);
    }
  }

  [[gnu::flatten]] static void runRow(const void* erased, const SweepPlan& plan, int,
                                      const index_t* offsets, index_t count) {
    AssignKernel kernel = *static_cast<const AssignKernel*>(erased);
    auto row = load_row<operands>(plan, offsets);
    index_t k = 0;
    if constexpr (packed) {
      // Every element goes through Packs: a compiler may fuse plain numbers in another way.
      constexpr int width = Lanes<T>::width;
      if (!flat || plan.adjacent) {
        for (; k + width <= count; k += width) kernel(row, Lanes<T>(k));
      }
      for (; k < count; k += width) {
        kernel(row, Spaced<width>{k, static_cast<int>(std::min<index_t>(width, count - k))});
      }
    } else if (!flat || plan.adjacent) {
      AETHER_DETAIL_INDEPENDENT
      for (; k < count; ++k) kernel(row, Adjacent{k});
    } else if constexpr (flat) {
      for (; k < count; ++k, stay_scalar()) kernel(row, k);
    }
  }

  static std::shared_ptr<const void> copy(const void* erased) {
    return share(new auto(*static_cast<const AssignKernel*>(erased)), destroy);
  }
  static void destroy(const void* erased) { delete static_cast<const AssignKernel*>(erased); }
};

/// `DeviceKernel` lets the tests run a GPU's kernel on a CPU.
template <bool DeviceKernel = gpu_build, class Destination, class Tree, std::size_t Arrays>
void assign_expression(const Destination& destination, Mirror* written, Intent intent,
                       const Expression<Tree, Arrays>& source, const StreamRef& stream) {
  using T = typename Destination::element_type;
  using Value = typename Tree::value_type;
  using Space = typename Destination::memory_space;
  using Kernel = AssignKernel<Destination, Tree>;
  using Shape = typename Tree::components_type;
  constexpr bool on_device = DeviceKernel && device_can_access<Space> && Tree::on_device;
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
    SweepRoom<1 + Tree::leaves> room;
    new (room.views) Footprint(footprint_of(destination));
    source.tree.collect(room.views + 1);
    constexpr bool reads_whole_samples = !Kernel::flat && Shape::rank_dynamic() == 0 &&
                                         !(on_device && Kernel::large && Kernel::rank > 1);
    constexpr InPlace in_place = reads_whole_samples     ? InPlace::same_samples
                                 : Tree::reorders_lazily ? InPlace::never
                                                         : InPlace::same_elements;
    const Assignment assignment{
        room.views, source.arrays.span(),     shape_of_tree(source.tree), written,       intent,
        in_place,   device_of_space<Space>(), Tree::host_visible,         room.scratch()};
    const std::unique_ptr<Detour> detour = begin_assignment(assignment);
    const Kernel kernel{view_of_footprint<Destination>(room.views[0], destination.extents()),
                        source.tree};
    ErasedAssignKernel erased{&kernel, sizeof(kernel), Kernel::copy, Kernel::flat};
    if constexpr (on_device) {
      erased.onDevice = DeviceAssign<Kernel>::run;
    } else {
      erased.row = Kernel::runRow;
    }
    launch_assignment(assignment, detour.get(), erased, stream);
  }
}

}  // namespace AETHER_DETAIL_BUILD

template <class T>
concept Assignable = Batch<T> || Sample<T> || Number<T>;

/// A scalar is converted to the destination's precision first.
template <class Element, class Source>
decltype(auto) as_source(const Source& source) {
  if constexpr (Batch<Source>) {
    return detail::as_expression(source);
  } else {
    // A Half is rounded once, from the scalar itself.
    using Wanted =
        std::conditional_t<std::is_same_v<Element, Half>, void, typename RealType<Element>::type>;
    return detail::as_operand(detail::adapt<Wanted>(source));
  }
}

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// Evaluates an expression into a view, in one kernel. A scalar, an Item or a per-sample scalar is
/// repeated. The result is as if the source had been read first, which
/// [may take a temporary](expressions.md#the-destination-on-the-right).
/// @needs The source has the destination's shape, or is repeated to it, and none of its Arrays has
/// been resized since it was built. The destination is not const, and no two of its indices name
/// one element. Either the host or the device can reach all the operands. Floating values go into
/// integers only through `cast`.
/// @use{assign}
template <detail::AnyView Destination, detail::Assignable Source>
void assign(const Destination& destination, const Source& source, const StreamRef& stream = {}) {
  detail::assign_expression(destination, nullptr, Intent::write,
                            detail::as_source<typename Destination::value_type>(source), stream);
}

/// As `assign` into a view, into an Array's device side: `destination = source` with a stream. It
/// also copies the values of an Array of the same type, which `=` does not.
/// @needs As for a view; the Array is not resized to fit.
/// @use{assign}
template <class T, class Extents, class Layout, detail::Assignable Source>
void assign(BasicArray<T, Extents, Layout>& destination, const Source& source,
            const StreamRef& stream = {}) {
  detail::assign_expression(detail::ArrayAccess::deviceView(destination),
                            detail::ArrayAccess::mirror(destination).get(), Intent::write,
                            detail::as_source<T>(source), stream);
}

/// Evaluates an expression into a new Array, with every static extent kept. It has the layout of
/// the first operand, or `layout_soa` in place of `layout_stride`.
/// @needs The device can reach all the operands, and no Array has been resized since the expression
/// was built.
/// @use{eval}
template <detail::Batch Source>
auto eval(const Source& source, const StreamRef& stream = {}) {
  const detail::Region region("eval");
  const auto& expression = detail::as_expression(source);
  using Tree = decltype(expression.tree);
  using Layout = detail::OwnedLayout<typename Tree::layout_type>;
  BasicArray<typename Tree::value_type, decltype(expression.extents()), Layout> result(
      "aether::eval", expression.extents(), uninitialized);
  aether::assign(result, expression, stream);
  return result;
}

}  // namespace AETHER_DETAIL_BUILD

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

/// Whether this is a sample at a Pack of indices, of which some may be equal.
template <class Target, std::size_t... Axis>
AETHER_INLINE constexpr bool lanes_may_repeat(std::index_sequence<Axis...>) {
  return may_repeat<decltype(std::declval<Target&>()(index_t{Axis}...))>;
}

/// Calls `update(target(c...), source(c...))` for every component, having read the source.
template <class Target, class Source, class Update>
AETHER_INLINE void update_components(const Target& target, const Source& source,
                                     const Update& update) {
  auto value = plain(adapt<Precision<Target, Source>>(source));
  for_each_component(joint_extents(target.extents(), extents_of(value)), [&](auto... index) {
    update(target(index...), component_of(value, index...));
  });
}

}  // namespace detail

#define AETHER_COMPOUND_ASSIGNMENT(op)                                                 \
  template <detail::BatchTarget Target, detail::Assignable Source>                     \
  Target&& operator op##=(Target && target, const Source & source) {                   \
    assign(target, target op source);                                                  \
    return std::forward<Target>(target);                                               \
  }                                                                                    \
  template <detail::Sample Target, class Source>                                       \
    requires(detail::Sample<Source> || detail::Scalar<Source>)                         \
  AETHER_INLINE Target&& operator op##=(Target && target, const Source & source) {     \
    using Axes = detail::Axes<detail::ExtentsOf<std::remove_cvref_t<Target>>::rank()>; \
    if constexpr (detail::lanes_may_repeat<Target>(Axes{})) {                          \
      detail::update_components(target, source, [](auto to, const auto& from) {        \
        static_cast<decltype(to)&&>(to) op## = from;                                   \
      });                                                                              \
    } else {                                                                           \
      target = target op source;                                                       \
    }                                                                                  \
    return static_cast<Target&&>(target);                                              \
  }

/// Adds, subtracts, multiplies or divides each element of `target` in place, and returns `target`.
/// An Array, a view or a part of one is updated as by `assign`, without a stream. An Item or
/// `view[i]` is updated at once; at a Pack of indices,
/// [repeated samples get every update](kernels.md#updates-through-indices).
/// @needs What the operator needs and, for an Array or a view, what `assign` needs.
/// @use{expr::compound}
AETHER_COMPOUND_ASSIGNMENT(+)
AETHER_COMPOUND_ASSIGNMENT(-)
AETHER_COMPOUND_ASSIGNMENT(*)
AETHER_COMPOUND_ASSIGNMENT(/)

/// Applies the remainder, bit operation or shift to each element of `target` in place, and returns
/// `target`. An Array, a view or a part of one is updated as by `assign`, without a stream. An Item
/// or `view[i]` is updated at once; at a Pack of indices,
/// [repeated samples get every update](kernels.md#updates-through-indices).
/// @needs What the operator needs and, for an Array or a view, what `assign` needs.
/// @use{expr::compound_integers}
AETHER_COMPOUND_ASSIGNMENT(%)
AETHER_COMPOUND_ASSIGNMENT(&)
AETHER_COMPOUND_ASSIGNMENT(|)
AETHER_COMPOUND_ASSIGNMENT(^)
AETHER_COMPOUND_ASSIGNMENT(<<)
AETHER_COMPOUND_ASSIGNMENT(>>)
#undef AETHER_COMPOUND_ASSIGNMENT

}  // namespace aether
