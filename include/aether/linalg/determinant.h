#pragma once

// A determinant is right whenever its type can hold it. The pivots' product keeps its exponent
// apart, and a matrix whose elimination might leave the range is done again with such numbers.

#include <aether/linalg/factors.h>

namespace aether::linalg::detail {
inline namespace AETHER_DETAIL_BUILD {

/// An n x n matrix of Unbounded numbers, in two arrays. It starts with only the first filled.
template <class T>
class UnboundedMatrix {
  using Entry = Unbounded<T>;

 public:
  AETHER_INLINE UnboundedMatrix(T* fractions, T* exponents, index_t n)
      : fractions_(fractions), exponents_(exponents), n_(n) {}

  [[gnu::noinline, gnu::cold]] KOKKOS_FUNCTION T determinant() const {
    Entry product{1, 0};
    for (index_t r = 0; r < n_; ++r) product.exponent += equilibrateRow(r);
    for (index_t k = 0; k < n_; ++k) {
      for (index_t r = k + 1; r < n_; ++r) {
        if (!exceeds(get(r, k), get(k, k))) continue;
        exchangeRows(k, r);
        product.fraction = -product.fraction;
      }
      if (get(k, k).fraction == 0) return 0;
      product = (product * get(k, k)).normalised();
      for (index_t r = k + 1; r < n_; ++r) {
        const Entry factor = get(r, k) / get(k, k);
        for (index_t c = k + 1; c < n_; ++c) set(r, c, get(r, c) - factor * get(k, c));
      }
    }
    return product.value();
  }

 private:
  KOKKOS_FUNCTION Entry get(index_t r, index_t c) const {
    return {fractions_[r + n_ * c], static_cast<BitsOf<T>>(exponents_[r + n_ * c])};
  }
  KOKKOS_FUNCTION void set(index_t r, index_t c, const Entry& entry) const {
    const Entry normal = entry.normalised().normalised();
    fractions_[r + n_ * c] = normal.fraction;
    exponents_[r + n_ * c] = static_cast<T>(normal.exponent);
  }
  KOKKOS_FUNCTION static bool exceeds(const Entry& a, const Entry& b) {
    return (Entry{aether::abs(a.fraction), a.exponent} - Entry{aether::abs(b.fraction), b.exponent})
               .fraction > 0;
  }
  KOKKOS_FUNCTION void exchangeRows(index_t first, index_t second) const {
    for (index_t c = 0; c < n_; ++c) {
      const Entry old = get(first, c);
      set(first, c, get(second, c));
      set(second, c, old);
    }
  }

  /// Divides a row by its largest entry's power of two, so that its scale cannot win it the pivot.
  KOKKOS_FUNCTION BitsOf<T> equilibrateRow(index_t r) const {
    BitsOf<T> largest = -exponent_bias<T>;
    for (index_t c = 0; c < n_; ++c)
      largest = Kokkos::max(largest, exponent_of(fractions_[r + n_ * c]));
    for (index_t c = 0; c < n_; ++c) set(r, c, {fractions_[r + n_ * c], -largest});
    return largest;
  }

  T* fractions_;
  T* exponents_;
  index_t n_;
};

/// The largest magnitude of the exponent of an entry that is not zero.
template <class Matrix, class V = typename Matrix::value_type>
AETHER_INLINE BitsOf<V> exponent_reach(const Matrix& a) {
  return exponent_of(reduce_entries<Fold::max>(a, [](const V& entry, V& farthest) {
    BitsOf<V> size = magnitude_bits(entry);
    // Subtracting bits from those of 1, twice, roughly gives the reciprocal.
    BitsOf<V> mirrored = aether::select(size == 0, size, 2 * bits_of(LaneOf<V>{1}) - size);
    farthest = recast<LaneOf<V>>(aether::max(aether::max(size, mirrored), bits_of(farthest)));
  }));
}

/// Replaces `result` in the `chosen` lanes. `a` and `spare` are overwritten.
template <class Source, class Matrix, class V>
AETHER_INLINE void redo_unbounded(const TruthOf<V>& chosen, const Source& source, Matrix& a,
                                  [[maybe_unused]] Matrix& spare, V& result) {
  using T = LaneOf<V>;
  if constexpr (is_item<Matrix>) {
    const auto in_lane = [&](int lane) {
      ItemOf<T, typename Matrix::extents_type> fractions(Unset{});
      ItemOf<T, typename Matrix::extents_type> exponents(Unset{});
      each_entry(fractions,
                 [&](T& entry, index_t r, index_t c) { entry = lane_of(a(r, c), lane); });
      return UnboundedMatrix<T>(fractions.data(), exponents.data(), a.extent(0)).determinant();
    };
    each_entry(a, [&](V& entry, index_t r, index_t c) { entry = source(r, c); });
    if constexpr (width_of<V> == 0) {
      result = in_lane(0);
    } else {
      for (int lane = 0; lane < width_of<V>; ++lane) {
        if (chosen[lane]) result.set(lane, in_lane(lane));
      }
    }
  } else {
    each_entry(a, [&](V& entry, index_t r, index_t c) { entry = source(r, c); });
    once(a,
         [&] { a(0, 0) = UnboundedMatrix<T>(a.data(), spare.data(), a.extent(0)).determinant(); });
    result = a(0, 0);
  }
}

/// `a` starts as a copy of `source`, and `spare` is room of the same shape. A singular matrix is no
/// failure here: its determinant is 0.
template <class Source, class Matrix, class V>
AETHER_INLINE auto det_in_place(const Source& source, Matrix& a, Matrix& spare, V& result) {
  constexpr int range = exponent_bias<LaneOf<V>>;
  const index_t n = a.extent(0);
  Verdict<V> verdict;
  verdict.requireAllFinite(a);
  BitsOf<V> reach = exponent_reach(a);
  TruthOf<V> redo = !verdict.fine() || reach > range / 4;
  if (aether::any(redo)) [[unlikely]] {
    each_entry(a, [&](V& entry, index_t, index_t) { entry = aether::select(redo, V(0), entry); });
  }
  Unbounded<V> product{1, 0};
  Verdict<V> pivots;
  eliminate(a, a, 0, pivots, [&](const auto& swapped) {
    product.fraction = aether::select(swapped, -product.fraction, product.fraction);
  });
  // Each step of the elimination can shrink an entry by the ratio of two others.
  TruthOf<V> may_underflow = reach > static_cast<int>(range / (3 * n + 1));
  steps<Matrix>(0, n, [&](index_t k) {
    auto pivot = Unbounded<V>{a(k, k), 0}.normalised();
    redo = redo || (may_underflow && pivot.exponent < -range * 3 / 4);
    product = product * pivot;
    if constexpr (!is_small<Matrix>) product = product.normalised();
  });
  redo = redo && verdict.fine();
  product.fraction = aether::select(pivots.singular() || redo, V(0), product.fraction);
  Item<V, 1> value(product.value());
  if (aether::any(redo)) [[unlikely]] {
    redo_unbounded(redo, source, a, spare, value(0));
  }
  auto status = verdict.conclude(value);
  result = value(0);
  return status;
}

/// The same for an Item, which it leaves alone.
template <class V, std::size_t N>
AETHER_INLINE auto det_of_item(const Item<V, N, N>& a, V& result) {
  Item<V, N, N> work = a;
  if constexpr (HasParts<V>) {
    Item<PartOf<V>, N> pivots(Unset{});
    lu_in_place(work, pivots);
    return det_of_factors(work, pivots, result);
  } else {
    return det_in_place(a, work, work, result);
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::linalg::detail
