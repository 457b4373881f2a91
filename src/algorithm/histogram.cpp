#include <aether/algorithm/histogram.h>

#include <sstream>

namespace aether::detail {

Array<double> histogram_edges(index_t bins, double& low, double& high, std::size_t value_bytes) {
  if (low == high) {
    // A half is lost beside a large number.
    const double margin = std::max(0.5, std::abs(low) * 0x1p-52);
    low -= margin;
    high += margin;
  }
  const double width = high - low;
  if (bins == 0 || !aether::isfinite(width) || width <= 0 ||
      !aether::isfinite(static_cast<double>(bins) / width)) {
    std::ostringstream range;
    range << low << " to " << high;
    refuse("histogram", {"the range from ", range.str(), " cannot be cut into ", bins,
                         " bins; it must be finite and not fall, and there must be a bin"});
  }
  Array<double> edges("aether::histogram::edges", bins + 1, uninitialized);
  const auto edge = edges.hostView(write);
  const double step = width / static_cast<double>(bins);
  for (index_t k = 0; k < bins; ++k) {
    const volatile double from_low = static_cast<double>(k) * step;  // Rounded, and never fused.
    edge(k) = from_low + low;
  }
  edge(bins) = high;
  for (index_t k = 0; k <= bins; ++k) {
    if (value_bytes == 4 && std::abs(edge(k)) <= largest_of<float>)
      edge(k) = static_cast<float>(edge(k));
    if (value_bytes == 2 && std::abs(edge(k)) <= largest_of<Half>) edge(k) = Half(edge(k));
  }
  return edges;
}

}  // namespace aether::detail
