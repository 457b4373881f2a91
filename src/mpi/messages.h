#pragma once

// MPI's calls, with their errors as exceptions and their counts in 64 bits.

#include <aether/mpi/communicator.h>

#include <vector>

namespace aether::mpi::detail {

/// Refuses to go on before MPI_Init or after MPI_Finalize.
void require_mpi(const char* function);
bool mpi_finalized();

/// Throws std::runtime_error, which starts with `what`, unless `status` is MPI_SUCCESS.
void check_mpi(int status, std::string_view what = "aether::mpi: MPI failed");

/// A synchronous send completes only once its receive has begun.
enum class Post { receive, send, synchronous_send };

/// Starts one message of any length.
MPI_Request post_bytes(Post post, std::byte* data, index_t bytes, int peer, int tag,
                       const Communicator& communicator);

/// A message that has arrived and that no receive has taken.
struct Envelope {
  int peer;
  int tag;
  index_t bytes;
};
std::optional<Envelope> probe(int peer, int tag, const Communicator& communicator);

/// Takes such a message and keeps none of it, which needs no memory.
void discard(const Envelope& message, const Communicator& communicator);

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

/// FNV-1a, which unlike std::hash is the same in every program. It is not negative.
std::int64_t fingerprint(std::string_view text);

/// An exception as text, and that text thrown again as the failure of `rank`.
std::string encode_failure(const std::exception_ptr& failure);
[[noreturn]] void throw_encoded(std::string_view text, int rank, int ranks);

/// What `work` throws, or null.
template <class Work>
std::exception_ptr failure_of(const Work& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace aether::mpi::detail
