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

/// Moves sample k of all fields to the rank `destinations[k]`, in place, and returns how many came
/// to this rank. It is collective, and waits for `stream`. The samples that stay come first, in
/// their order. The new ones follow, by the rank that they left and then in their order there.
/// @needs One rank of the communicator for each sample; `destinations` may read the fields. These
/// [can grow](arrays.md#grow-and-shrink), and have the same types and components on all ranks.
/// @throws std::invalid_argument on every rank, if a need is broken on any, and likewise
/// `std::bad_alloc`. No sample has then moved.
/// @use{mpi::migrate}
template <class... Field, detail::Batch Destinations>
std::size_t migrate(const Zip<Field...>& fields, const Destinations& destinations,
                    MPI_Comm communicator, const StreamRef& stream = {}) {
  static_assert(
      detail::rank_of<Destinations> == 1 && std::integral<typename Destinations::value_type>,
      "aether::mpi::migrate: give one rank for each sample");
  detail::require_indices<Destinations>();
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

/// As `migrate` of a `zip`, for one Array. It needs and throws the same.
/// @use{mpi::migrate_array}
template <detail::AnyArray Field, detail::Batch Destinations>
std::size_t migrate(Field& field, const Destinations& destinations, MPI_Comm communicator,
                    const StreamRef& stream = {}) {
  return mpi::migrate(aether::zip(field), destinations, communicator, stream);
}

}  // namespace aether::mpi
