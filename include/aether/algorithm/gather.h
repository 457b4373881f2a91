#pragma once

// Reordering samples on the device.

#include <aether/algorithm/indexed.h>

namespace aether {
namespace detail {

template <Name Call, Move Way, class Table, class Indices, class Listed>
void move_indexed(const Bound<Table>& table, const Bound<Indices>& indices,
                  const Bound<Listed>& listed, const StreamRef& stream) {
  require_indices<Indices>();
  require_on_device(table, indices, listed);
  check_listed_shape<Way>(Call.text, table, indices, listed);
  constexpr bool scatters = Way == Move::into_table;
  const Footprint& written = scatters ? table.footprint : listed.footprint;
  if (may_overlap(table.footprint, listed.footprint) || may_overlap(written, indices.footprint)) {
    refuse(Call.text, {"the destination is also an input; write x = gather(x, indices)"});
  }
  const bool overwrites = !scatters && !StreamAccess::reportsAtSync(stream);
  const Intent writing = overwrites ? Intent::write : Intent::read_write;
  const std::array operands{
      indices.operand("indices", Intent::read),
      scatters ? listed.operand("source", Intent::read) : table.operand("source", Intent::read),
      scatters ? table.operand("destination", writing) : listed.operand("destination", writing)};
  const MoveSamples<Way, Table, Indices, Listed> kernel{table.view, indices.view, listed.view};
  launch_indexed(
      {Call.text, static_cast<index_t>(table.view.samples()), scatters}, indices.view, operands,
      stream, [kernel](const DeviceExecutionSpace& space, const IndexReport* report) {
        run_unless_reported(label<Call>(), aether::indices(kernel.listed), kernel, space, report);
      });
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
  const detail::Region region("gather");
  const auto& values = detail::in_memory(source, stream);
  const auto& chosen = detail::in_memory(indices, stream);
  detail::move_indexed<"gather", detail::Move::from_table>(
      detail::bind_input(values), detail::bind_input(chosen), detail::bind_output(destination),
      stream);
}

/// As `gather` with a destination, into a new Array. That has the layout of `source`, or
/// `layout_soa` in place of `layout_stride`, and the label and options of an Array if each sample
/// has one index.
/// @return A new Array.
/// @needs The indices are integers, not a mask, and each names a sample of `source`.
/// @throws std::invalid_argument for an index out of range: at once or, with a Stream, from its
/// `sync()`.
/// @use{gather_new}
template <detail::Batch Source, detail::Batch Indices>
auto gather(const Source& source, const Indices& indices, const StreamRef& stream = {}) {
  const detail::Region region("gather");
  const auto& values = detail::in_memory(source, stream);
  const auto& chosen = detail::in_memory(indices, stream);
  auto result = detail::array_for_gather(values, chosen);
  aether::gather(values, chosen, result, stream);
  return result;
}

/// Sets `destination[indices[k]] = source[k]`, the reverse of `gather`. Other samples keep their
/// values.
/// @needs The indices are integers, not a mask, and each names a different sample of `destination`.
/// `source` has the components of `destination` and then the axes of `indices`. `destination`
/// shares no memory with either.
/// @throws std::invalid_argument for an index that is out of range or repeated: at once or, with a
/// Stream, from its `sync()`. Nothing is written.
/// @use{scatter}
template <detail::Batch Source, detail::Batch Indices, detail::ArrayOrView Destination>
void scatter(const Source& source, const Indices& indices, Destination&& destination,
             const StreamRef& stream = {}) {
  const detail::Region region("scatter");
  const auto& values = detail::in_memory(source, stream);
  const auto& chosen = detail::in_memory(indices, stream);
  detail::move_indexed<"scatter", detail::Move::into_table>(detail::bind_output(destination),
                                                            detail::bind_input(chosen),
                                                            detail::bind_input(values), stream);
}

}  // namespace aether
