#pragma once

#include <aether/grid/domain.h>
#include <aether/mpi/communicator.h>

namespace aether::mpi {
namespace detail {

std::shared_ptr<const Decomposition> decompose(DomainShape shape, MPI_Comm communicator);

}  // namespace detail

/// A Domain of `{nz, ny, nx}` cells, [spread over the ranks](grids.md#run-on-several-ranks) in
/// boxes whose lengths differ by one cell at most. It is collective. `split` gives the ranks along
/// each axis, and where it has 0, the call chooses the count with the least work for the busiest
/// rank.
/// @needs The same arguments on all ranks. The split fits their number, and leaves each a cell.
/// @use{mpi::decompose}
template <std::size_t Axes>
Domain<Axes> decompose(const detail::ForEachAxis<Axes>& cells, const std::array<bool, Axes>& wraps,
                       MPI_Comm communicator, const detail::ForEachAxis<Axes>& split = {}) {
  detail::DomainShape shape = detail::GridAccess::shape<Axes>(cells, wraps);
  shape.split = detail::to_three_axes<index_t, Axes>(split, 1);
  return detail::GridAccess::domain<Axes>(detail::decompose(shape, communicator));
}

}  // namespace aether::mpi
