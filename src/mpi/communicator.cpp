#include <aether/memory/device.h>
#include <aether/memory/runtime.h>
#include <aether/mpi/collectively.h>

#include <bit>

#include "ballot.h"

// Each MPI declares these in a header of its own, or lacks them.
// NOLINTBEGIN(readability-identifier-naming,readability-redundant-declaration)
extern "C" {
[[gnu::weak]] int MPIX_Query_cuda_support();
[[gnu::weak]] int MPIX_Query_hip_support();
[[gnu::weak]] int MPIX_Query_rocm_support();
[[gnu::weak]] int MPIX_Query_ze_support();
}
// NOLINTEND(readability-identifier-naming,readability-redundant-declaration)

namespace aether::mpi {
namespace detail {
namespace {

using SharedCommunicator = std::shared_ptr<const Communicator>;

/// The attribute under which a user's communicator keeps its Communicator.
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

bool mpi_takes_device_buffers() {
  const auto says = [](int (*query)()) { return query != nullptr && query() == 1; };
  switch (Device::current().type()) {
    case kDLCUDA:
      return says(MPIX_Query_cuda_support);
    case kDLROCM:
      return says(MPIX_Query_hip_support) || says(MPIX_Query_rocm_support);
    case kDLOneAPI:
      return says(MPIX_Query_ze_support);
    default:
      return false;
  }
}

/// The tags that this MPI has, rounded down to a power of two.
int tag_count() {
  int* highest = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&highest), &found));
  return static_cast<int>(std::min(std::bit_floor(static_cast<unsigned>(*highest) + 1), 1U << 30));
}

}  // namespace

Communicator::Communicator(const char* function, MPI_Comm original) {
  int inter = 0;
  check_mpi(MPI_Comm_test_inter(original, &inter));
  if (inter != 0) refuse(function, {"an intercommunicator is not supported; merge it first"});
  ballot_ = Ballot::open(original);
  MPI_Comm_rank(handle(), &rank_);
  MPI_Comm_size(handle(), &size_);
  if (!gpu_build) return;
  require_kokkos(function);
  int takes = mpi_takes_device_buffers() ? 1 : 0;
  complete(MPI_Iallreduce, MPI_IN_PLACE, &takes, 1, MPI_INT, MPI_MIN, handle());
  takesDeviceBuffers = takes == 1;
}

Communicator::~Communicator() {
  if (!mpi_finalized()) failure_of([&] { ballot_->leave(); });
}

MPI_Comm Communicator::handle() const { return ballot_->handle(); }

const SharedCommunicator& Communicator::of(const char* function, MPI_Comm original) {
  require_mpi(function);
  if (original == MPI_COMM_NULL) refuse(function, {"the communicator is MPI_COMM_NULL"});
  SharedCommunicator* kept = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(original, duplicate_key(), static_cast<void*>(&kept), &found));
  if (found != 0) return *kept;
  kept = new SharedCommunicator(std::make_shared<const Communicator>(function, original));
  check_mpi(MPI_Comm_set_attr(original, duplicate_key(), kept));
  return *kept;
}

std::string Communicator::textOf(int root, std::string text) const {
  auto length = static_cast<int>(text.size());
  complete(MPI_Ibcast, &length, 1, MPI_INT, root, handle());
  text.resize(static_cast<std::size_t>(length));
  complete(MPI_Ibcast, text.data(), length, MPI_CHAR, root, handle());
  return text;
}

void Communicator::agree(const char* function, std::string_view arguments,
                         const std::function<void()>& prepare) const {
  require_mpi(function);
  Motion motion(*ballot_, Motion::blocking, 0, function, arguments,
                prepare ? failure_of(prepare) : nullptr);
  motion.wait();
  motion.conclude();
}

// No tag is given out twice, so that a message which nobody took meets no later Halo.
Channel Communicator::newChannel() const {
  const int tags = std::min(1 << 16, tag_count() / 64);
  Channel next{lastChannel_.carrier, lastChannel_.firstTag + tags, tags, lastChannel_.number + 1};
  if (!next.carrier || next.firstTag == tag_count()) {
    next.carrier = ballot_->newCarrier();
    next.firstTag = 0;
  }
  return lastChannel_ = next;
}

}  // namespace detail

void collectively(const std::function<void()>& work, MPI_Comm communicator) {
  const char* const function = "mpi::collectively";
  detail::Communicator::of(function, communicator)->agree(function, "work of its own", work);
}

}  // namespace aether::mpi
