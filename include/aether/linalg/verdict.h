#pragma once

// Statuses. They rest on tests of bits, so they raise no flag and hold under fast math.

#include <aether/linalg/matrix_loops.h>
#include <aether/simd/complex_pack.h>

namespace aether::linalg {

/// The status of a sample whose input or result holds NaN or infinity. Of the other statuses, 0
/// means success, and k > 0 that pivot k, counted from 1, is zero or, for `cholesky`, not positive.
inline constexpr int not_finite = -1;

/// The status of a sample for which `svd`, `eigh` or `polar` did not settle in 60 sweeps.
inline constexpr int not_converged = -2;

namespace detail {

/// After this many, an iteration has not converged.
inline constexpr int most_sweeps = 60;

/// Says so if the solvers cannot take entries of this type.
template <class V>
KOKKOS_FUNCTION constexpr bool fits_solvers() {
  constexpr bool fits = FloatOrDouble<LaneOf<PartOf<V>>>;
  static_assert(fits,
                "aether::linalg: give floats, doubles, Packs of those, or a type for which "
                "aether::NumberTraits is specialised");
  return fits;
}

/// What pivots are chosen by.
AETHER_DETAIL_ANY_CALLABLE
template <class V>
AETHER_INLINE PartOf<V> magnitude(const V& x) {
  if constexpr (has_imaginary_part<V>) {
    return aether::max(aether::abs(x.real()), aether::abs(x.imag()));
  } else {
    return aether::abs(leading_part(x));
  }
}

template <class V>
AETHER_INLINE auto is_zero(const V& x) {
  if constexpr (HasParts<V>) {
    return magnitude(x) == 0;
  } else {
    return x == 0;
  }
}

/// Collects what went wrong with one sample, or with one in each lane.
template <class V>
class Verdict {
  using Part = PartOf<V>;

 public:
  using Truth = TruthOf<Part>;

  AETHER_INLINE void requireFinite(const V& value) {
    each_part([&](const Part& part) { return finite_ = finite_ && aether::isfinite(part), part; },
              value);
  }
  template <class Matrix>
  AETHER_INLINE void requireAllFinite(Matrix& matrix) {
    if constexpr (SharedMatrix<Matrix>) {
      const V others = reduce_entries<Fold::sum>(
          matrix, [](V entry, V& count) { count += aether::isfinite(entry) ? 0 : 1; });
      finite_ = finite_ && others == 0;
    } else {
      each_entry(matrix, [&](const V& entry, index_t, index_t) { requireFinite(entry); });
    }
  }

  /// Notes a bad pivot, unless something went wrong before.
  AETHER_INLINE void failIf(const Truth& bad, index_t pivot) {
    pivot_ = aether::select(bad && fine(), Part(pivot + 1), pivot_);
  }

  AETHER_INLINE void requireConverged(const Truth& converged) {
    failIf(!converged, not_converged - 1);
  }

  /// Fills the result of each failed sample with NaN, so that it cannot pass for an answer.
  template <class Matrix>
  AETHER_INLINE void poison(Matrix& result) const {
    if (aether::all(fine())) return;
    each_entry(result, [&](V& entry, index_t, index_t) { entry = poisoned(entry); });
  }
  AETHER_INLINE V poisoned(const V& entry) const {
    return each_part(
        [&](const Part& part) { return aether::select(fine(), part, not_a_number<Part>()); },
        entry);
  }

  /// Checks the results, poisons all of them if anything has failed, and gives the status.
  template <class... Matrix>
  AETHER_INLINE auto conclude(Matrix&... results) {
    (requireAllFinite(results), ...);
    (poison(results), ...);
    return status();
  }

  /// An int, or a Pack of them.
  AETHER_INLINE auto status() const {
    return static_cast<Relaned<Part, int>>(
        aether::select(pivot_ == 0 && !finite_, Part(int{not_finite}), pivot_));
  }

  AETHER_INLINE Truth fine() const { return pivot_ == 0 && finite_; }
  AETHER_INLINE Truth singular() const { return pivot_ != 0; }

 private:
  Truth finite_ = true;
  Part pivot_ = 0;
};

}  // namespace detail
}  // namespace aether::linalg
