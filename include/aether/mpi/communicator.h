#pragma once

// Aether's own communicators, and how their ranks agree that a call may go ahead.

#ifndef AETHER_HAS_MPI
#error "<aether/mpi/...> needs the CMake target aether::mpi: find_package(aether COMPONENTS mpi)"
#endif

#include <aether/core/error.h>
#include <aether/interop/dtype.h>

#include <mpi.h>

#include <exception>
#include <functional>
#include <memory>

namespace aether::mpi::detail {

using namespace aether::detail;

/// A duplicate of a user's communicator, so that no message of Aether's can meet one of theirs.
class Communicator {
 public:
  /// Collective.
  Communicator(const char* function, MPI_Comm original);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  /// The one duplicate that all blocking calls on `original` share, so that ranks that make
  /// different calls meet and notice. Collective the first time.
  static std::shared_ptr<const Communicator> of(const char* function, MPI_Comm original);

  MPI_Comm handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  /// Runs `prepare` on this rank. Then every rank throws if it threw on any, or if `function` or
  /// the description of the `arguments` is not the same on all.
  void agree(const char* function, const std::string& arguments,
             const std::function<void()>& prepare = {}) const;

  /// What `agree` reduces: the least of the calls' fingerprints, of their negatives, and of the
  /// ranks that failed.
  struct Vote {
    std::array<std::int64_t, 3> least{};
    bool unanimous() const { return least[0] == -least[1]; }
  };
  /// `agree` in two halves, between which the request must complete.
  MPI_Request startVote(const char* function, const std::string& arguments,
                        const std::exception_ptr& failure, Vote& vote) const;
  void conclude(const char* function, const std::string& arguments,
                const std::exception_ptr& failure, const Vote& vote) const;

  /// Collective. The text that `root` gives.
  std::string textOf(int root, std::string text) const;

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace aether::mpi::detail
