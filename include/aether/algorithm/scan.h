#pragma once

#include <aether/algorithm/input.h>
#include <aether/algorithm/prefix_sums.h>

#include <bit>

namespace aether {
namespace detail {

/// An integer sum, and every bit that any of its terms has. Those tell whether a partial sum can
/// exceed the total.
struct SumAndBits {
  std::uint64_t sum = 0;
  std::uint64_t bits = 0;

  AETHER_INLINE SumAndBits& operator+=(const SumAndBits& other) {
    sum += other.sum;
    bits |= other.bits;
    return *this;
  }
  AETHER_INLINE friend SumAndBits operator+(SumAndBits a, const SumAndBits& b) { return a += b; }
};

/// The terms of a scan into elements of type T. Integers add up in 64 bits, and the rest as
/// doubles.
template <class Source, class T>
struct ViewTerms {
  using Total = std::conditional_t<std::is_integral_v<T>, SumOf<typename Source::value_type>, T>;
  /// Whether a sum may not fit.
  static constexpr bool narrows = std::is_integral_v<T>;

  Source source;

  AETHER_INLINE auto operator()(index_t k) const {
    const auto term = +read_element(source(k));
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<double>(term);
    } else {
      return SumAndBits{static_cast<std::uint64_t>(term), static_cast<std::uint64_t>(term)};
    }
  }

  template <class Sum>
  AETHER_INLINE static Total valueOf(const Sum& sum) {
    if constexpr (narrows) {
      return static_cast<Total>(sum.sum);
    } else {
      return static_cast<Total>(sum);
    }
  }
};

/// Calls `store(position, sum)` for each element of a scan's destination.
template <bool Inclusive, class Terms, class Store>
struct EmitSums {
  Store store;

  template <class Sum>
  AETHER_INLINE void operator()(index_t k, const Sum& before, const Sum& after) const {
    store(k, Terms::valueOf(Inclusive ? after : before));
  }
};

template <class Destination>
struct StoreSum {
  Destination destination;

  template <class Total>
  AETHER_INLINE void operator()(index_t k, Total sum) const {
    destination(k) = static_cast<typename Destination::value_type>(sum);
  }
};

/// Finds the first position whose sum does not fit a T, or the 64 bits in which it is computed.
template <bool Inclusive, class T, class Total>
struct FindMisfit {
  index_t* first;

  AETHER_INLINE void operator()(index_t k, const SumAndBits& before,
                                const SumAndBits& after) const {
    // Only the first sum that wraps is sure to show, which is enough.
    const auto term = static_cast<Total>(after.sum - before.sum);
    const bool falls = static_cast<Total>(after.sum) < static_cast<Total>(before.sum);
    if (falls != (compare_by_value(term, 0) < 0)) report(Inclusive ? k : k + 1);
    if (!holds<T>(static_cast<Total>(Inclusive ? after.sum : before.sum))) report(k);
  }

  AETHER_INLINE void report(index_t position) const {
    if (position < Kokkos::atomic_load(first)) Kokkos::atomic_min(first, position);
  }
};

/// Throws std::overflow_error unless the first `stored` sums fit a T, and the total its own type.
template <bool Inclusive, class T, class Source>
void require_sums_fit(const char* function, const PrefixSums<ViewTerms<Source, T>>& sums,
                      index_t terms, index_t stored) {
  using Total = typename ViewTerms<Source, T>::Total;
  const int length_bits = std::bit_width(static_cast<std::uint64_t>(terms));
  if (std::is_same_v<T, Total> && 8 * sizeof(typename Source::value_type) + length_bits < 64)
    return;
  const SumAndBits all = sums.total();
  if (std::bit_width(all.bits) + length_bits < 64 && holds<T>(all.sum)) return;

  Array<index_t> first("aether::scan::misfit", 1, uninitialized);
  first.fill(stored > terms && !holds<T>(static_cast<Total>(all.sum)) ? terms : terms + 1);
  const FindMisfit<Inclusive, T, Total> find{first.deviceView(read_write).data()};
  StreamRef().finish();
  sums.run(find);
  const index_t position = first.hostView(read)(0);
  if (position > terms) return;
  throw std::overflow_error(
      join({"aether::", function, ": the sum at position ", position, " does not fit the ",
            8 * sizeof(T), std::is_signed_v<T> ? "-bit signed" : "-bit unsigned",
            " integers of the destination; use ", sizeof(T) < 8 ? "index_t" : "double"}));
}

/// Refuses unequal lengths, and any overlap but that of a scan in place.
void check_scan(const char* function, const Footprint& source, const Footprint& destination,
                bool takes_total);

template <Name Call, bool Inclusive, class Source, class Destination>
auto scan(const Bound<Source>& source, const Bound<Destination>& destination,
          const StreamRef& stream) {
  using T = typename Destination::value_type;
  using Term = typename Source::value_type;
  static_assert(
      Source::rank() == 1 && Destination::rank() == 1 && RealNumber<Term> && Vectorisable<T>,
      "aether: a scan takes one real number for each sample, and gives integers, floats "
      "or doubles");
  static_assert(std::is_integral_v<Term> || !std::is_integral_v<T>,
                "aether: this scan would truncate floating values; use aether::cast");
  using Terms = ViewTerms<Source, T>;
  require_on_device(source, destination);
  check_scan(Call.text, source.footprint, destination.footprint, !Inclusive);

  const index_t count = source.view.extent(0);
  const index_t stored = destination.view.extent(0);
  const std::array operands{
      source.operand("source", Intent::read),
      destination.operand("destination", Terms::narrows ? Intent::read_write : Intent::write)};
  typename Terms::Total total{};
  run_and_wait(Call.text, operands, stream, [&](const DeviceExecutionSpace& space) {
    const PrefixSums sums(label<Call>(), Terms{source.view}, count, space);
    if constexpr (Terms::narrows) require_sums_fit<Inclusive>(Call.text, sums, count, stored);
    total = Terms::valueOf(
        sums.run(EmitSums<Inclusive, Terms, StoreSum<Destination>>{{destination.view}}));
    if (stored == count) return;
    aether::parallel_for(label<Call>(), aether::range(count, stored),
                         FillKernel<Destination>{destination.view, static_cast<T>(total)}, space);
  });
  return total;
}

}  // namespace detail

/// Sets `destination[k]` to the sum of the terms before k, and returns the total. Integers add up
/// in 64 bits, and floats add up as doubles. It waits for `stream`.
/// @return A number.
/// @needs One real number for each sample, on the device; integers, if `destination` holds
/// integers. `destination` has as many samples, or one more, which gets the total. It may be
/// `source`, but not overlap it otherwise.
/// @throws std::overflow_error if a sum does not fit the destination's integers, or the total 64
/// bits. Nothing is written.
/// @use{exclusive_scan}
template <detail::Batch Source, detail::ArrayOrView Destination>
auto exclusive_scan(const Source& source, Destination&& destination, const StreamRef& stream = {}) {
  const detail::Region region("exclusive_scan");
  const auto& terms = detail::in_memory(source, stream);
  return detail::scan<"exclusive_scan", false>(detail::bind_input(terms),
                                               detail::bind_output(destination), stream);
}

/// Sets `destination[k]` to the sum of the terms up to and including k, and returns the total. It
/// adds and waits as `exclusive_scan` does.
/// @return A number.
/// @needs As for `exclusive_scan`, but with equally many samples.
/// @throws std::overflow_error if a sum does not fit the destination's integers, or the total 64
/// bits. Nothing is written.
/// @use{inclusive_scan}
template <detail::Batch Source, detail::ArrayOrView Destination>
auto inclusive_scan(const Source& source, Destination&& destination, const StreamRef& stream = {}) {
  const detail::Region region("inclusive_scan");
  const auto& terms = detail::in_memory(source, stream);
  return detail::scan<"inclusive_scan", true>(detail::bind_input(terms),
                                              detail::bind_output(destination), stream);
}

}  // namespace aether
