#pragma once

#include <aether/algorithm/gather.h>
#include <aether/algorithm/nonzero.h>
#include <aether/statistics/selection.h>

namespace aether {
namespace detail {

/// One level, or a list of them.
struct Levels {
  Levels(std::initializer_list<double> list) : values(list) {}
  Levels(std::vector<double> list) : values(std::move(list)) {}

  std::vector<double> values;
};

/// Refuses a level that is not from 0 to 1.
void check_levels(std::span<const double> levels);

/// The quantiles of `count` values on the device, which it leaves as they are.
std::vector<double> quantiles_of_row(const double* values, index_t count,
                                     std::span<const double> levels, const StreamRef& stream);

inline namespace AETHER_DETAIL_BUILD {

template <class Source, class Chosen>
auto quantiles_of(const Source& source, std::span<const double> levels,
                  [[maybe_unused]] const Chosen& mask, const StreamRef& stream) {
  using Shape = typename TreeOf<Source>::components_type;
  static_assert(RealNumber<typename Source::value_type> && Shape::rank_dynamic() == 0,
                "aether::quantile_samples: give real numbers, with static component extents");
  const char* const function = "quantile_samples";
  const Region region(function);
  check_levels(levels);
  const index_t count = count_chosen(function, source, mask, 1, stream);
  using Result = ItemOf<Floating<typename Source::value_type>, Shape>;
  using Rows =
      BasicArray<double,
                 decltype(with_sample_axis(Shape{}, extents<dyn>{}, Axes<Shape::rank()>{}))>;
  Rows copy;
  const Rows* rows = &copy;
  if constexpr (std::is_same_v<Source, Rows>) {
    rows = &source;
  } else {
    copy = Rows("aether::quantile_samples", source.samples(), uninitialized);
    aether::assign(copy, aether::cast<double>(source), stream);
  }
  if constexpr (Batch<Chosen>) {
    copy = aether::gather(*rows, aether::nonzero(mask, stream), stream);
    rows = &copy;
  }
  const auto view = rows->deviceView(read, stream);
  std::vector<Result> results(levels.size());
  for (std::size_t c = 0; c != Result::size(); ++c) {
    const std::vector<double> own =
        quantiles_of_row(view.data() + c * rows->pitch(), count, levels, stream);
    for (std::size_t k = 0; k < own.size(); ++k)
      results[k].data()[c] = static_cast<typename Result::value_type>(own[k]);
  }
  return results;
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// The quantile of each component over the samples, as an Item, by NumPy's default rule: it is
/// interpolated at place `level * (n - 1)` of the sorted values. It is NaN if one of them is.
/// Integers give doubles. It waits for the stream.
/// @return An Item, or a number for scalars.
/// @needs Real elements, static component extents, and a sample that counts. `level` is from 0
/// to 1.
/// @use{quantile_samples}
template <detail::Batch Source, detail::Arithmetic Level>
auto quantile_samples(const Source& source, Level level, const StreamRef& stream = {}) {
  return detail::quantiles_of(source, std::array{static_cast<double>(level)}, detail::AllSamples{},
                              stream)
      .front();
}

/// The same of the samples at which `mask` is true.
/// @return An Item, or a number for scalars.
template <detail::Batch Source, detail::Arithmetic Level, detail::Batch Chosen>
auto quantile_samples(const Source& source, Level level, const Chosen& mask,
                      const StreamRef& stream = {}) {
  return detail::quantiles_of(source, std::array{static_cast<double>(level)}, mask, stream).front();
}

/// A `std::vector` of the quantiles at several levels, in braces or in a `std::vector<double>`.
/// They share their passes over the samples.
/// @return A `std::vector` of Items, or of numbers for scalars.
template <detail::Batch Source>
auto quantile_samples(const Source& source, const detail::Levels& levels,
                      const StreamRef& stream = {}) {
  return detail::quantiles_of(source, levels.values, detail::AllSamples{}, stream);
}

/// The same of the samples at which `mask` is true.
/// @return An Item, or a number for scalars.
template <detail::Batch Source, detail::Batch Chosen>
auto quantile_samples(const Source& source, const detail::Levels& levels, const Chosen& mask,
                      const StreamRef& stream = {}) {
  return detail::quantiles_of(source, levels.values, mask, stream);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
