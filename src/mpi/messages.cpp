#include "messages.h"

#include <algorithm>
#include <thread>

namespace aether::mpi::detail {

bool mpi_finalized() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  return finalized != 0;
}

void require_mpi(const char* function) {
  int initialized = 0;
  MPI_Initialized(&initialized);
  if (initialized == 0) refuse(function, {"MPI is not running; call MPI_Init first"});
  if (mpi_finalized()) {
    throw std::logic_error(join({"aether::", function, ": MPI has been finalized"}));
  }
}

void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(join({"aether::mpi: MPI failed: ", text.data()}));
}

void post_bytes(bool sends, std::byte* data, index_t bytes, int peer,
                const Communicator& communicator, std::vector<MPI_Request>& requests) {
  // Messages between two ranks do not overtake each other, so the parts need no tags.
  for (index_t done = 0; done < bytes; done += max_message_bytes) {
    const auto count = static_cast<int>(std::min(bytes - done, max_message_bytes));
    MPI_Request* const request = &requests.emplace_back(MPI_REQUEST_NULL);
    check_mpi(
        sends ? MPI_Isend(data + done, count, MPI_BYTE, peer, 0, communicator.handle(), request)
              : MPI_Irecv(data + done, count, MPI_BYTE, peer, 0, communicator.handle(), request));
  }
}

bool test_all(std::span<MPI_Request> requests) {
  return std::ranges::all_of(requests, [](MPI_Request& request) {
    int done = 0;
    check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
    return done != 0;
  });
}

void wait_all(std::span<MPI_Request> requests) {
  for (MPI_Request& request : requests) {
    while (!test_all({&request, 1})) std::this_thread::yield();
  }
}

}  // namespace aether::mpi::detail
