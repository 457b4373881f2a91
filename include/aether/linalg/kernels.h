#pragma once

// What needs Kokkos Kernels. <aether/linalg/linalg.h> includes this where the CMake target
// aether::kernels is linked. Its routines get contiguous copies, finite and scaled to about 1,
// since some assume contiguous workspace or square their entries.

#include <aether/linalg/batch.h>
#include <aether/linalg/jacobi.h>

#include <KokkosBatched_ApplyQ_Decl.hpp>
#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Trsm_Decl.hpp>

namespace aether::linalg {
namespace detail {

namespace batched = KokkosBatched;

template <class Data>
using Unowned =
    Kokkos::View<Data, Kokkos::LayoutLeft, DeviceSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class Matrix>
AETHER_INLINE auto as_matrix(const Matrix& matrix) {
  return Unowned<typename Matrix::value_type**>(matrix.data(), matrix.extent(0), columns(matrix));
}
template <class Vector>
AETHER_INLINE auto as_vector(const Vector& vector) {
  return Unowned<typename Vector::value_type*>(vector.data(), vector.extent(0));
}

template <class Matrix>
concept InKokkosTeam = requires(const Matrix& matrix) { matrix.crew->link.member; };

/// Kokkos Kernels' team routines end without a barrier.
struct KokkosKernelsEngine {
  using TeamMember = DeviceLink::Member;

  template <class L, class B>
  AETHER_INLINE static void solveWithFactor(const L& l, B& b) {
    solveTriangle<batched::Trans::NoTranspose>(l, b);
    solveTriangle<batched::Trans::Transpose>(l, b);
  }

  template <class T, class A, class B, class C>
  AETHER_INLINE static void multiplyAdd(T alpha, const A& a, const B& b, C& c) {
    using AsIs = batched::Trans::NoTranspose;
    if constexpr (InKokkosTeam<C>) {
      batched::TeamGemm<TeamMember, AsIs, AsIs, batched::Algo::Gemm::Unblocked>::invoke(
          *c.crew->link.member, alpha, as_matrix(a), as_matrix(b), T{1}, as_matrix(c));
      c.crew->barrier();
    } else {
      once(c, [&] {
        batched::SerialGemm<AsIs, AsIs, batched::Algo::Gemm::Blocked>::invoke(
            alpha, as_matrix(a), as_matrix(b), T{1}, as_matrix(c));
      });
    }
  }

  /// Multiplies `target`, a part of `owner`, by the Householder reflectors in `columns`.
  template <class Owner, class Columns, class Taus, class Target, class Work>
  AETHER_INLINE static void reflect(const Owner& owner, const Columns& columns, const Taus& taus,
                                    const Target& target, const Work& work) {
    using batched::Side, batched::Trans, batched::Algo;
    if constexpr (InKokkosTeam<Owner>) {
      batched::TeamVectorApplyQ<TeamMember, Side::Left, Trans::NoTranspose,
                                Algo::ApplyQ::Unblocked>::invoke(*owner.crew->link.member, columns,
                                                                 taus, target, work);
      owner.crew->barrier();
    } else {
      once(owner, [&] {
        batched::SerialApplyQ<Side::Left, Trans::NoTranspose, Algo::ApplyQ::Unblocked>::invoke(
            columns, taus, target, work);
      });
    }
  }

 private:
  template <class Transposition, class L, class B>
  AETHER_INLINE static void solveTriangle(const L& l, B& b) {
    using T = typename L::value_type;
    using batched::Side, batched::Uplo, batched::Diag, batched::Algo;
    if constexpr (InKokkosTeam<B>) {
      batched::TeamTrsm<TeamMember, Side::Left, Uplo::Lower, Transposition, Diag::NonUnit,
                        Algo::Trsm::Unblocked>::invoke(*b.crew->link.member, T{1}, as_matrix(l),
                                                       as_matrix(b));
      b.crew->barrier();
    } else {
      once(b, [&] {
        batched::SerialTrsm<Side::Left, Uplo::Lower, Transposition, Diag::NonUnit,
                            Algo::Trsm::Unblocked>::invoke(T{1}, as_matrix(l), as_matrix(b));
      });
    }
  }
};

/// Divides by the largest magnitude and returns it. A matrix that is not finite becomes zero.
template <class Matrix, class T>
AETHER_INLINE T normalise(Matrix& matrix, Verdict<T>& verdict) {
  verdict.requireAllFinite(matrix);
  const T largest = reduce_entries<Fold::max>(
      matrix, [](T entry, T& most) { most = aether::max(most, aether::abs(entry)); });
  const bool usable = verdict.status() == 0 && largest > 0;
  each_entry(matrix, [&](T& entry, index_t, index_t) { entry = usable ? entry / largest : 0; });
  return usable ? largest : 0;
}

/// Turns column k, from the diagonal down, into a Householder reflector as ApplyQ reads it,
/// and returns its tau. Entries too small to square count as zero.
template <class Matrix>
KOKKOS_FUNCTION auto make_reflector(const Matrix& a, index_t k) {
  using T = typename Matrix::value_type;
  constexpr T tiny = Kokkos::Experimental::epsilon_v<T> * Kokkos::Experimental::epsilon_v<T>;
  const T below = reduce_steps<Fold::sum>(a, k + 1, a.extent(0), [&](index_t r, T& sum) {
    if (Kokkos::abs(a(r, k)) < tiny) a(r, k) = 0;
    sum += a(r, k) * a(r, k);
  });
  const T top = a(k, k);
  const T diagonal = below == 0 ? -top : -Kokkos::copysign(Kokkos::sqrt(top * top + below), top);
  once(a, [&] { a(k, k) = diagonal; });
  if (below == 0) return T{0.5};
  const T head = top - diagonal;
  share_steps(a, k + 1, a.extent(0), [&](index_t r) { a(r, k) /= head; });
  return (1 + below / (head * head)) / 2;
}

/// Overwrites `a`, whose entries are about 1, with R, and sets the square `q`. SerialQR itself will
/// not do: in version 4.5 it overruns a tall matrix, and squares remainders that may underflow.
template <class Scratch, class Matrix>
KOKKOS_FUNCTION void factor_qr(Scratch& scratch, Matrix a, Matrix q) {
  using T = typename Matrix::value_type;
  using Engine = KokkosKernelsEngine;
  const index_t m = a.extent(0);
  const index_t n = a.extent(1);
  const index_t reflectors = Kokkos::min(m, n);
  const auto taus = scratch.take(reflectors);
  const auto work = as_vector(scratch.take(m + n));
  const auto block = [&](index_t row, index_t first, index_t end) {
    return Kokkos::subview(as_matrix(a), Kokkos::pair(row, m), Kokkos::pair(first, end));
  };
  for (index_t k = 0; k < reflectors; ++k) {
    const T tau = make_reflector(a, k);
    once(a, [&] { taus(k) = tau; });
    if (k + 1 < n)
      Engine::reflect(a, block(k, k, k + 1), Unowned<T*>(&taus(k), 1), block(k, k + 1, n), work);
  }
  set_identity(q);
  if (reflectors > 0)
    Engine::reflect(a, block(0, 0, reflectors), as_vector(taus), as_matrix(q), work);
  each_entry(a, [](T& entry, index_t r, index_t c) { entry = r <= c ? entry : 0; });
}

struct OnlyLarge {
  static constexpr bool has_small_form = false;
  static constexpr bool can_fail = true;
};

struct Svd : OnlyLarge {
  static constexpr Name name = "linalg::svd";
  static constexpr SampleShape shapes[] = {SampleShape::matrix('m', 'n'),
                                           SampleShape::matrix('m', 'm'), SampleShape::vector('p'),
                                           SampleShape::matrix('n', 'n')};

  template <class Scratch, class A, class U, class S, class Vt>
  AETHER_INLINE int operator()(Scratch& scratch, const A& a, const U& u, const S& s,
                               const Vt& vt) const {
    using T = typename A::value_type;
    // The transpose of a wide matrix is tall, with the two rotations exchanged.
    const index_t m = a.extents().extent(0);
    const index_t n = a.extents().extent(1);
    const bool wide = m < n;
    auto matrix = scratch.take(wide ? n : m, wide ? m : n);
    each_entry(matrix, [&](T& entry, index_t r, index_t c) { entry = wide ? a(c, r) : a(r, c); });
    auto left = scratch.take(matrix.extent(0), matrix.extent(0));
    auto right = scratch.take(matrix.extent(1), matrix.extent(1));
    auto values = scratch.like(s);
    Verdict<T> verdict;
    const T scale = normalise(matrix, verdict);
    verdict.requireConverged(orthogonalise_columns(matrix, right, values));
    // With orthogonal columns R is diagonal, and Q completes them to a basis.
    factor_qr(scratch, matrix, left);
    each_entry(right,
               [&](T& entry, index_t, index_t c) { entry = matrix(c, c) < 0 ? -entry : entry; });
    each_entry(values, [&](T& value, index_t, index_t) { value *= scale; });
    const int status = verdict.conclude(left, values, right);
    store(wide ? right : left, u);
    store(values, s);
    each_entry(wide ? left : right, [&](T entry, index_t r, index_t c) { vt(c, r) = entry; });
    return status;
  }
};

struct Qr : OnlyLarge {
  static constexpr Name name = "linalg::qr";
  static constexpr SampleShape shapes[] = {
      SampleShape::matrix('m', 'n'), SampleShape::matrix('m', 'm'), SampleShape::matrix('m', 'n')};

  template <class Scratch, class A, class Q, class R>
  AETHER_INLINE int operator()(Scratch& scratch, const A& a, const Q& q, const R& r) const {
    using T = typename A::value_type;
    auto matrix = scratch.load(a);
    auto rotation = scratch.like(q);
    Verdict<T> verdict;
    const T scale = normalise(matrix, verdict);
    factor_qr(scratch, matrix, rotation);
    each_entry(matrix, [&](T& entry, index_t, index_t) { entry *= scale; });
    const int status = verdict.conclude(rotation, matrix);
    store(rotation, q);
    store(matrix, r);
    return status;
  }
};

/// What factor_qr takes from the workspace.
template <class A>
index_t spare_room(const A& a) {
  return 3 * std::max(a.extent(0), a.extent(1));
}

}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// Factors each sample as `a = u diag(s) vt`, with orthogonal `u` and `vt` and falling `s`. Errors
/// are relative to the matrix's norm. It returns a status for each: 0, or `not_finite` or
/// `not_converged` with results of NaN.
/// @needs The CMake target `aether::kernels`, and operands as for `solve`. `a` is m x n, `u` is m x
/// m, `s` is a vector of min(m, n), and `vt` is n x n.
/// @use{linalg::svd}
template <detail::Batch A, class U, class S, class Vt>
[[nodiscard]] Array<int> svd(const A& a, U&& u, S&& s, Vt&& vt, const StreamRef& stream = {}) {
  if (s.extent(0) != std::min(a.extent(0), a.extent(1))) {
    detail::refuse("linalg::svd",
                   {"the matrices are ", detail::shape_of(a.extents()),
                    ", which does not give the singular values ", detail::shape_of(s.extents())});
  }
  return detail::run_batch(detail::Svd{}, detail::spare_room(a), stream, detail::bind_input(a),
                           detail::bind_output(u), detail::bind_output(s), detail::bind_output(vt));
}

/// Factors each sample as `a = q r`, with an orthogonal `q` and an upper triangular `r`, whose
/// diagonal may be negative. It returns a status for each: 0, or `not_finite` with results of NaN.
/// @needs The CMake target `aether::kernels`, and operands as for `solve`. `a` and `r` are m x n,
/// and `q` is m x m.
/// @use{linalg::qr}
template <detail::Batch A, class Q, class R>
[[nodiscard]] Array<int> qr(const A& a, Q&& q, R&& r, const StreamRef& stream = {}) {
  return detail::run_batch(detail::Qr{}, detail::spare_room(a), stream, detail::bind_input(a),
                           detail::bind_output(q), detail::bind_output(r));
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg
