#pragma once

// Reordering samples on the device.

#include <aether/algorithm/index_check.h>
#include <aether/array/bound.h>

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

/// A GPU's stream finds bad indices without the host, so its kernel must look at the report.
template <class Kernel>
struct UnlessReported {
  Kernel kernel;
  const IndexReport* report;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    if (report == nullptr || report->position == IndexReport::none) kernel(index...);
  }
};

/// Unchecked. The side without indices is visited in its memory order.
template <bool Gather, class Source, class Indices, class Destination>
void launch_reorder(const std::string& label, const Source& source, const Indices& indices,
                    const Destination& destination, const DeviceExecutionSpace& space,
                    [[maybe_unused]] const IndexReport* report = nullptr) {
  using Kernel = ReorderKernel<Gather, Source, Indices, Destination>;
  const Kernel kernel{source, indices, destination};
  const auto range = aether::indices(std::get<Gather ? 1 : 0>(std::tie(source, destination)));
  if constexpr (gpu_build) {
    aether::parallel_for(label, range, UnlessReported<Kernel>{kernel, report}, space);
  } else {
    aether::parallel_for(label, range, kernel, space);
  }
}

template <bool Gather, class Source, class Indices, class Destination>
void check_reorder(const char* function, const Bound<Source>& source, const Bound<Indices>& indices,
                   const Bound<Destination>& destination) {
  using From = Components<typename Source::extents_type>;
  using To = Components<typename Destination::extents_type>;
  static_assert(Indices::rank() == 1 && std::integral<typename Indices::value_type>,
                "aether::gather and scatter: the indices must be integer scalars");
  static_assert(can_match<typename From::type, typename To::type>(),
                "aether::gather and scatter: the samples' static extents differ");
  static_assert(device_can_access<typename Source::memory_space> &&
                    device_can_access<typename Indices::memory_space> &&
                    device_can_access<typename Destination::memory_space>,
                "aether::gather and scatter: a view must be in device memory");
  const std::size_t listed = Gather ? destination.view.samples() : source.view.samples();
  if (From::from(source.view.extents()) != To::from(destination.view.extents()) ||
      listed != indices.view.samples()) {
    refuse(function,
           {"the shapes do not fit: source is ", source.footprint.shape(), ", destination is ",
            destination.footprint.shape(), ", and there are ", indices.view.samples(), " indices"});
  }
  if (may_overlap(destination.footprint, source.footprint) ||
      may_overlap(destination.footprint, indices.footprint)) {
    refuse(function, {"the destination is also an input; write x = gather(x, indices)"});
  }
}

template <Name Call, bool Gather, class Source, class Indices, class Destination>
void reorder(const Bound<Source>& source, const Bound<Indices>& indices,
             const Bound<Destination>& destination, const StreamRef& stream) {
  const char* const function = Call.text;
  check_reorder<Gather>(function, source, indices, destination);
  const auto samples =
      static_cast<index_t>(Gather ? source.view.samples() : destination.view.samples());
  const auto check = [=, chosen = indices.view](const DeviceExecutionSpace& space) {
    check_indices(function, chosen, samples, !Gather, space);
  };
  const auto move = [from = source.view, chosen = indices.view, to = destination.view](
                        const DeviceExecutionSpace& space, const IndexReport* report = nullptr) {
    launch_reorder<Gather>(label<Call>(), from, chosen, to, space, report);
  };

  // A Stream checks later, so the destination's values must survive a failure.
  const bool checks_later = StreamAccess::reportsAtSync(stream);
  const std::array operands{
      indices.operand("indices", Intent::read), source.operand("source", Intent::read),
      destination.operand("destination",
                          Gather && !checks_later ? Intent::write : Intent::read_write)};
  if (!checks_later) {
    launch_and_wait(function, std::span(operands).first(1), stream,
                    [&] { StreamAccess::runHere(stream, check); });
  }
  launch(function, operands, stream, [&] {
    if (!checks_later) return stream.submit(move);
    if constexpr (gpu_build) {
      const IndexSearch search(function, samples, !Gather,
                               std::is_signed_v<typename Indices::value_type>);
      stream.submit([search, move, chosen = indices.view](const DeviceExecutionSpace& space) {
        search_indices(search, chosen, space);
        move(space, search.report());
      });
      search.raise(stream);
    } else {
      stream.submit([check, move](const DeviceExecutionSpace& space) {
        check(space);
        move(space);
      });
    }
  });
}

}  // namespace detail

/// `destination[k] = source[indices[k]]`. An index out of range throws and nothing is written.
template <detail::ArrayOrView Source, detail::ArrayOrView Indices, detail::ArrayOrView Destination>
void gather(const Source& source, const Indices& indices, Destination&& destination,
            const StreamRef& stream = {}) {
  detail::reorder<"gather", true>(detail::bind_input(source), detail::bind_input(indices),
                                  detail::bind_output(destination), stream);
}

/// A new Array of the samples `source[indices[k]]`. It is like an Array `source`, and has the
/// layout of a view, or layout_soa in place of layout_stride.
template <detail::ArrayOrView Source, detail::ArrayOrView Indices>
auto gather(const Source& source, const Indices& indices, const StreamRef& stream = {}) {
  auto shape = detail::shape_of(source.extents());
  shape.back() = indices.extent(0);
  auto result = detail::array_like("gather", source, shape);
  aether::gather(source, indices, result, stream);
  return result;
}

/// `destination[indices[k]] = source[k]`. An index that is out of range or repeated throws, and
/// nothing is written.
template <detail::ArrayOrView Source, detail::ArrayOrView Indices, detail::ArrayOrView Destination>
void scatter(const Source& source, const Indices& indices, Destination&& destination,
             const StreamRef& stream = {}) {
  detail::reorder<"scatter", false>(detail::bind_input(source), detail::bind_input(indices),
                                    detail::bind_output(destination), stream);
}

}  // namespace aether
