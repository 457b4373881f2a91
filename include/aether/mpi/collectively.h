#pragma once

#include <aether/mpi/communicator.h>

namespace aether::mpi {

/// Runs `work`, which must not communicate, on every rank. If it throws on any, all throw the
/// message of the lowest such rank, so that none is left waiting for another.
void collectively(const std::function<void()>& work, MPI_Comm communicator);

}  // namespace aether::mpi
