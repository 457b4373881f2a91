#pragma once

#include <aether/array/bound.h>
#include <aether/array/copy.h>

namespace aether {

/// A `copy` that has been checked and planned once, to be [run again and
/// again](copy.md#repeat-a-small-copy). It keeps Arrays and Kokkos views alive; the memory behind a
/// view or an mdspan is yours to keep.
/// @use{CopyPlan}
class CopyPlan {
 public:
  /// Checks and plans the copy, and writes nothing.
  /// @needs As for `copy`. Neither side is a `Tensor`.
  template <detail::Copyable Source, detail::Copyable Destination>
  CopyPlan(const Source& source, Destination&& destination)
      : job_(detail::make_job(source, destination, true)),
        plan_(detail::check_copy("CopyPlan", job_)),
        source_(detail::link_to(source)),
        destination_(detail::link_to(destination)) {}

  /// Copies the source's present values, as `copy(source, destination, stream)` does.
  /// @throws std::invalid_argument if either side is an Array that has been resized or reallocated
  /// since the plan was made.
  void run(const StreamRef& stream = {}) const;

  /// Runs a copy on the host 9 times, with and without streaming stores, and keeps the faster way.
  /// Other copies run once. Either way, the destination then holds the source's values.
  /// @throws std::invalid_argument as `run` does.
  void tune();

 private:
  detail::CopyJob job_;
  detail::StridedPlan plan_;
  detail::ArrayLink source_;
  detail::ArrayLink destination_;
};

}  // namespace aether
