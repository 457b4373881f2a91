#include <aether/algorithm/table.h>

#include <sstream>

namespace aether::detail {

template <class T>
TableAxis<T> plan_table_axis(std::size_t axis, std::span<const T> knots, index_t values) {
  const index_t count = std::ssize(knots);
  if (count < 2) refuse("Table", {"axis ", axis, " has ", count, " knots, and needs at least 2"});
  if (values != count)
    refuse("Table", {"axis ", axis, " has ", count, " knots, but ", values, " values"});
  for (index_t k = 0; k < count; ++k) {
    if (aether::isfinite(knots[k] - knots[0]) && (k == 0 || knots[k] > knots[k - 1])) continue;
    std::ostringstream text;
    text.precision(std::numeric_limits<T>::max_digits10);
    text << knots[k];
    if (k > 0) text << ", after " << knots[k - 1];
    refuse("Table", {"the knots must be finite and rise, but knot ", k, " of axis ", axis, " is ",
                     text.str()});
  }

  TableAxis<T> plan{knots.front(), knots.back(), 0, count - 1, 0, 0, 0};
  const T per_unit = static_cast<T>(plan.intervals) / (plan.high - plan.low);
  if (aether::isfinite(per_unit)) plan.intervalsPerUnit = per_unit;
  // The guess never falls as x rises, so its errors are largest at the ends of an interval.
  index_t lag = 0;
  for (index_t k = 0; k < plan.intervals; ++k) {
    lag = std::max<index_t>(lag, k - plan.guess(knots[k]));
    plan.lead =
        std::max<index_t>(plan.lead, plan.guess(std::nextafter(knots[k + 1], knots[k])) - k);
  }
  plan.window = std::min(plan.lead + lag + 1, plan.intervals);
  return plan;
}

template TableAxis<float> plan_table_axis(std::size_t, std::span<const float>, index_t);
template TableAxis<double> plan_table_axis(std::size_t, std::span<const double>, index_t);

}  // namespace aether::detail
