// Selection without sorting. A histogram of the values' leading bits says in which bins the wanted
// ranks lie, and only the values of those bins go on to the next round.

#include <aether/algorithm/pending_sums.h>
#include <aether/array/copy.h>
#include <aether/core/make_view.h>
#include <aether/statistics/quantiles.h>

#include <bit>
#include <cmath>

namespace aether::detail {

using DeviceRow = View<const double, extents<dyn>, layout_soa, DeviceSpace>;
using BinSums = PendingSums<Array<index_t>::device_view_type, AnyOrder>;

struct ValueBins {
  /// Ordered as the values are, with one key for both zeros.
  AETHER_INLINE static std::uint64_t key(double value) {
    const std::int64_t size = magnitude_bits(value);
    return static_cast<std::uint64_t>(bits_of(value) < 0 ? -size : size);
  }
  AETHER_INLINE index_t operator()(double value) const {
    return static_cast<index_t>((key(value) - lowest) >> shift);
  }

  std::uint64_t lowest;
  int shift;
};

struct CountInBins {
  const double* values;
  ValueBins bins;
  BinSums::Adder adder;

  AETHER_INLINE void operator()(index_t k) const {
    adder(adder.ownBlocks(), bins(values[k]), [](const auto& add_term) { add_term(index_t{1}); });
  }
};

struct KeepWantedBins {
  const double* values;
  ValueBins bins;
  /// Which cursor each bin has, or -1.
  const int* wanted;
  index_t* cursors;
  double* kept;

  AETHER_INLINE void operator()(index_t k) const {
    const int cursor = wanted[bins(values[k])];
    if (cursor >= 0) kept[Kokkos::atomic_fetch_add(cursors + cursor, index_t{1})] = values[k];
  }
};

namespace {

/// The place of a value among the sorted ones, and that value once it is found.
struct RankedValue {
  index_t rank;
  double value;
};

void select_on_host(const DeviceRow& row, std::span<RankedValue> wanted, index_t before,
                    const StreamRef& stream) {
  std::vector<double> values(row.size());
  aether::copy(row, make_view<double, dyn>(values.data(), values.size()), stream);
  StreamAccess::settle(stream);
  auto from = values.begin();
  for (RankedValue& one : wanted) {
    const auto place = values.begin() + (one.rank - before);
    std::nth_element(from, place, values.end());
    one.value = *(from = place);
  }
}

/// `wanted` rises, and `before` values come before those of `row`.
void select_ranks(const DeviceRow& row, std::span<RankedValue> wanted, index_t before,
                  const StreamRef& stream) {
  const double least = aether::min(row, stream);
  const double most = aether::max(row, stream);
  if (aether::isnan(least) || least == most) {
    for (RankedValue& one : wanted) one.value = least;
    return;
  }
  const index_t count = row.extent(0);
  if (count <= 4096) return select_on_host(row, wanted, before, stream);

  const int bits = std::min(static_cast<int>(std::bit_width(row.size() / 16)), 16);
  const std::uint64_t span = ValueBins::key(most) - ValueBins::key(least);
  const ValueBins bins{ValueBins::key(least),
                       std::max(static_cast<int>(std::bit_width(span)) - bits, 0)};
  const std::string& name = label<"quantile_samples">();
  Array<index_t> counts(name, bins(most) + 1);
  const auto totals = counts.deviceView(read_write, stream);
  const BinSums sums(totals, StreamAccess::space(stream));
  stream.submit(
      [&name, sums, totals, count, kernel = CountInBins{row.data(), bins, sums.adder(totals)}](
          const DeviceExecutionSpace& space) {
        aether::parallel_for(name, count, kernel, space);
        sums.finish(totals, space);
      });
  StreamAccess::settle(stream);

  struct Bin {
    std::span<RankedValue> wanted;
    index_t before;
    index_t start;
    index_t count;
  };
  std::vector<Bin> chosen;
  Array<int> cursor_of(name, counts.samples(), uninitialized);
  Array<index_t> cursors;
  index_t kept_count = 0;
  const auto sizes = counts.hostView(read);
  const auto cursor = cursor_of.hostView(write);
  for (index_t bin = 0; bin < sizes.extent(0); before += sizes(bin++)) {
    std::size_t within = 0;
    while (within < wanted.size() && wanted[within].rank < before + sizes(bin)) ++within;
    cursor(bin) = within > 0 ? static_cast<int>(chosen.size()) : -1;
    if (within == 0) continue;
    chosen.push_back({wanted.first(within), before, kept_count, sizes(bin)});
    cursors.push_back(kept_count);
    kept_count += sizes(bin);
    wanted = wanted.subspan(within);
  }

  Array<double> kept(name, kept_count, uninitialized);
  const KeepWantedBins keep{row.data(), bins, cursor_of.deviceView(read, stream).data(),
                            cursors.deviceView(read_write, stream).data(),
                            kept.deviceView(write, stream).data()};
  aether::parallel_for(name, count, keep, stream);
  for (const Bin& bin : chosen)
    select_ranks(DeviceRow(keep.kept + bin.start, extents<dyn>(bin.count)), bin.wanted, bin.before,
                 stream);
}

}  // namespace

void check_levels(std::span<const double> levels) {
  for (const double level : levels) {
    if (aether::isnan(level) || level < 0 || level > 1)
      refuse("quantile_samples", {"the level ", std::to_string(level), " is not from 0 to 1"});
  }
}

std::vector<double> quantiles_of_row(const double* values, index_t count,
                                     std::span<const double> levels, const StreamRef& stream) {
  const auto place = [&](double level) { return level * static_cast<double>(count - 1); };
  std::vector<RankedValue> wanted;
  for (const double level : levels) {
    for (const double rank : {std::floor(place(level)), std::ceil(place(level))})
      wanted.push_back({static_cast<index_t>(rank), 0});
  }
  std::ranges::sort(wanted, {}, &RankedValue::rank);
  select_ranks(DeviceRow(values, extents<dyn>(count)), wanted, 0, stream);

  const auto at = [&](double rank) {
    return std::ranges::lower_bound(wanted, static_cast<index_t>(rank), {}, &RankedValue::rank)
        ->value;
  };
  std::vector<double> results;
  for (const double level : levels) {
    const double below = std::floor(place(level));
    const double a = at(below);
    const double b = at(std::ceil(place(level)));
    results.push_back(
        aether::isfinite(a) && aether::isfinite(b) ? std::lerp(a, b, place(level) - below) : a + b);
  }
  return results;
}

}  // namespace aether::detail
