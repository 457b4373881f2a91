#pragma once

#include <aether/expr/assign_kernel.h>
#include <aether/expr/assignment.h>
#include <aether/expr/device_assign.h>
#include <aether/expr/functions.h>

namespace aether {
namespace detail {

inline namespace AETHER_DETAIL_BUILD {

/// `DeviceKernel` lets the tests run a GPU's kernel on a CPU.
template <bool DeviceKernel = gpu_build, class Destination, class Tree, std::size_t Arrays>
void assign_expression(const Destination& destination, Mirror* written, Intent intent,
                       const Formula<Tree, Arrays>& source, const StreamRef& stream) {
  require_samples<Tree>();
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
  if constexpr (fits && !std::is_const_v<T> && cell_axes<Tree> == 0) {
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
    const std::optional<Detour> detour = begin_assignment(assignment);
    const Kernel kernel{view_of_footprint<Destination>(room.views[0], destination.extents()),
                        source.tree};
    ErasedAssignKernel erased{&kernel, sizeof(kernel), Kernel::copy, Kernel::flat};
    if constexpr (on_device) {
      erased.onDevice = DeviceAssign<Kernel>::run;
    } else {
      erased.row = Kernel::runRow;
    }
    launch_assignment(assignment, detour, erased, stream);
  }
}

}  // namespace AETHER_DETAIL_BUILD

template <class T>
concept Assignable = Batch<T> || Sample<T> || Number<T>;

/// A scalar is converted to the destination's precision first.
template <class Element, class Source>
decltype(auto) as_source(const Source& source) {
  if constexpr (Batch<Source>) {
    return detail::formula_of(source);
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
/// [may take a temporary](expressions.md#assign-in-place).
/// @needs The source has the destination's shape, or is repeated to it, and none of its Arrays has
/// been resized since it was built. The destination is not const, and no two of its indices name
/// one element. Either the host or the device can reach all the operands. Floating values go into
/// integers only through `cast`.
/// @use{assign}
template <detail::AnyView Destination, detail::Assignable Source>
void assign(const Destination& destination, const Source& source, const StreamRef& stream = {}) {
  detail::assign_expression(detail::PlainView<Destination>(destination), nullptr, Intent::write,
                            detail::as_source<typename Destination::value_type>(source), stream);
  if constexpr (detail::is_owning<Destination>) {
    detail::StreamAccess::keep(stream, detail::owner_of(destination));
  }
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
/// @return A new Array.
/// @needs The device can reach all the operands, and no Array has been resized since the expression
/// was built.
/// @use{eval}
template <detail::Batch Source>
auto eval(const Source& source, const StreamRef& stream = {}) {
  const detail::Region region("eval");
  using Tree = decltype(detail::formula_of(source).tree);
  using Layout = detail::OwnedLayout<typename Tree::layout_type>;
  BasicArray<typename Tree::value_type, std::remove_cvref_t<decltype(source.extents())>, Layout>
      result("aether::eval", source.extents(), uninitialized);
  aether::assign(result, source, stream);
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

}  // namespace detail
}  // namespace aether
