#pragma once

#include <aether/algorithm/input.h>
#include <aether/algorithm/prefix_sums.h>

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
  static constexpr bool narrows = sizeof(T) < sizeof(Total) || MixedSigns<T, Total>;

  Source source;

  AETHER_INLINE auto operator()(index_t k) const {
    const auto term = +read_element(source(k));
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<double>(term);
    } else if constexpr (narrows) {
      return SumAndBits{static_cast<std::uint64_t>(term), static_cast<std::uint64_t>(term)};
    } else {
      return static_cast<std::uint64_t>(term);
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

template <class T>
struct FindMisfit {
  index_t* first;

  template <class Total>
  AETHER_INLINE void operator()(index_t k, Total sum) const {
    if (!holds<T>(sum) && k < Kokkos::atomic_load(first)) Kokkos::atomic_min(first, k);
  }
};

/// Throws std::overflow_error unless the first `stored` sums fit a T.
template <bool Inclusive, class T, class Terms>
void require_sums_fit(const char* function, const PrefixSums<Terms>& sums, index_t terms,
                      index_t stored) {
  const SumAndBits all = sums.total();
  const bool terms_are_small = all.bits >> 32 == 0 && terms >> 32 == 0;
  if (terms_are_small && all.sum >> 63 == 0 && holds<T>(all.sum)) return;

  Array<index_t> first("aether::scan::misfit", 1, uninitialized);
  first.fill(holds<T>(Terms::valueOf(all)) ? stored : terms);
  const FindMisfit<T> find{first.deviceView(read_write).data()};
  StreamRef().finish();
  sums.run(EmitSums<Inclusive, Terms, FindMisfit<T>>{find});
  const index_t position = first.hostView(read)(0);
  if (position >= stored) return;
  throw std::overflow_error(
      join({"aether::", function, ": the sum at position ", position, " does not fit the ",
            8 * sizeof(T), std::is_signed_v<T> ? "-bit signed" : "-bit unsigned",
            " integers of the destination; use index_t"}));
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
    if constexpr (Terms::narrows) require_sums_fit<Inclusive, T>(Call.text, sums, count, stored);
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
/// in 64 bits and wrap there, and floats add up as doubles. It waits for `stream`.
/// @needs One real number for each sample, on the device; integers, if `destination` holds
/// integers. `destination` has as many samples, or one more, which gets the total. It may be
/// `source`, but not overlap it otherwise.
/// @throws std::overflow_error if a sum does not fit a destination of narrower integers, or of the
/// other signedness. Nothing is written.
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
/// @needs As for `exclusive_scan`, but with equally many samples.
/// @throws std::overflow_error if a sum does not fit a destination of narrower integers, or of the
/// other signedness. Nothing is written.
/// @use{inclusive_scan}
template <detail::Batch Source, detail::ArrayOrView Destination>
auto inclusive_scan(const Source& source, Destination&& destination, const StreamRef& stream = {}) {
  const detail::Region region("inclusive_scan");
  const auto& terms = detail::in_memory(source, stream);
  return detail::scan<"inclusive_scan", true>(detail::bind_input(terms),
                                              detail::bind_output(destination), stream);
}

}  // namespace aether
