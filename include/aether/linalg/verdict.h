#pragma once

// Statuses. They rest on tests of bits, so they raise no flag and hold under fast math.

#include <aether/linalg/matrix_loops.h>

namespace aether::linalg {

/// The status of a sample whose input or result holds NaN or infinity. Of the other statuses, 0
/// means success, and k > 0 that pivot k, counted from 1, is zero or, for `cholesky`, not positive.
inline constexpr int not_finite = -1;

/// The status of a sample for which `svd`, `eigh` or `polar` did not settle in 60 sweeps.
inline constexpr int not_converged = -2;

namespace detail {

/// After this many, an iteration has not converged.
inline constexpr int most_sweeps = 60;

/// Collects what went wrong with one sample, or with one in each lane.
template <class V>
class Verdict {
 public:
  using Truth = TruthOf<V>;

  AETHER_INLINE void requireFinite(const V& value) { finite_ = finite_ && aether::isfinite(value); }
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
    pivot_ = aether::select(bad && fine(), V(pivot + 1), pivot_);
  }

  AETHER_INLINE void requireConverged(const Truth& converged) {
    failIf(!converged, not_converged - 1);
  }

  /// Fills the result of each failed sample with NaN, so that it cannot pass for an answer.
  template <class Matrix>
  AETHER_INLINE void poison(Matrix& result) const {
    if (aether::all(fine())) return;
    each_entry(result, [&](V& entry, index_t, index_t) {
      entry = aether::select(fine(), entry, not_a_number<V>());
    });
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
    return static_cast<Relaned<V, int>>(
        aether::select(pivot_ == 0 && !finite_, V(int{not_finite}), pivot_));
  }

  AETHER_INLINE Truth fine() const { return pivot_ == 0 && finite_; }
  AETHER_INLINE Truth singular() const { return pivot_ != 0; }

 private:
  Truth finite_ = true;
  V pivot_ = 0;
};

}  // namespace detail
}  // namespace aether::linalg
