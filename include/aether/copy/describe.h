#pragma once

#include <aether/copy/job.h>

namespace aether {

/// What `copy` would do, and why, as `describe_copy` returns it.
/// @use{describe_copy}
struct CopyDescription {
  /// The kernel that would run; for blocked samples, that of the largest piece.
  CopyKernel kernel = CopyKernel::none;
  /// The number of axes that are left after dropping those of length 1 and merging the rest.
  int rank = 0;
  /// Whether the copy crosses between host and device memory.
  bool crossesSpaces = false;
  /// One line with the kernel, the reason for it, the merged extents and strides, and the route.
  std::string text;
};

/// Prints `description.text`.
/// @use{describe_copy}
std::ostream& operator<<(std::ostream& stream, const CopyDescription& description);

namespace detail {

CopyDescription describe(const CopyJob& job);

}  // namespace detail
}  // namespace aether
