#pragma once

// Samples from one rank to all, and back. They pass through the host in pieces of bounded size.

#include <aether/array/bound.h>
#include <aether/array/copy.h>
#include <aether/mpi/partition.h>

namespace aether::mpi {
namespace detail {

/// A scatter or a gather without its types.
struct Redistribution {
  const char* function;
  bool scatters;
  const Partition& partition;
  int root;
  /// The element type and the result's layout.
  std::string format;
  /// The source's extents. A scatter's count only on the root.
  std::vector<index_t> shape;
  /// The extents of a sample, with -1 where they are dynamic.
  std::vector<index_t> staticShape;
  /// Whether samples travel whole, or else component by component.
  bool wholeSamples;
  std::function<Samples()> source;
  /// Allocates the result.
  std::function<Samples(std::span<const index_t> shape)> destination;
};

void redistribute(const Redistribution& job, const StreamRef& stream);

template <class Source>
auto redistribute(bool scatters, const Source& source, const Partition& partition, int root,
                  const StreamRef& stream) {
  using Result = decltype(array_like("", source, {}));
  using LayoutTag = typename Result::layout_type;
  constexpr std::size_t rank = Source::rank();
  static_assert(Result::static_extent(rank - 1) == dyn,
                "aether::mpi::scatter and gather: the number of samples must be dyn");
  const char* const function = scatters ? "mpi::scatter" : "mpi::gather";
  const auto shape = shape_of(source.extents());
  std::vector<index_t> fixed(rank - 1);
  for (std::size_t axis = 0; axis != fixed.size(); ++axis) {
    fixed[axis] = static_cast<index_t>(Source::static_extent(axis));
  }
  Result result;
  const auto read_source = [&] { return samples_to_read(source); };
  const auto make_result = [&](std::span<const index_t> sizes) {
    Shape<rank> extents{};
    std::ranges::copy(sizes, extents.begin());
    result = array_like(function, source, extents);
    return samples_to_write(result);
  };
  redistribute({function,
                scatters,
                partition,
                root,
                type_name<typename Result::value_type>() + " in " + LayoutTraits<LayoutTag>::name(),
                {shape.begin(), shape.end()},
                fixed,
                order_of<LayoutTag> == AxisOrder::first_fastest,
                read_source,
                make_result},
               stream);
  return result;
}

}  // namespace detail

/// Returns this rank's part of the Array that `root` holds, as a new Array. It is collective. On
/// other ranks the values and extents of `whole` do not matter. It waits for `stream`, and copies
/// on its instance.
/// @needs The number of samples is `dyn`, and on the root it is `partition.globalSamples()`. All
/// ranks give the same type, partition and root, which is one of them.
/// @throws std::invalid_argument on every rank, if a need is broken on any.
/// @use{mpi::scatter}
template <class T, class Extents, class Layout>
BasicArray<T, Extents, Layout> scatter(const BasicArray<T, Extents, Layout>& whole,
                                       const Partition& partition, int root = 0,
                                       const StreamRef& stream = {}) {
  return detail::redistribute(true, whole, partition, root, stream);
}

/// Returns all ranks' parts as one new Array on `root`, and one without samples elsewhere. It is
/// collective, and waits for `stream`. The root serves one rank after another, so this is for
/// output, not for every step.
/// @needs The number of samples is `dyn`, and equals `partition.localSamples()`. All ranks give the
/// same type, components, partition and root, which is one of them.
/// @throws std::invalid_argument on every rank, if a need is broken on any.
/// @use{mpi::gather}
template <class T, class Extents, class Layout>
BasicArray<T, Extents, Layout> gather(const BasicArray<T, Extents, Layout>& part,
                                      const Partition& partition, int root = 0,
                                      const StreamRef& stream = {}) {
  return detail::redistribute(false, part, partition, root, stream);
}

/// As `scatter` of an Array, from a view in any memory. The new Array has its layout, or
/// `layout_soa` in place of `layout_stride`.
/// @return A new Array.
/// @use{mpi::scatter_view}
template <detail::AnyView Source>
auto scatter(const Source& whole, const Partition& partition, int root = 0,
             const StreamRef& stream = {}) {
  return detail::redistribute(true, whole, partition, root, stream);
}

/// As `gather` of an Array, from a view in any memory. The new Array has its layout, or
/// `layout_soa` in place of `layout_stride`.
/// @return A new Array.
/// @use{mpi::scatter_view}
template <detail::AnyView Source>
auto gather(const Source& part, const Partition& partition, int root = 0,
            const StreamRef& stream = {}) {
  return detail::redistribute(false, part, partition, root, stream);
}

}  // namespace aether::mpi
