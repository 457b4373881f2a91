#pragma once

// Kokkos fences every instance when it frees memory. That would hold the caller up behind unrelated
// streams, and never return inside a kernel, so at such times memory waits here instead.

#include <cstddef>
#include <memory>

namespace aether::detail {

/// Lets go of an allocation of `bytes`, now if that cannot block, and otherwise later.
void dispose_of_memory(std::shared_ptr<const void> allocation, std::size_t bytes) noexcept;

/// The same for what finished work had captured, which may or may not own memory.
void dispose_of_captures(std::shared_ptr<const void> captures) noexcept;

/// `owner`, for an object whose end may need a lock that a caller holds while it waits for a
/// stream, as that of a NumPy array needs Python's. A stream's thread leaves it to a caller's.
std::shared_ptr<const void> foreign_owner(std::shared_ptr<const void> owner);

/// Lets go of those, if this is a caller's thread.
void release_foreign_owners() noexcept;

/// Frees what waits, if that cannot block.
void free_waiting_memory() noexcept;

/// Called before an allocation. It blocks only if so much waits that memory might run out.
void limit_waiting_memory();

/// Frees what waits even if that blocks, and tells whether there was anything. Inside parallel code
/// it frees nothing.
bool force_waiting_memory_free();

}  // namespace aether::detail
