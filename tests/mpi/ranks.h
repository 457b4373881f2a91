#pragma once

#include <aether/aether.h>
#include <aether/mpi/mpi.h>

#include "support/files.h"

namespace mpi = aether::mpi;

/// Runs each test on the world's ranks in reverse order, so that code that assumes the world fails.
class Ranks : public testing::Test {
 protected:
  Ranks() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &communicator);
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &ranks);
  }
  ~Ranks() override { MPI_Comm_free(&communicator); }

  bool last() const { return rank == ranks - 1; }

  /// Sample `first + i` holds 100 times that number, plus the number of the component.
  template <class Owner>
  static void number(Owner& array, index_t first) {
    const auto host = array.hostView(aether::write);
    for (index_t i = 0; i < array.extent(2); ++i) {
      for (index_t c = 0; c < array.extent(0) * array.extent(1); ++c) {
        host(c % array.extent(0), c / array.extent(0), i) = 100 * (first + i) + c;
      }
    }
  }

  /// The sample numbers that `number` wrote, with -1 for a sample that is damaged.
  template <class Owner>
  static std::vector<index_t> numbersIn(const Owner& array) {
    const auto host = array.hostView(aether::read);
    std::vector<index_t> numbers;
    for (index_t i = 0; i < array.extent(2); ++i) {
      index_t& found = numbers.emplace_back(static_cast<index_t>(host(0, 0, i)) / 100);
      for (index_t c = 0; c < array.extent(0) * array.extent(1); ++c) {
        if (host(c % array.extent(0), c / array.extent(0), i) != 100 * found + c) found = -1;
      }
    }
    return numbers;
  }

  MPI_Comm communicator = MPI_COMM_NULL;
  int rank = 0;
  int ranks = 0;
};

/// All ranks use the folder of rank 0.
class SharedFile : public Ranks {
 protected:
  SharedFile() {
    std::string name = own.path.string();
    MPI_Bcast(name.data(), static_cast<int>(name.size()), MPI_CHAR, 0, communicator);
    file = std::filesystem::path(name) / "at 12:30, x.npy";
  }
  ~SharedFile() override { MPI_Barrier(communicator); }

  test::Folder own;
  std::filesystem::path file;
};

/// In a GPU build, whoever runs the tests says so.
inline bool mpi_takes_device_memory() {
  return !aether::detail::gpu_build || std::getenv("AETHER_TEST_GPU_AWARE_MPI") != nullptr;
}
