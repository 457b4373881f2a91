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

class Ballot;
struct Carrier;

/// The tags of one Halo, on a communicator that it shares with many others.
struct Channel {
  std::shared_ptr<Carrier> carrier;
  int firstTag = 0;
  int tags = 0;
  /// The Halos of a Communicator are numbered from 1, alike on all ranks.
  std::int64_t number = 0;
};

/// What all calls on a user's communicator share, so that ranks that make different calls meet and
/// notice. It works on duplicates, so that no message of Aether's can meet one of the user's.
class Communicator {
 public:
  /// Collective.
  Communicator(const char* function, MPI_Comm original);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  /// Collective the first time.
  static const std::shared_ptr<const Communicator>& of(const char* function, MPI_Comm original);

  /// For what follows an `agree`.
  MPI_Comm handle() const;
  int rank() const { return rank_; }
  int size() const { return size_; }
  Ballot& ballot() const { return *ballot_; }

  /// Runs `prepare` on this rank. Then every rank throws if it threw on any, if `function` or the
  /// description of the `arguments` is not the same on all, or if a rank has left.
  void agree(const char* function, std::string_view arguments,
             const std::function<void()>& prepare = {}) const;

  /// Collective. The text that `root` gives.
  std::string textOf(int root, std::string text) const;

  /// Collective, after an `agree`.
  Channel newChannel() const;

  /// Whether MPI says on every rank that it takes the GPU's memory. Tests may set it.
  mutable bool takesDeviceBuffers = false;

 private:
  std::shared_ptr<Ballot> ballot_;
  int rank_ = 0;
  int size_ = 1;
  mutable Channel lastChannel_;
};

}  // namespace aether::mpi::detail
