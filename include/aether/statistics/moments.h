#pragma once

#include <aether/statistics/selection.h>

namespace aether {
namespace detail {
inline namespace AETHER_DETAIL_BUILD {

/// Statistics are computed in double, and given in the floating type of the elements.
template <class Source>
using Widened = InDouble<Floating<typename Source::value_type>>;

template <class Source, class Values>
auto narrowed(const Values& values) {
  using Result = ItemOf<Floating<typename Source::value_type>, ExtentsOf<Values>>;
  return Result(values);
}

template <class Source, class Chosen>
auto wide_mean(const Source& source, const Chosen& mask, index_t count, const StreamRef& stream) {
  return aether::sum_samples(
             only_chosen(mask, aether::cast<Widened<Source>>(source), Widened<Source>(0)), stream) /
         static_cast<double>(count);
}

template <class Source, class Chosen>
auto mean_of(const char* function, const Source& source, const Chosen& mask,
             const StreamRef& stream) {
  const Region region(function);
  return narrowed<Source>(
      wide_mean(source, mask, count_chosen(function, source, mask, 1, stream), stream));
}

/// Two passes. The sum of the deviations takes out what the rounding of the mean has put in.
template <class Source, class Chosen>
auto covariance_of(const char* function, const Source& source, const Chosen& mask,
                   const StreamRef& stream) {
  static_assert(rank_of<Source> <= 2 && RealNumber<typename Source::value_type>,
                "aether::covariance_samples: the samples must be real numbers, or vectors of them");
  const Region region(function);
  const index_t count = count_chosen(function, source, mask, 2, stream);
  const auto centred =
      aether::cast<Widened<Source>>(source) - wide_mean(source, mask, count, stream);
  const auto& deviations = only_chosen(mask, centred, 0.0);
  const auto square = [](const auto& x) {
    if constexpr (rank_of<Source> == 1) {
      return x * x;
    } else {
      return aether::outer(x, x);
    }
  };
  const auto n = static_cast<double>(count);
  return narrowed<Source>((aether::sum_samples(square(deviations), stream) -
                           square(aether::sum_samples(deviations, stream)) / n) /
                          (n - 1));
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// The mean of the samples, or of those at which `mask` is true, as an Item. Integers give doubles.
/// It waits for the stream.
/// @return An Item, or a number for scalars.
/// @needs Static component extents, and a sample that counts. The mask has one truth value for each
/// sample.
/// @use{mean_samples}
AETHER_DETAIL_DEFINE_STATISTIC(mean_samples, mean_of)

/// The covariance matrix of the samples, or of those at which `mask` is true, over n - 1. Scalars
/// give their variance. A large offset costs it no accuracy. It waits for the stream.
/// @return An Item, or a number for scalars.
/// @needs As for `mean_samples`, with two samples that count. They are real numbers or vectors.
/// @use{mean_samples}
AETHER_DETAIL_DEFINE_STATISTIC(covariance_samples, covariance_of)

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
