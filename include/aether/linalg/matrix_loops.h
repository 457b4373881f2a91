#pragma once

// The loops that the factorisations are written in. They are unrolled for a small matrix, plain for
// one in a thread's workspace, and shared by a crew for one in a team's. There, code outside them
// runs on every thread and only reads, and each shared loop stands between two barriers.

#include <aether/exec/crew.h>
#include <aether/expr/sample.h>

#include <algorithm>

namespace aether::linalg::detail {

using namespace aether::detail;

/// A contiguous, column-major matrix or vector in the workspace of `crew`.
template <class T, std::size_t Rank, class Crew>
struct WorkView
    : View<T, DynamicExtents<Rank>, layout_left, DeviceSpace, typename Crew::template Accessor<T>> {
  const Crew* crew;

  /// Entry k in memory.
  AETHER_INLINE T& flat(index_t k) const {
    return typename Crew::template Accessor<T>{}.access(this->data(), k);
  }
};

template <class Matrix>
concept SharedMatrix = requires(const Matrix& matrix) { matrix.crew->workers; };

/// `body(worker, workers)` on each, between two barriers.
template <class Crew, class Body>
AETHER_INLINE void each_worker(const Crew& crew, const Body& body) {
  crew.barrier();
  crew.asOneStep([&] { body(crew.worker, crew.workers); });
  crew.barrier();
}

/// The most rows or columns with which a matrix lives in registers.
inline constexpr std::size_t most_unrolled = 8;

/// The largest static extent, or dyn.
template <class Extents>
inline constexpr std::size_t longest_side = dyn;
template <std::size_t... Extent>
inline constexpr std::size_t longest_side<extents<Extent...>> =
    std::max({std::size_t{1}, Extent...});

template <class Matrix>
inline constexpr bool is_small = longest_side<typename Matrix::extents_type> <= most_unrolled;

/// `body(k)` for k from `begin` to `end - 1`, unrolled for a small Matrix.
template <class Matrix, class Body>
AETHER_INLINE void steps(index_t begin, index_t end, const Body& body) {
  if constexpr (is_small<Matrix>) {
    // With bounds that do not depend on outer loops, every compiler unrolls the whole nest.
    constexpr index_t side = longest_side<typename Matrix::extents_type>;
    AETHER_UNROLL
    for (index_t k = 0; k < side; ++k) {
      if (k >= begin && k < end) body(k);
    }
  } else {
    for (index_t k = begin; k < end; ++k) body(k);
  }
}

/// A vector is a matrix of one column.
template <class Matrix>
AETHER_INLINE index_t columns(const Matrix& matrix) {
  return Matrix::rank() == 2 ? matrix.extent(Matrix::rank() - 1) : 1;
}
template <class Matrix>
AETHER_INLINE decltype(auto) at(Matrix& matrix, index_t row, [[maybe_unused]] index_t column) {
  if constexpr (Matrix::extents_type::rank() == 2) {
    return matrix(row, column);
  } else {
    return matrix(row);
  }
}

/// `steps` for a `body` that writes `matrix`, and whose calls are independent.
template <class Matrix, class Body>
AETHER_INLINE void share_steps([[maybe_unused]] const Matrix& matrix, index_t begin, index_t end,
                               const Body& body) {
  if constexpr (SharedMatrix<Matrix>) {
    each_worker(*matrix.crew, [&](int worker, int workers) {
      for (index_t k = begin + worker; k < end; k += workers) body(k);
    });
  } else {
    steps<Matrix>(begin, end, body);
  }
}

template <class Matrix, class Body>
AETHER_INLINE void once([[maybe_unused]] const Matrix& matrix, const Body& body) {
  if constexpr (SharedMatrix<Matrix>) {
    share_steps(matrix, 0, 1, [&](index_t) { body(); });
  } else {
    body();
  }
}

/// The same with `body(r, c)` for a block of `matrix`, or for its part on and below the diagonal.
template <bool Lower = false, class Matrix, class Body>
AETHER_INLINE void share_block([[maybe_unused]] const Matrix& matrix, Range rows, Range columns,
                               const Body& body) {
  if constexpr (SharedMatrix<Matrix>) {
    each_worker(*matrix.crew, [&](int worker, int workers) {
      // The workers form a grid whose height is a power of two, so that they need no division.
      const index_t height = Kokkos::clamp<index_t>(rows.end - rows.begin, 1, workers);
      const int shift = Kokkos::bit_width(static_cast<unsigned>(height - 1));
      for (index_t c = columns.begin + (worker >> shift); c < columns.end; c += workers >> shift) {
        for (index_t r = rows.begin + (worker & ((1 << shift) - 1)); r < rows.end;
             r += 1 << shift) {
          if (!Lower || r >= c) body(r, c);
        }
      }
    });
  } else {
    steps<Matrix>(columns.begin, columns.end, [&](index_t c) {
      steps<Matrix>(Lower ? c : rows.begin, rows.end, [&](index_t r) { body(r, c); });
    });
  }
}

template <class Matrix, class Body>
AETHER_INLINE void each_entry(Matrix& matrix, const Body& body) {
  share_block(matrix, {0, matrix.extent(0)}, {0, columns(matrix)},
              [&](index_t r, index_t c) { body(at(matrix, r, c), r, c); });
}

/// What `body(k, total)` accumulates from 0 for k from `begin` to `end - 1`, on every thread.
template <Fold How, class Matrix, class Body>
AETHER_INLINE auto reduce_steps([[maybe_unused]] const Matrix& matrix, index_t begin, index_t end,
                                const Body& body) {
  typename Matrix::value_type total = 0;
  if constexpr (SharedMatrix<Matrix>) {
    const auto& crew = *matrix.crew;
    crew.asOneStep([&] {
      for (index_t k = begin + crew.worker; k < end; k += crew.workers) body(k, total);
    });
    return crew.template combine<How>(total);
  } else {
    for (index_t k = begin; k < end; ++k) body(k, total);
    return total;
  }
}

/// The same with `body(entry, total)` for each entry.
template <Fold How, class Matrix, class Body>
AETHER_INLINE auto reduce_entries(const Matrix& matrix, const Body& body) {
  if constexpr (is_item<Matrix>) {
    typename Matrix::value_type total = 0;
    each_entry(matrix, [&](const auto& entry, index_t, index_t) { body(entry, total); });
    return total;
  } else {
    return reduce_steps<How>(matrix, 0, static_cast<index_t>(matrix.size()),
                             [&](index_t k, auto& total) { body(matrix.flat(k), total); });
  }
}

}  // namespace aether::linalg::detail
