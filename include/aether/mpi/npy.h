#pragma once

// One .npy file for the samples of all ranks.

#include <aether/io/npy.h>
#include <aether/mpi/partition.h>

namespace aether::mpi {
namespace detail {

/// `with_source` calls its argument with this rank's part, or throws.
void save_npy(const std::filesystem::path& path,
              FunctionRef<FunctionRef<const NpySource&>> with_source, const Partition& partition,
              NpyOptions options, const StreamRef& stream);

/// `divide` gives the partition, and is collective.
Partition load_npy(const std::filesystem::path& path, const NpyDestination& destination,
                   const Communicator& communicator,
                   const std::function<Partition(index_t samples)>& divide, NpyOptions options,
                   const StreamRef& stream);

}  // namespace detail

/// Writes all ranks' parts as the one file that `aether::save_npy` would write of the whole. It is
/// collective, goes through MPI-IO, and waits for `stream`. A failure on any rank throws on all,
/// and leaves an older file as it was.
/// @needs `part` has `partition.localSamples()` samples. All ranks give the same path, partition,
/// element type and components, agree on `samples_first`, and see the same file there.
/// @throws std::runtime_error if the file cannot be written.
/// @use{mpi::save_npy}
template <detail::Savable Source>
void save_npy(const std::filesystem::path& path, const Source& part, const Partition& partition,
              NpyOptions options = {}, const StreamRef& stream = {}) {
  const auto with_source = [&](detail::FunctionRef<const detail::NpySource&> use) {
    detail::with_npy_source(part, stream, use);
  };
  detail::save_npy(path, with_source, partition, options, stream);
}

/// Reads an even share of a file's samples on each rank, and returns that Partition. It is
/// collective, and otherwise like `aether::load_npy`. A failure on any rank throws on all.
/// @needs All ranks give the same path, agree on `samples_first`, and see the same file there. Its
/// samples fit `part`, and a view has as many as this rank's share.
/// @throws std::invalid_argument for [a file that is damaged or not supported](files.md#load),
/// before anything changes.
/// @throws std::runtime_error if the file cannot be read.
/// @use{mpi::save_npy}
template <detail::Copyable Destination>
Partition load_npy(const std::filesystem::path& path, Destination&& part, MPI_Comm communicator,
                   NpyOptions options = {}, const StreamRef& stream = {}) {
  return detail::load_npy(
      path, detail::npy_destination(part), *detail::Communicator::of("mpi::load_npy", communicator),
      [&](index_t samples) { return Partition(samples, communicator); }, options, stream);
}

/// As `load_npy` with a communicator, in the shares of `partition`. It throws the same.
/// @needs Also, `partition` counts the file's samples.
/// @use{mpi::load_npy}
template <detail::Copyable Destination>
void load_npy(const std::filesystem::path& path, Destination&& part, const Partition& partition,
              NpyOptions options = {}, const StreamRef& stream = {}) {
  detail::load_npy(
      path, detail::npy_destination(part), *detail::communicator_of(partition),
      [&](index_t) { return partition; }, options, stream);
}

}  // namespace aether::mpi
