#pragma once

#include <aether/exec/stream.h>
#include <aether/memory/buffer.h>

namespace aether::detail {

/// Buffers for one stream at a time, whose order makes their reuse safe.
struct Staging {
  /// Two boxes, so that the host can work on one while the other travels.
  BufferPtr host;
  BufferPtr device;
  index_t boxBytes = 0;
  /// Does that work of the host's for a deferred stream. Made when first needed.
  std::unique_ptr<Stream> helper;
  /// Only ever compared; `lastUse` keeps its address from being used again.
  const Queue* user = nullptr;
  Event lastUse;
};

/// Buffers that work on `stream` may use from now on. As many are kept as streams have ever staged
/// at the same time.
Staging take_staging(const StreamRef& stream, index_t box_bytes);

/// `stream` must have been made to wait for all uses of `staging`.
void give_back(Staging staging, const StreamRef& stream);

}  // namespace aether::detail
