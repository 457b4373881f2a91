#pragma once

// Finds the elements that a kernel has left out, by a pattern that it is unlikely to write: a NaN
// of its own, or a large integer. Integers of one or two bytes have none to spare, and always pass.

#include <aether/core/footprint.h>
#include <aether/exec/stream.h>

#include <vector>

namespace aether::detail {

void mark_unwritten(const Footprint& view, bool floating, const StreamRef& stream);

/// The index of the first element that still has the mark, or nothing. It waits for `stream`.
std::vector<index_t> find_unwritten(const Footprint& view, bool floating, const StreamRef& stream);

}  // namespace aether::detail
