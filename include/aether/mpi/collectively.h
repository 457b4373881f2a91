#pragma once

#include <aether/mpi/communicator.h>

namespace aether::mpi {

/// Runs `work` on every rank, and throws on all if it threw on any, so that none is left waiting
/// for another. It is collective.
/// @needs The work does not communicate (unchecked).
/// @throws std::runtime_error on every rank, with the message of the lowest rank that failed. A
/// `std::invalid_argument`, `std::length_error`, `std::overflow_error` or `std::bad_alloc` keeps
/// that type.
/// @use{mpi::collectively}
void collectively(const std::function<void()>& work, MPI_Comm communicator);

}  // namespace aether::mpi
