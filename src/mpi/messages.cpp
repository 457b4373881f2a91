#include "messages.h"

#include <aether/memory/buffer.h>

#include <algorithm>
#include <mutex>
#include <thread>

namespace aether::mpi::detail {
namespace {

/// MPI counts in int.
constexpr index_t max_count = index_t{1} << 30;

/// One element of this type is so many bytes.
MPI_Datatype type_of_bytes(index_t bytes) {
  std::array<MPI_Datatype, 2> parts{MPI_DATATYPE_NULL, MPI_BYTE};
  check_mpi(MPI_Type_contiguous(static_cast<int>(max_count), MPI_BYTE, parts.data()));
  const std::array counts{static_cast<int>(bytes / max_count), static_cast<int>(bytes % max_count)};
  const std::array<MPI_Aint, 2> starts{0, bytes - counts[1]};
  MPI_Datatype whole = MPI_DATATYPE_NULL;
  check_mpi(MPI_Type_create_struct(2, counts.data(), starts.data(), parts.data(), &whole));
  check_mpi(MPI_Type_commit(&whole));
  MPI_Type_free(parts.data());
  return whole;
}

}  // namespace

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

void check_mpi(int status, std::string_view what) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(join({what, ": ", text.data()}));
}

Duplicate::Duplicate(MPI_Comm original) {
  complete(MPI_Comm_idup, original, &handle_);
  MPI_Comm_set_errhandler(handle_, MPI_ERRORS_RETURN);
}

Duplicate::~Duplicate() {
  if (!mpi_finalized()) MPI_Comm_free(&handle_);
}

MPI_Request post_bytes(Post post, std::byte* data, index_t bytes, int peer, int tag,
                       MPI_Comm communicator) {
  const bool is_long = bytes > max_count;
  MPI_Datatype type = is_long ? type_of_bytes(bytes) : MPI_BYTE;
  const int count = is_long ? 1 : static_cast<int>(bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  const auto start = [&](const auto& call) {
    check_mpi(call(data, count, type, peer, tag, communicator, &request));
  };
  if (post == Post::receive) {
    start(MPI_Irecv);
  } else {
    start(post == Post::send ? MPI_Isend : MPI_Issend);
  }
  if (is_long) MPI_Type_free(&type);
  return request;
}

std::optional<Envelope> probe(int peer, int tag, MPI_Comm communicator) {
  int found = 0;
  MPI_Status status;
  check_mpi(MPI_Iprobe(peer, tag, communicator, &found, &status));
  if (found == 0) return std::nullopt;
  MPI_Count bytes = 0;
  check_mpi(MPI_Get_elements_x(&status, MPI_BYTE, &bytes));
  return Envelope{status.MPI_SOURCE, status.MPI_TAG, bytes};
}

void discard(const Envelope& message, MPI_Comm communicator) {
  // The receive ends the message, and the error that it is truncated is what was asked for. Into a
  // type without gaps, an MPI may copy the whole message before it looks at the length.
  std::array<std::byte, 3> room{};
  MPI_Datatype gapped = MPI_DATATYPE_NULL;
  check_mpi(MPI_Type_vector(2, 1, 2, MPI_BYTE, &gapped));
  check_mpi(MPI_Type_commit(&gapped));
  MPI_Recv(room.data(), 1, gapped, message.peer, message.tag, communicator, MPI_STATUS_IGNORE);
  MPI_Type_free(&gapped);
}

bool test_all(std::span<MPI_Request> requests) {
  return std::ranges::all_of(requests, [](MPI_Request& request) {
    int done = 0;
    check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE));
    return done != 0;
  });
}

bool cancel_receive(MPI_Request& request) {
  MPI_Status status;
  int cancelled = 0;
  check_mpi(MPI_Cancel(&request));
  check_mpi(MPI_Wait(&request, &status));
  check_mpi(MPI_Test_cancelled(&status, &cancelled));
  return cancelled != 0;
}

void keep_for_good(std::shared_ptr<const void> object) {
  static std::mutex mutex;
  static auto& kept = *new std::vector<std::shared_ptr<const void>>;
  const std::lock_guard lock(mutex);
  kept.push_back(std::move(object));
}

void Patience::rest() {
  if (polls_ > eager_polls) return std::this_thread::yield();
  ++polls_;
}

bool Patience::overdue() {
  const auto now = std::chrono::steady_clock::now();
  if (since_ && now - *since_ < std::chrono::seconds(1)) return false;
  return std::exchange(since_, now).has_value();
}

void wait_all(std::span<MPI_Request> requests) {
  Patience patience;
  for (MPI_Request& request : requests) {
    while (!test_all({&request, 1})) patience.rest();
  }
}

std::uint64_t fingerprint(std::string_view text, std::uint64_t earlier) {
  std::uint64_t hash = earlier;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  // Its last letters have hardly reached the high bits.
  return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
}

// A letter for its type, then its message.
std::string encode_failure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::invalid_argument& error) {
    return join({"i", error.what()});
  } catch (const std::length_error& error) {
    return join({"l", error.what()});
  } catch (const std::overflow_error& error) {
    return join({"o", error.what()});
  } catch (const std::bad_alloc& error) {
    return join({"a", error.what()});
  } catch (const std::exception& error) {
    return join({"r", error.what()});
  } catch (...) {
    return "ran exception that is no std::exception";
  }
}

void throw_encoded(std::string_view text, int rank, int ranks) {
  const std::string message =
      join({text.substr(1), ranks > 1 ? join({" (on rank ", rank, ")"}) : ""});
  if (text[0] == 'i') throw std::invalid_argument(message);
  if (text[0] == 'l') throw std::length_error(message);
  if (text[0] == 'o') throw std::overflow_error(message);
  if (text[0] == 'a') throw_bad_alloc(message);
  throw std::runtime_error(message);
}

void throw_deserted(const char* function, int rank) {
  throw std::runtime_error(
      join({"aether::", function, ": rank ", rank, " has left, through ",
            "MPI_Finalize or by freeing the communicator, without this call"}));
}

}  // namespace aether::mpi::detail
