#include <aether/algorithm/histogram.h>

#include <sstream>

namespace aether::detail {

Array<double> histogram_edges(index_t bins, double low, double high) {
  const double width = high - low;
  if (bins == 0 || !aether::isfinite(width) || width <= 0 ||
      !aether::isfinite(static_cast<double>(bins) / width)) {
    std::ostringstream range;
    range << low << " to " << high;
    refuse("histogram", {"the range from ", range.str(), " cannot be cut into ", bins,
                         " bins; it must be finite and rise, and there must be a bin"});
  }
  Array<double> edges("aether::histogram::edges", bins + 1, uninitialized);
  const auto edge = edges.hostView(write);
  const double step = width / static_cast<double>(bins);
  for (index_t k = 0; k < bins; ++k) {
    const volatile double from_low = static_cast<double>(k) * step;  // Rounded, and never fused.
    edge(k) = from_low + low;
  }
  edge(bins) = high;
  return edges;
}

}  // namespace aether::detail
