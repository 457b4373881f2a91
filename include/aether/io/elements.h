#pragma once

// Moving elements between any memory and a dense array in a file, through one bounded buffer.

#include <aether/copy/job.h>
#include <aether/io/file.h>

namespace aether::detail {

/// Where the elements that one side holds lie in a file.
struct StoredElements {
  /// The byte of the element whose indices are all zero.
  index_t offset = 0;
  index_t elementSize = 1;
  /// Each run of so many bytes has the opposite order in memory. 1 leaves them alone.
  index_t swapWidth = 1;
  /// In elements, along the axes of the memory.
  Shape<max_rank> strides{};
};

/// Reverses each run of `width` bytes.
void reverse_bytes(std::span<std::byte> bytes, index_t width);

/// The caller has waited for the work on the memory, and these wait for their own.
void write_elements(const CopySide& source, const File& file, const StoredElements& stored,
                    const StreamRef& stream);
void read_elements(const File& file, const StoredElements& stored, const Movers& movers,
                   const CopySide& destination, const StreamRef& stream);

}  // namespace aether::detail
