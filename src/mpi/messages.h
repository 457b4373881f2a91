#pragma once

// MPI's calls, with their errors as exceptions and their counts in 64 bits.

#include <aether/mpi/communicator.h>

#include <chrono>
#include <vector>

namespace aether::mpi::detail {

/// Refuses to go on before MPI_Init or after MPI_Finalize.
void require_mpi(const char* function);
bool mpi_finalized();

/// Throws std::runtime_error, which starts with `what`, unless `status` is MPI_SUCCESS.
void check_mpi(int status, std::string_view what = "aether::mpi: MPI failed");

/// A duplicate of a communicator, whose errors are returned.
class Duplicate {
 public:
  /// Collective.
  explicit Duplicate(MPI_Comm original);
  Duplicate(const Duplicate&) = delete;
  Duplicate& operator=(const Duplicate&) = delete;
  ~Duplicate();

  MPI_Comm handle() const { return handle_; }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
};

/// The tags on a Communicator's handle.
inline constexpr int samples_tag = 0;
inline constexpr int unannounced_tag = 1;
inline constexpr int notice_tag = 2;

/// A synchronous send completes only once its receive has begun.
enum class Post { receive, send, synchronous_send };

/// Starts one message of any length.
MPI_Request post_bytes(Post post, std::byte* data, index_t bytes, int peer, int tag,
                       MPI_Comm communicator);

/// A message that has arrived and that no receive has taken.
struct Envelope {
  int peer;
  int tag;
  index_t bytes;
};
std::optional<Envelope> probe(int peer, int tag, MPI_Comm communicator);

/// Takes such a message and keeps none of it, which needs no memory.
void discard(const Envelope& message, MPI_Comm communicator);

bool test_all(std::span<MPI_Request> requests);

/// Returns false if the receive had its message already, which it then completes.
bool cancel_receive(MPI_Request& request);

/// For what MPI may need for as long as it runs, such as the memory of a send that nobody receives.
void keep_for_good(std::shared_ptr<const void> object);

/// What a loop does between its polls.
class Patience {
 public:
  /// Yields, but for the first few times: where ranks share a core, a spinning wait would hold up
  /// its own partner.
  void rest();
  /// True about once a second.
  bool overdue();
  bool pause() { return rest(), polls_ > eager_polls && overdue(); }

 private:
  static constexpr int eager_polls = 200;

  int polls_ = 0;
  std::optional<std::chrono::steady_clock::time_point> since_;
};

void wait_all(std::span<MPI_Request> requests);

/// Calls a non-blocking MPI function and waits for it.
template <class Function, class... Argument>
void complete(const Function& function, Argument... arguments) {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(function(arguments..., &request));
  wait_all({&request, 1});
}

/// FNV-1a, which unlike std::hash is the same in every program. It goes on from `earlier`.
std::uint64_t fingerprint(std::string_view text, std::uint64_t earlier = 0xcbf29ce484222325);

/// An exception as text, and that text thrown again as the failure of `rank`.
std::string encode_failure(const std::exception_ptr& failure);
[[noreturn]] void throw_encoded(std::string_view text, int rank, int ranks);
[[noreturn]] void throw_deserted(const char* function, int rank);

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
