#pragma once

// Reordering samples on the device.

#include <aether/algorithm/indexed.h>

namespace aether {
namespace detail {

template <bool Gather, class Source, class Indices, class Destination>
struct ReorderKernel {
  Source source;
  Indices indices;
  Destination destination;

  /// An index of the listed side.
  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    const index_t at[] = {index...};
    constexpr std::size_t components = sizeof...(Index) - Indices::rank();
    move(Axes<components>{}, Axes<Indices::rank() - 1>{}, at, at + components,
         at[sizeof...(Index) - 1]);
  }

  template <std::size_t... Axis, std::size_t... Slot>
  AETHER_INLINE void move(std::index_sequence<Axis...>, std::index_sequence<Slot...>,
                          [[maybe_unused]] const index_t* component,
                          [[maybe_unused]] const index_t* slot, index_t position) const {
    const auto chosen = static_cast<index_t>(read_element(indices(slot[Slot]..., position)));
    if constexpr (Gather) {
      if constexpr (!gpu_build) {
        // The CPU cannot guess these addresses, but the indices tell them well in advance.
        const index_t later = Kokkos::min(position + 64, indices.extent(sizeof...(Slot)) - 1);
        __builtin_prefetch(
            &source(component[Axis]..., read_element(indices(slot[Slot]..., later))));
      }
      destination(component[Axis]..., slot[Slot]..., position) = source(component[Axis]..., chosen);
    } else {
      destination(component[Axis]..., chosen) = source(component[Axis]..., slot[Slot]..., position);
    }
  }
};

/// Unchecked. The listed side is visited in its memory order.
template <bool Gather, class Source, class Indices, class Destination>
void launch_reorder(const std::string& label, const Source& source, const Indices& indices,
                    const Destination& destination, const DeviceExecutionSpace& space,
                    const IndexReport* report = nullptr) {
  run_unless_reported(
      label, aether::indices(std::get<Gather ? 1 : 0>(std::tie(source, destination))),
      ReorderKernel<Gather, Source, Indices, Destination>{source, indices, destination}, space,
      report);
}

template <Name Call, bool Gather, class Source, class Indices, class Destination>
void reorder_bound(const Bound<Source>& source, const Bound<Indices>& indices,
                   const Bound<Destination>& destination, const StreamRef& stream) {
  const char* const function = Call.text;
  static_assert(std::integral<typename Indices::value_type>,
                "aether::gather and scatter: the indices must be integers");
  require_on_device(source, indices, destination);
  check_listed_shape<Gather>(function, source, indices, destination);
  if (may_overlap(destination.footprint, source.footprint) ||
      may_overlap(destination.footprint, indices.footprint)) {
    refuse(function, {"the destination is also an input; write x = gather(x, indices)"});
  }
  const auto samples =
      static_cast<index_t>(Gather ? source.view.samples() : destination.view.samples());
  const bool overwrites = Gather && !StreamAccess::reportsAtSync(stream);
  const std::array operands{
      indices.operand("indices", Intent::read), source.operand("source", Intent::read),
      destination.operand("destination", overwrites ? Intent::write : Intent::read_write)};
  launch_indexed({function, samples, !Gather}, indices.view, operands, stream,
                 [from = source.view, chosen = indices.view, to = destination.view](
                     const DeviceExecutionSpace& space, const IndexReport* report) {
                   launch_reorder<Gather>(label<Call>(), from, chosen, to, space, report);
                 });
}

template <Name Call, bool Gather, class Source, class Indices, class Destination>
void reorder(const Source& source, const Indices& indices, Destination& destination,
             const StreamRef& stream) {
  const Region region(Call.text);
  if constexpr (!ArrayOrView<Indices>) require_indices<Indices>();
  const auto& values = in_memory(source, stream);
  const auto& chosen = in_memory(indices, stream);
  reorder_bound<Call, Gather>(bind_input(values), bind_input(chosen), bind_output(destination),
                              stream);
}

/// An uninitialised Array for the listed side.
template <class Source, class Indices>
auto array_for_gather(const Source& source, const Indices& indices) {
  const auto shape = listed_shape(source, indices);
  if constexpr (Indices::rank() == 1) {
    return array_like("gather", source, shape);
  } else {
    using Extents = ListedExtents<Source, Indices>;
    return BasicArray<typename Source::value_type, Extents,
                      OwnedLayout<typename Source::layout_type>>(
        "aether::gather", checked_extents<Extents>("gather", shape), uninitialized);
  }
}

}  // namespace detail

/// Sets `destination[k] = source[indices[k]]`, on the device. With several indices in a sample, it
/// sets `destination(c..., a..., k) = source(c..., indices(a..., k))`.
/// @needs The indices are integers, not a mask, and each names a sample of `source`. `destination`
/// has the components of `source` and then the axes of `indices`, and shares no memory with either.
/// @throws std::invalid_argument for an index out of range: at once or, with a Stream, from its
/// `sync()`. Nothing is written.
/// @use{gather}
template <detail::Batch Source, detail::Batch Indices, detail::ArrayOrView Destination>
void gather(const Source& source, const Indices& indices, Destination&& destination,
            const StreamRef& stream = {}) {
  detail::reorder<"gather", true>(source, indices, destination, stream);
}

/// As `gather` with a destination, into a new Array. That has the layout of `source`, or
/// `layout_soa` in place of `layout_stride`, and the label and options of an Array if each sample
/// has one index.
/// @needs The indices are integers, not a mask, and each names a sample of `source`.
/// @throws std::invalid_argument for an index out of range: at once or, with a Stream, from its
/// `sync()`.
/// @use{gather_new}
template <detail::Batch Source, detail::Batch Indices>
auto gather(const Source& source, const Indices& indices, const StreamRef& stream = {}) {
  const detail::Region region("gather");
  if constexpr (!detail::ArrayOrView<Indices>) detail::require_indices<Indices>();
  const auto& values = detail::in_memory(source, stream);
  const auto& chosen = detail::in_memory(indices, stream);
  auto result = detail::array_for_gather(values, chosen);
  aether::gather(values, chosen, result, stream);
  return result;
}

/// Sets `destination[indices[k]] = source[k]`, the reverse of `gather`. Other samples keep their
/// values.
/// @needs The indices are integers, and each names a different sample of `destination`. `source`
/// has the components of `destination` and then the axes of `indices`. `destination` shares no
/// memory with either.
/// @throws std::invalid_argument for an index that is out of range or repeated: at once or, with a
/// Stream, from its `sync()`. Nothing is written.
/// @use{scatter}
template <detail::Batch Source, detail::Batch Indices, detail::ArrayOrView Destination>
void scatter(const Source& source, const Indices& indices, Destination&& destination,
             const StreamRef& stream = {}) {
  detail::reorder<"scatter", false>(source, indices, destination, stream);
}

}  // namespace aether
