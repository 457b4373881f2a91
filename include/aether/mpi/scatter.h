#pragma once

// An Array from one rank to all, and back. Samples pass through the host in pieces of bounded size.

#include <aether/array/array.h>
#include <aether/mpi/partition.h>

namespace aether::mpi {
namespace detail {

/// A scatter or a gather without its types.
struct Redistribution {
  bool scatters;
  const Partition& partition;
  int root;
  /// The element type and the layout.
  std::string format;
  /// The source's extents. A scatter's count only on the root.
  std::vector<index_t> shape;
  /// The extents of a sample, with -1 where they are dynamic.
  std::vector<index_t> staticShape;
  std::function<Mirror&()> source;
  /// Allocates the result.
  std::function<Mirror&(std::span<const index_t> shape)> destination;
};

void redistribute(const Redistribution& job);

template <class T, class Extents, class LayoutTag>
auto redistribute(bool scatters, const BasicArray<T, Extents, LayoutTag>& source,
                  const Partition& partition, int root) {
  constexpr std::size_t rank = Extents::rank();
  static_assert(Extents::static_extent(rank - 1) == dyn,
                "aether::mpi::scatter and gather: the number of samples must be dyn");
  const char* const layout = std::same_as<LayoutTag, layout_left>    ? " in layout_left"
                             : std::same_as<LayoutTag, layout_right> ? " in layout_right"
                                                                     : " in layout_soa";
  const auto shape = shape_of(source.extents());
  std::vector<index_t> fixed(rank - 1);
  for (std::size_t axis = 0; axis != fixed.size(); ++axis) {
    fixed[axis] = static_cast<index_t>(Extents::static_extent(axis));
  }
  BasicArray<T, Extents, LayoutTag> result;
  redistribute({scatters,
                partition,
                root,
                type_name<T>() + layout,
                {shape.begin(), shape.end()},
                fixed,
                [&]() -> Mirror& { return *ArrayAccess::mirror(source); },
                [&](std::span<const index_t> sizes) -> Mirror& {
                  result = {source.label(), Extents(sizes.first<rank>()), uninitialized};
                  return *ArrayAccess::mirror(result);
                }});
  return result;
}

}  // namespace detail

/// Collective. Returns this rank's part of the Array that `root` holds. On other ranks only the
/// type and the label of `whole` matter.
template <class T, class Extents, class Layout>
BasicArray<T, Extents, Layout> scatter(const BasicArray<T, Extents, Layout>& whole,
                                       const Partition& partition, int root = 0) {
  return detail::redistribute(true, whole, partition, root);
}

/// Collective. Returns all ranks' parts as one Array on `root`, and one without samples elsewhere.
template <class T, class Extents, class Layout>
BasicArray<T, Extents, Layout> gather(const BasicArray<T, Extents, Layout>& part,
                                      const Partition& partition, int root = 0) {
  return detail::redistribute(false, part, partition, root);
}

}  // namespace aether::mpi
