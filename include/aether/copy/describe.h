#pragma once

#include <aether/copy/job.h>

namespace aether {

/// What `copy` would do, and why.
struct CopyDescription {
  CopyKernel kernel = CopyKernel::none;
  /// The number of axes that are left after dropping and merging.
  int rank = 0;
  /// Whether the copy crosses between host and device memory.
  bool crossesSpaces = false;
  std::string text;
};

std::ostream& operator<<(std::ostream& stream, const CopyDescription& description);

namespace detail {

CopyDescription describe(const CopyJob& job);

}  // namespace detail
}  // namespace aether
