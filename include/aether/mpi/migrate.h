#pragma once

// Samples that change their rank.

#include <aether/mpi/records.h>

namespace aether::mpi {
namespace detail {

/// A migration without its types.
struct Migration {
  RecordFormat format;
  /// Checks the fields and returns them.
  std::function<std::vector<Mirror*>()> fields;
  std::function<Array<index_t>()> destinations;
  std::function<void(const Parcel&)> pack;
  std::function<void(const Parcel&)> unpack;
};

std::size_t migrate(const Migration& job, MPI_Comm communicator, const StreamRef& stream);

}  // namespace detail

/// Collective. Moves sample k of all fields to the rank `destinations[k]`, in place, with one
/// message from each rank to each other that gets any. The samples that stay come first, in their
/// order. The new ones follow, by the rank that they left and then in their order there; their
/// number is returned. If it throws, it does so on every rank, and no sample has moved.
/// `destinations` may read the fields. It waits for `stream`.
template <class... Field, detail::Batch Destinations>
std::size_t migrate(const Zip<Field...>& fields, const Destinations& destinations,
                    MPI_Comm communicator, const StreamRef& stream = {}) {
  static_assert(
      detail::rank_of<Destinations> == 1 && std::integral<typename Destinations::value_type>,
      "aether::mpi::migrate: give one rank for each sample");
  using detail::RecordMove;
  const char* const function = "mpi::migrate";
  const auto arrays = detail::ZipAccess::fields(fields);
  const detail::RecordFormat format = detail::format_of(arrays);
  const auto mirrors = [&] {
    const auto all = detail::ZipAccess::growable(fields);
    return std::vector(all.begin(), all.end());
  };
  const auto ranks = [&] {
    const auto& values = detail::in_memory(destinations, stream);
    Array<index_t> wide("aether::mpi::migrate::ranks", values.samples(), uninitialized);
    aether::copy(values, wide, stream);
    return wide;
  };
  const auto pack = [&](const detail::Parcel& parcel) {
    detail::move_records<RecordMove::pack>(function, format, parcel, detail::bind_inputs(arrays),
                                           stream);
  };
  const auto unpack = [&](const detail::Parcel& parcel) {
    detail::move_records<RecordMove::unpack>(function, format, parcel, detail::bind_outputs(arrays),
                                             stream);
  };
  return detail::migrate({format, mirrors, ranks, pack, unpack}, communicator, stream);
}

/// The same for one Array.
template <detail::AnyArray Field, detail::Batch Destinations>
std::size_t migrate(Field& field, const Destinations& destinations, MPI_Comm communicator,
                    const StreamRef& stream = {}) {
  return mpi::migrate(aether::zip(field), destinations, communicator, stream);
}

}  // namespace aether::mpi
