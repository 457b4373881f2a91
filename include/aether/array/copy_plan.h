#pragma once

#include <aether/array/bound.h>
#include <aether/array/copy.h>

namespace aether {

/// A `copy` that has been checked and planned once, to be run again and again. It refers to the
/// elements of its operands as an expression does: it keeps Arrays and Kokkos::Views alive, and
/// refuses to run once an Array has been resized.
class CopyPlan {
 public:
  /// Throws what `copy` would, and writes nothing.
  template <detail::Copyable Source, detail::Copyable Destination>
  CopyPlan(const Source& source, Destination&& destination)
      : job_(detail::make_job(source, destination, true)),
        plan_(detail::check_copy("CopyPlan", job_)),
        source_(detail::link_to(source)),
        destination_(detail::link_to(destination)) {}

  /// Copies, as `copy(source, destination, stream)` does.
  void run(const StreamRef& stream = {}) const;

  /// Runs a copy on the host up to 30 times in different ways, and keeps the fastest for `run`.
  /// Other copies run once. Either way, the destination then holds the source's values.
  void tune();

 private:
  detail::CopyJob job_;
  detail::StridedPlan plan_;
  detail::ArrayLink source_;
  detail::ArrayLink destination_;
};

}  // namespace aether
