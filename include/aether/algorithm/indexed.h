#pragma once

// What gather, scatter and scatter_add share.

#include <aether/algorithm/index_check.h>
#include <aether/algorithm/input.h>
#include <aether/algorithm/move_samples.h>

namespace aether::detail {

template <std::size_t... Component, std::size_t... Slot>
extents<Component..., Slot..., dyn> join_extents(const extents<Component...>&,
                                                 const extents<Slot...>&);

template <class Table, class Indices>
Shape<Table::rank() - 1 + Indices::rank()> listed_shape(const Table& table,
                                                        const Indices& indices) {
  Shape<Table::rank() - 1 + Indices::rank()> shape{};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] =
        axis + 1 < Table::rank() ? table.extent(axis) : indices.extent(axis + 1 - Table::rank());
  }
  return shape;
}

template <class Table, class Indices>
using ListedExtents =
    decltype(join_extents(typename Components<typename Table::extents_type>::type{},
                          typename Components<typename Indices::extents_type>::type{}));

[[noreturn]] void refuse_listed_shape(const char* function, Move way, const Footprint& table,
                                      const Footprint& indices, const Footprint& listed);

template <Move Way, class Table, class Indices, class Listed>
void check_listed_shape(const char* function, const Bound<Table>& table,
                        const Bound<Indices>& indices, const Bound<Listed>& listed) {
  static_assert(can_match<ListedExtents<Table, Indices>, typename Listed::extents_type>(),
                "aether::gather and scatter: the samples' static extents differ; the listed side "
                "has the other's components, and then the axes of the indices");
  if (shape_of(listed.view.extents()) != listed_shape(table.view, indices.view)) {
    refuse_listed_shape(function, Way, table.footprint, indices.footprint, listed.footprint);
  }
}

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

template <class Range, class Kernel>
void run_unless_reported(const std::string& label, const Range& range, const Kernel& kernel,
                         const DeviceExecutionSpace& space,
                         [[maybe_unused]] const IndexReport* report) {
  if constexpr (gpu_build) {
    aether::parallel_for(label, range, UnlessReported<Kernel>{kernel, report}, space);
  } else {
    aether::parallel_for(label, range, kernel, space);
  }
}

/// Checks the indices, which are the first operand, and then runs `work(space, report)`. A Stream
/// checks later, so there the destination's values must survive a failure.
template <class Indices, class Work>
void launch_indexed(const IndexRule& rule, const Indices& indices,
                    std::span<const Operand> operands, const StreamRef& stream, const Work& work) {
  const auto check = [=](const DeviceExecutionSpace& space) {
    check_indices(rule, indices, space);
  };
  const bool checks_later = StreamAccess::reportsAtSync(stream);
  if (!checks_later) {
    launch_and_wait(rule.function, operands.first(1), stream,
                    [&] { StreamAccess::runHere(stream, check); });
  }
  launch(rule.function, operands, stream, [&] {
    if (!checks_later) {
      stream.submit([work](const DeviceExecutionSpace& space) { work(space, nullptr); });
    } else if constexpr (gpu_build) {
      search_indices(rule, indices, stream, work);
    } else {
      stream.submit([check, work](const DeviceExecutionSpace& space) {
        check(space);
        work(space, nullptr);
      });
    }
  });
}

}  // namespace aether::detail
