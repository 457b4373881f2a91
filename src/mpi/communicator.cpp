#include <aether/memory/buffer.h>
#include <aether/mpi/collectively.h>

#include "messages.h"

namespace aether::mpi {
namespace detail {
namespace {

using SharedCommunicator = std::shared_ptr<const Communicator>;

/// The attribute under which a user's communicator keeps its duplicate.
int duplicate_key() {
  static const int key = [] {
    const auto forget = [](MPI_Comm, int, void* value, void*) {
      delete static_cast<SharedCommunicator*>(value);
      return MPI_SUCCESS;
    };
    int made = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &made, nullptr));
    return made;
  }();
  return key;
}

/// FNV-1a, which unlike std::hash is the same in every program.
std::int64_t fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return static_cast<std::int64_t>(hash >> 1);
}

/// An exception as a letter for its type, then its message.
std::string encode(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::invalid_argument& error) {
    return join({"i", error.what()});
  } catch (const std::length_error& error) {
    return join({"l", error.what()});
  } catch (const std::bad_alloc& error) {
    return join({"a", error.what()});
  } catch (const std::exception& error) {
    return join({"r", error.what()});
  } catch (...) {
    return "ran exception that is no std::exception";
  }
}

}  // namespace

Communicator::Communicator(const char* function, MPI_Comm original) {
  int inter = 0;
  check_mpi(MPI_Comm_test_inter(original, &inter));
  if (inter != 0) refuse(function, {"an intercommunicator is not supported; merge it first"});
  complete(MPI_Comm_idup, original, &handle_);
  MPI_Comm_set_errhandler(handle_, MPI_ERRORS_RETURN);
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

Communicator::~Communicator() {
  if (!mpi_finalized()) MPI_Comm_free(&handle_);
}

SharedCommunicator Communicator::of(const char* function, MPI_Comm original) {
  require_mpi(function);
  if (original == MPI_COMM_NULL) refuse(function, {"the communicator is MPI_COMM_NULL"});
  SharedCommunicator* kept = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(original, duplicate_key(), static_cast<void*>(&kept), &found));
  if (found != 0) return *kept;
  auto duplicate = std::make_shared<const Communicator>(function, original);
  check_mpi(MPI_Comm_set_attr(original, duplicate_key(), new SharedCommunicator(duplicate)));
  return duplicate;
}

std::string Communicator::textOf(int root, std::string text) const {
  auto length = static_cast<int>(text.size());
  complete(MPI_Ibcast, &length, 1, MPI_INT, root, handle_);
  text.resize(static_cast<std::size_t>(length));
  complete(MPI_Ibcast, text.data(), length, MPI_CHAR, root, handle_);
  return text;
}

void Communicator::throwEverywhere(int failed, const std::exception_ptr& failure) const {
  const std::string text = textOf(failed, rank_ == failed ? encode(failure) : "");
  const std::string message = text.substr(1) + (size_ > 1 ? join({" (on rank ", failed, ")"}) : "");
  if (text[0] == 'i') throw std::invalid_argument(message);
  if (text[0] == 'l') throw std::length_error(message);
  if (text[0] == 'a') throw_bad_alloc(message);
  throw std::runtime_error(message);
}

void Communicator::agree(const char* function, const std::string& arguments,
                         const std::function<void()>& prepare) const {
  require_mpi(function);
  std::exception_ptr failure;
  try {
    if (prepare) prepare();
  } catch (...) {
    failure = std::current_exception();
  }
  // Every call starts with this same message, so it is safe whatever the other ranks are calling.
  const std::string call = join({function, " with ", arguments});
  std::array<std::int64_t, 3> least{fingerprint(call), -fingerprint(call), failure ? rank_ : size_};
  complete(MPI_Iallreduce, MPI_IN_PLACE, least.data(), 3, MPI_INT64_T, MPI_MIN, handle_);
  if (least[0] != -least[1]) {
    const std::string first = textOf(0, call);
    int other = call == first ? size_ : rank_;
    complete(MPI_Iallreduce, MPI_IN_PLACE, &other, 1, MPI_INT, MPI_MIN, handle_);
    refuse(function, {"the ranks disagree: rank 0 calls ", first, ", but rank ", other, " calls ",
                      textOf(other, call)});
  }
  if (least[2] < size_) throwEverywhere(static_cast<int>(least[2]), failure);
}

}  // namespace detail

void collectively(const std::function<void()>& work, MPI_Comm communicator) {
  const char* const function = "mpi::collectively";
  detail::Communicator::of(function, communicator)->agree(function, "work of its own", work);
}

}  // namespace aether::mpi
