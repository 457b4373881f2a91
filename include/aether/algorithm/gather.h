#pragma once

// Reordering samples on the device.

#include <aether/array/array.h>
#include <aether/exec/parallel_reduce.h>

namespace aether {
namespace detail {

template <bool Gather, class Source, class Indices, class Destination>
struct ReorderKernel {
  Source source;
  Indices indices;
  Destination destination;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    const index_t at[] = {index...};
    move(Axes<sizeof...(Index) - 1>{}, at, at[sizeof...(Index) - 1]);
  }

  template <std::size_t... Axis>
  AETHER_INLINE void move(std::index_sequence<Axis...>, [[maybe_unused]] const index_t* component,
                          index_t position) const {
    const auto chosen = static_cast<index_t>(indices(position));
    if constexpr (Gather && !gpu_build) {
      // The CPU cannot guess these addresses, but the indices tell them well in advance.
      const index_t later = Kokkos::min(position + 64, indices.extent(0) - 1);
      __builtin_prefetch(&source(component[Axis]..., indices(later)));
    }
    destination(component[Axis]..., Gather ? position : chosen) =
        source(component[Axis]..., Gather ? chosen : position);
  }
};

/// Unchecked. The side without indices is visited in its memory order.
template <bool Gather, class Source, class Indices, class Destination>
void launch_reorder(const char* label, const Source& source, const Indices& indices,
                    const Destination& destination, const DeviceExecutionSpace& space) {
  const ReorderKernel<Gather, Source, Indices, Destination> kernel{source, indices, destination};
  if constexpr (Gather) {
    aether::parallel_for(label, aether::indices(destination), kernel, space);
  } else {
    aether::parallel_for(label, aether::indices(source), kernel, space);
  }
}

template <class Indices>
struct CountOutside {
  Indices indices;
  index_t samples;

  AETHER_INLINE void operator()(index_t position, index_t& count) const {
    count += static_cast<std::uint64_t>(indices(position)) >= static_cast<std::uint64_t>(samples);
  }
};

/// Finds the first position whose index is out of range or, given `seen`, met a second time.
template <class Indices>
struct FindBadIndex {
  Indices indices;
  index_t samples;
  std::uint32_t* seen;

  AETHER_INLINE void operator()(index_t position, index_t& first) const {
    const auto index = static_cast<index_t>(indices(position));
    const std::uint32_t bit = 1U << (index & 31);
    if (index < 0 || index >= samples ||
        (seen != nullptr && (Kokkos::atomic_fetch_or(seen + (index >> 5), bit) & bit) != 0)) {
      first = Kokkos::min(first, position);
    }
  }
};

/// A zeroed bit for each of `count` things, in device memory.
BufferPtr allocate_bitmap(index_t count, const DeviceExecutionSpace& space);

template <class Indices>
void check_indices(const char* function, const Indices& indices, index_t samples, bool distinct,
                   const DeviceExecutionSpace& space) {
  const std::string label = join({"aether::", function, "::check"});
  if (!distinct) {
    index_t outside = 0;
    aether::parallel_reduce(label, indices.extents(), CountOutside<Indices>{indices, samples},
                            outside, space);
    if (outside == 0) return;
  }
  const BufferPtr seen = distinct ? allocate_bitmap(samples, space) : nullptr;
  index_t position = 0;
  aether::parallel_reduce(
      label, indices.extents(),
      FindBadIndex<Indices>{indices, samples,
                            seen ? reinterpret_cast<std::uint32_t*>(seen->data()) : nullptr},
      Kokkos::Min<index_t, HostSpace>(position), space);
  space.fence(label);
  if (position >= indices.extent(0)) return;

  typename Indices::value_type index{};
  aether::copy(slice(indices, position), View<decltype(index), extents<>>(&index, {}));
  if (static_cast<index_t>(index) >= 0 && static_cast<index_t>(index) < samples) {
    refuse(function, {"the index ", index, " appears twice, once at position ", position});
  }
  refuse(function, {"the index ", index, " at position ", position, " is out of range for ",
                    samples, " samples"});
}

template <bool Gather, class Source, class Indices, class Destination>
void reorder(const Source& source, const Indices& indices, Destination& destination,
             const StreamRef& stream) {
  const char* const function = Gather ? "gather" : "scatter";
  using From = Components<typename Source::extents_type>;
  using To = Components<typename Destination::extents_type>;
  static_assert(Indices::rank() == 1 && std::integral<typename Indices::value_type>,
                "aether::gather and scatter: the indices must be an Array of integer scalars");
  static_assert(can_match<typename From::type, typename To::type>(),
                "aether::gather and scatter: the samples' static extents differ");
  const std::size_t listed = Gather ? destination.samples() : source.samples();
  if (From::from(source.extents()) != To::from(destination.extents()) ||
      listed != indices.samples()) {
    refuse(function,
           {"the shapes do not fit: source is ", shape_of(source.extents()), ", destination is ",
            shape_of(destination.extents()), ", and there are ", indices.samples(), " indices"});
  }
  const auto written = footprint_of(ArrayAccess::deviceView(destination));
  if (may_overlap(written, footprint_of(ArrayAccess::deviceView(source))) ||
      may_overlap(written, footprint_of(ArrayAccess::deviceView(indices)))) {
    refuse(function, {"the destination is also an input; write x = gather(x, indices)"});
  }

  const auto from = source.deviceView(read, stream);
  const auto chosen = indices.deviceView(read, stream);
  const auto samples = static_cast<index_t>(Gather ? source.samples() : destination.samples());
  const auto check = [=](const DeviceExecutionSpace& space) {
    check_indices(function, chosen, samples, !Gather, space);
  };
  // On a stream the check comes later, so the destination's values must survive its failure.
  const bool deferred = stream.deferred();
  if (!deferred) check(stream.space());
  const auto to = Gather && !deferred ? destination.deviceView(write, stream)
                                      : destination.deviceView(read_write, stream);
  const std::array alive{ArrayAccess::mirror(source)->buffer(Side::device),
                         ArrayAccess::mirror(indices)->buffer(Side::device),
                         ArrayAccess::mirror(destination)->buffer(Side::device)};
  stream.submit([check, deferred, from, chosen, to, alive](const DeviceExecutionSpace& space) {
    if (deferred) check(space);
    launch_reorder<Gather>(Gather ? "aether::gather" : "aether::scatter", from, chosen, to, space);
  });
}

}  // namespace detail

/// `destination[k] = source[indices[k]]`. An index out of range throws and nothing is written.
template <detail::AnyArray Source, detail::AnyArray Indices, detail::AnyArray Destination>
void gather(const Source& source, const Indices& indices, Destination& destination,
            const StreamRef& stream = {}) {
  detail::reorder<true>(source, indices, destination, stream);
}

/// A new Array of the samples `source[indices[k]]`.
template <detail::AnyArray Source, detail::AnyArray Indices>
Source gather(const Source& source, const Indices& indices, const StreamRef& stream = {}) {
  auto shape = detail::shape_of(source.extents());
  shape.back() = indices.extent(0);
  Source result(source.label(),
                detail::checked_extents<typename Source::extents_type>("gather", shape),
                detail::ArrayAccess::mirror(source)->options() | uninitialized);
  aether::gather(source, indices, result, stream);
  return result;
}

/// `destination[indices[k]] = source[k]`. An index that is out of range or repeated throws, and
/// nothing is written.
template <detail::AnyArray Source, detail::AnyArray Indices, detail::AnyArray Destination>
void scatter(const Source& source, const Indices& indices, Destination& destination,
             const StreamRef& stream = {}) {
  detail::reorder<false>(source, indices, destination, stream);
}

}  // namespace aether
