#pragma once

// One number for the samples of all ranks.

#include <aether/expr/reduce.h>
#include <aether/mpi/allreduce.h>

namespace aether::mpi {
namespace detail {

template <Reduction How, class Source>
auto reduce_over_ranks(const char* function, const Source& source, MPI_Comm communicator,
                       const StreamRef& stream) {
  static_assert(
      !OnCells<Source>,
      "aether::mpi: a reduction of Grids covers all ranks; write aether::sum, min or max");
  const Region region(function);
  const auto own = [&] {
    if constexpr (How == Reduction::sum) {
      return aether::sum(source, stream);
    } else if constexpr (How == Reduction::min) {
      return aether::min(source, stream);
    } else {
      return aether::max(source, stream);
    }
  };
  using Result = decltype(own());
  using Carried = std::conditional_t<std::is_same_v<Result, Half>, float, Result>;
  Carried value{};
  Contribution contribution{function};
  contribution.isEmpty = How != Reduction::sum && size_of(source.extents()) == 0;
  try {
    if (!contribution.isEmpty) value = own();
  } catch (...) {
    contribution.failure = std::current_exception();
  }
  allreduce_each(std::span(&value, 1), {}, How, communicator, contribution);
  return static_cast<Result>(value);
}

}  // namespace detail

/// The sum of all elements of an Array, a view or an expression on all ranks, as `aether::sum`
/// gives it for one. It is collective, takes one allreduce, and waits for `stream`. A rank may have
/// no samples, and a failure on any throws on all.
/// @return A number.
/// @needs The same element type on all ranks.
/// @throws std::overflow_error on every rank, if an integer sum, of one rank or of all, does not
/// fit.
/// @use{mpi::sum}
template <detail::Batch Source>
auto sum(const Source& source, MPI_Comm communicator, const StreamRef& stream = {}) {
  return detail::reduce_over_ranks<Reduction::sum>("mpi::sum", source, communicator, stream);
}

/// As `sum` over all ranks, for the least element, or NaN if any is.
/// @return A number.
/// @needs Some rank has an element.
/// @use{mpi::sum}
template <detail::Batch Source>
auto min(const Source& source, MPI_Comm communicator, const StreamRef& stream = {}) {
  return detail::reduce_over_ranks<Reduction::min>("mpi::min", source, communicator, stream);
}

/// As `sum` over all ranks, for the greatest element, or NaN if any is.
/// @return A number.
/// @needs Some rank has an element.
/// @use{mpi::sum}
template <detail::Batch Source>
auto max(const Source& source, MPI_Comm communicator, const StreamRef& stream = {}) {
  return detail::reduce_over_ranks<Reduction::max>("mpi::max", source, communicator, stream);
}

}  // namespace aether::mpi
