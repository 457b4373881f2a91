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

/// The elements of `all` from `corner` on, but at most `extents`.
Footprint box_of(const Footprint& all, const Shape<max_rank>& corner,
                 const Shape<max_rank>& extents);

/// Cuts the indices from `begin` to `end` at the multiples of `tile`, and calls `visit(corner,
/// extents)` for each piece, with the last axis running fastest.
void for_each_tile(std::span<const index_t> begin, std::span<const index_t> end,
                   std::span<const index_t> tile,
                   FunctionRef<std::span<const index_t>, std::span<const index_t>> visit);

/// Reverses each run of `width` bytes.
void reverse_bytes(std::span<std::byte> bytes, index_t width);

/// The caller has waited for the work on the memory, and these wait for their own.
void write_elements(const CopySide& source, const File& file, const StoredElements& stored,
                    const StreamRef& stream);
void read_elements(const File& file, const StoredElements& stored, const Movers& movers,
                   const CopySide& destination, const StreamRef& stream);

}  // namespace aether::detail
