#pragma once

#include <aether/algorithm/scatter_add.h>

namespace aether {
namespace detail {

/// The `bins + 1` edges from `low` to `high`, as NumPy's linspace rounds them for floating
/// values of `value_bytes`. An empty range is first widened.
Array<double> histogram_edges(index_t bins, double& low, double& high, std::size_t value_bytes);

template <class Values, class Adder>
struct CountBetweenEdges {
  Values values;
  const double* edges;
  index_t bins;
  double binsPerUnit;
  Adder adder;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    const auto value = static_cast<double>(+read_element(values(index...)));
    if (aether::isnan(value) || value < edges[0] || value > edges[bins]) return;
    // Rounding can make the estimate disagree with the edges.
    index_t bin = static_cast<index_t>(
        Kokkos::min((value - edges[0]) * binsPerUnit, static_cast<double>(bins - 1)));
    while (value < edges[bin]) --bin;
    while (bin + 1 < bins && value >= edges[bin + 1]) ++bin;
    adder(adder.ownBlocks(), bin, [](const auto& add_term) { add_term(index_t{1}); });
  }
};

}  // namespace detail

/// How often each integer from 0 to `count - 1` occurs among all elements of `keys`.
/// @needs The keys are integers in that range, on the device. `count` is not negative.
/// @throws std::invalid_argument for a key out of range: at once or, with a Stream, from its
/// `sync()`.
/// @use{histogram}
template <detail::Batch Keys, detail::Integer Count>
Array<index_t> histogram(const Keys& keys, Count count, const StreamRef& stream = {}) {
  static_assert(std::integral<typename Keys::value_type>,
                "aether::histogram: keys are integers; for other values, give low and high too");
  const char* const function = "histogram";
  const detail::Region region(function);
  const detail::IndexRule rule{function, detail::checked_bins(function, count), false, "key",
                               "bins"};
  const auto& values = detail::in_memory(keys, stream);
  Array<index_t> counts("aether::histogram", rule.count);
  detail::add_at_indices<"histogram", detail::AnyOrder>(
      rule, index_t{1}, detail::bind_input(values), detail::bind_output(counts), stream);
  return counts;
}

/// How many elements of `values` lie in each of `count` equal bins from `low` to `high`. As in
/// NumPy, the last bin includes `high`, and values outside, and NaN, are not counted. The edges
/// take the precision of floating values, and equal bounds are moved apart by a half each.
/// @needs The values are real numbers, on the device. `count` is positive, `high` is not below
/// `low`, and both `high - low` and `count / (high - low)` are finite.
/// @use{histogram_values}
template <detail::Batch Values, detail::Integer Count>
Array<index_t> histogram(const Values& values, Count count, double low, double high,
                         const StreamRef& stream = {}) {
  static_assert(detail::RealNumber<typename Values::value_type>,
                "aether::histogram: the values must be real numbers");
  const detail::Region region("histogram");
  const index_t bins = detail::checked_bins("histogram", count);
  using T = typename Values::value_type;
  const Array<double> edges =
      detail::histogram_edges(bins, low, high, std::is_integral_v<T> ? 8 : sizeof(T));
  const auto& held = detail::in_memory(values, stream);
  Array<index_t> counts("aether::histogram", bins);
  const auto input = detail::bind_input(held);
  const auto between = detail::bind_input(edges);
  const auto output = detail::bind_output(counts);
  detail::require_on_device(input);

  using Sums = detail::PendingSums<Array<index_t>::device_view_type, detail::AnyOrder>;
  const Sums sums(output.view, detail::StreamAccess::space(stream));
  const detail::CountBetweenEdges<decltype(input.view), Sums::Adder> kernel{
      input.view, between.view.data(), bins, static_cast<double>(bins) / (high - low),
      sums.adder(output.view)};
  const std::array operands{input.operand("values", Intent::read),
                            between.operand("edges", Intent::read),
                            output.operand("counts", Intent::read_write)};
  detail::launch("histogram", operands, stream, [&] {
    stream.submit([sums, kernel](const DeviceExecutionSpace& space) {
      aether::parallel_for(detail::label<"histogram">(), indices(kernel.values), kernel, space);
      sums.finish(kernel.adder.destination, space);
    });
  });
  return counts;
}

}  // namespace aether
