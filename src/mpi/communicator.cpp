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

MPI_Request Communicator::startVote(const char* function, const std::string& arguments,
                                    const std::exception_ptr& failure, Vote& vote) const {
  // Every call starts with this same message, so it is safe whatever the other ranks are calling.
  const std::int64_t call = fingerprint(join({function, " with ", arguments}));
  vote.least = {call, -call, failure ? rank_ : size_};
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(
      MPI_Iallreduce(MPI_IN_PLACE, vote.least.data(), 3, MPI_INT64_T, MPI_MIN, handle_, &request));
  return request;
}

void Communicator::conclude(const char* function, const std::string& arguments,
                            const std::exception_ptr& failure, const Vote& vote) const {
  if (!vote.unanimous()) {
    const std::string call = join({function, " with ", arguments});
    const std::string first = textOf(0, call);
    int other = call == first ? size_ : rank_;
    complete(MPI_Iallreduce, MPI_IN_PLACE, &other, 1, MPI_INT, MPI_MIN, handle_);
    refuse(function, {"the ranks disagree: rank 0 calls ", first, ", but rank ", other, " calls ",
                      textOf(other, call)});
  }
  const auto failed = static_cast<int>(vote.least[2]);
  if (failed == size_) return;
  throw_encoded(textOf(failed, rank_ == failed ? encode_failure(failure) : ""), failed, size_);
}

void Communicator::agree(const char* function, const std::string& arguments,
                         const std::function<void()>& prepare) const {
  require_mpi(function);
  const std::exception_ptr failure = prepare ? failure_of(prepare) : nullptr;
  Vote vote;
  MPI_Request request = startVote(function, arguments, failure, vote);
  wait_all({&request, 1});
  conclude(function, arguments, failure, vote);
}

}  // namespace detail

void collectively(const std::function<void()>& work, MPI_Comm communicator) {
  const char* const function = "mpi::collectively";
  detail::Communicator::of(function, communicator)->agree(function, "work of its own", work);
}

}  // namespace aether::mpi
