#pragma once

// Periodic grids by hand, with Aether's layout and pages: components apart, one layer of ghosts,
// and rows that start a cache line.

#include <aether/aether.h>

#include "support/pages.h"

namespace perf {

using aether::index_t;

struct D3Q19 {
  static constexpr int count = 19;

  /// Rest, six faces and twelve edges.
  AETHER_INLINE static constexpr int move(int q, int axis) {
    if (q < 7) return q > 0 && (q - 1) / 2 == axis ? 1 - 2 * (q % 2) : 0;
    const int still = (q - 7) / 4;
    return axis == still ? 0 : 1 - 2 * ((q - 7) >> (axis == (still + 1) % 3 ? 1 : 0) & 1);
  }

  /// Relaxes `f(q)` towards equilibrium, into `out(q)`.
  template <class In, class Out>
  AETHER_INLINE static void collide(const In& f, const Out& out) {
    using Real = std::remove_cvref_t<decltype(f(0) + f(0))>;
    Real rho = 0;
    Real u[3] = {0, 0, 0};
    AETHER_UNROLL
    for (int q = 0; q < count; ++q) {
      rho += f(q);
      AETHER_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (move(q, axis) != 0) u[axis] += move(q, axis) > 0 ? f(q) : -f(q);
      }
    }
    Real volume = 1 / rho;
    AETHER_UNROLL
    for (Real& part : u) part *= volume;
    Real base = 1 - 1.5 * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    AETHER_UNROLL
    for (int q = 0; q < count; ++q) {
      Real along = 0;
      AETHER_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (move(q, axis) != 0) along += move(q, axis) > 0 ? u[axis] : -u[axis];
      }
      const double weight = q == 0 ? 1.0 / 3 : q < 7 ? 1.0 / 18 : 1.0 / 36;
      out(q) = -0.5 * f(q) + 1.5 * weight * rho * (base + along * (3 + 4.5 * along));
    }
  }
};

#if defined(_OPENMP) && !defined(AETHER_DETAIL_HAS_GPU)

template <int Count>
struct HandGrid {
  HandGrid(index_t planes, index_t rows, index_t length)
      : nz(planes),
        ny(rows),
        nx(length),
        row((nx + 9) / 8 * 8),
        plane(row * (ny + 2) % 512 == 0 ? row * (ny + 2) + 8 : row * (ny + 2)),
        pitch(((plane * (nz + 2) / 8 + 1) | 1) * 8),
        memory(like_an_array<Kokkos::View<double*>>(Count * pitch)),
        cells(memory.data() + 8 + plane + row) {}

  auto view() const {
    return aether::make_strided_view<double, Count, aether::dyn, aether::dyn, aether::dyn>(
        cells, {Count, nz, ny, nx}, {pitch, plane, row, 1});
  }

  /// Whether component q is read from beyond that side.
  static constexpr bool crosses(int q, int axis, int side) {
    return Count == 1 || D3Q19::move(q, axis) == -side;
  }

  /// The threads of an enclosing region share the planes.
  void fillWithinPlanes() const {
#pragma omp for
    for (index_t z = 0; z < nz; ++z) {
      for (int q = 0; q < Count; ++q) {
        double* const at = cells + q * pitch + z * plane;
        const bool below = crosses(q, 2, -1);
        const bool above = crosses(q, 2, 1);
        for (index_t y = 0; y < ny && (below || above); ++y) {
          if (below) at[y * row - 1] = at[y * row + nx - 1];
          if (above) at[y * row + nx] = at[y * row];
        }
        if (crosses(q, 1, -1)) std::copy_n(at + (ny - 1) * row - 1, nx + 2, at - row - 1);
        if (crosses(q, 1, 1)) std::copy_n(at - 1, nx + 2, at + ny * row - 1);
      }
    }
  }

  void fillGhosts() const {
#pragma omp parallel
    {
      fillWithinPlanes();
#pragma omp for nowait
      for (index_t y = -1; y <= ny; ++y) {
        for (int q = 0; q < Count; ++q) {
          double* const at = cells + q * pitch + y * row - 1;
          if (crosses(q, 0, -1)) std::copy_n(at + (nz - 1) * plane, nx + 2, at - plane);
          if (crosses(q, 0, 1)) std::copy_n(at, nx + 2, at + nz * plane);
        }
      }
    }
  }

  AETHER_INLINE static void update(const double* __restrict from, double* __restrict to, index_t at,
                                   index_t row, index_t plane, index_t pitch) {
    if constexpr (Count == 1) {
      to[at] = 0.4 * from[at] + 0.1 * (from[at - 1] + from[at + 1] + from[at - row] +
                                       from[at + row] + from[at - plane] + from[at + plane]);
    } else {
      const auto pulled = [=](int q) {
        return from[q * pitch + at - D3Q19::move(q, 0) * plane - D3Q19::move(q, 1) * row -
                    D3Q19::move(q, 2)];
      };
      D3Q19::collide(pulled, [=](int q) -> double& { return to[q * pitch + at]; });
    }
  }

  /// Each thread goes through its planes for `tile` rows at a time.
  [[gnu::flatten]] void stepWithOpenMp(const HandGrid& next, index_t tile) const {
    fillGhosts();
#pragma omp parallel firstprivate(tile)
    for (index_t first = 0; first < ny; first += tile) {
      const double* const from = cells;
      double* const to = next.cells;
      const index_t sizes[] = {nx, row, plane, pitch};
#pragma omp for nowait schedule(static)
      for (index_t z = 0; z < nz; ++z) {
        for (index_t y = first; y < std::min(ny, first + tile); ++y) {
          AETHER_DETAIL_INDEPENDENT
          for (index_t x = 0; x < sizes[0]; ++x)
            update(from, to, z * sizes[2] + y * sizes[1] + x, sizes[1], sizes[2], sizes[3]);
        }
      }
    }
  }

  void stepWithMdRange(const HandGrid& next) const {
    fillGhosts();
    Kokkos::parallel_for("rival", Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 0, 0}, {nz, ny, nx}),
                         [from = cells, to = next.cells, dy = row, dz = plane, dq = pitch](
                             index_t z, index_t y, index_t x) {
                           update(from, to, z * dz + y * dy + x, dy, dz, dq);
                         });
  }

  index_t nz, ny, nx, row, plane, pitch;
  Kokkos::View<double*> memory;
  double* cells;
};

#endif

}  // namespace perf
