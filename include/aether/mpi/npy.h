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

/// Collective. Writes all ranks' parts as the file that aether::save_npy would write of the whole,
/// through MPI-IO. A failure on any rank throws on all, and leaves an older file as it was.
template <detail::Savable Source>
void save_npy(const std::filesystem::path& path, const Source& part, const Partition& partition,
              NpyOptions options = {}, const StreamRef& stream = {}) {
  const auto with_source = [&](detail::FunctionRef<const detail::NpySource&> use) {
    detail::with_npy_source(part, stream, use);
  };
  detail::save_npy(path, with_source, partition, options, stream);
}

/// Collective. Reads an even share of a file's samples on each rank, as aether::load_npy reads all,
/// and returns that Partition. A file that any rank cannot take throws on all, and changes nothing.
template <detail::Copyable Destination>
Partition load_npy(const std::filesystem::path& path, Destination&& part, MPI_Comm communicator,
                   NpyOptions options = {}, const StreamRef& stream = {}) {
  return detail::load_npy(
      path, detail::npy_destination(part), *detail::Communicator::of("mpi::load_npy", communicator),
      [&](index_t samples) { return Partition(samples, communicator); }, options, stream);
}

/// The same with the shares of `partition`, which must count the file's samples.
template <detail::Copyable Destination>
void load_npy(const std::filesystem::path& path, Destination&& part, const Partition& partition,
              NpyOptions options = {}, const StreamRef& stream = {}) {
  detail::load_npy(
      path, detail::npy_destination(part), detail::communicator_of(partition),
      [&](index_t) { return partition; }, options, stream);
}

}  // namespace aether::mpi
