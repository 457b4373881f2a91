#pragma once

// MPI's calls, with their errors as exceptions and their counts in 64 bits.

#include <aether/mpi/communicator.h>

#include <vector>

namespace aether::mpi::detail {

/// MPI counts in int, so longer messages go in parts of this size.
inline constexpr index_t max_message_bytes = index_t{1} << 30;

/// Refuses to go on before MPI_Init or after MPI_Finalize.
void require_mpi(const char* function);
bool mpi_finalized();

/// Throws std::runtime_error unless `status` is MPI_SUCCESS.
void check_mpi(int status);

/// Starts sending to `peer`, or receiving from it, and appends to `requests`.
void post_bytes(bool sends, std::byte* data, index_t bytes, int peer,
                const Communicator& communicator, std::vector<MPI_Request>& requests);

bool test_all(std::span<MPI_Request> requests);

/// Yields between polls: where ranks share a core, a spinning wait would hold up its own partner.
void wait_all(std::span<MPI_Request> requests);

/// Calls a non-blocking MPI function and waits for it.
template <class Function, class... Argument>
void complete(const Function& function, Argument... arguments) {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(function(arguments..., &request));
  wait_all({&request, 1});
}

}  // namespace aether::mpi::detail
