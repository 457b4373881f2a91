#pragma once

// Which samples a statistic takes: all, or those of a mask.

#include <aether/expr/functions.h>
#include <aether/expr/reduce.h>

namespace aether::detail {

struct AllSamples {};

/// The number of samples that count, which must be at least `fewest`.
index_t require_samples_to_count(const char* function, index_t counted, index_t fewest);

template <class Source, class Chosen>
index_t count_chosen(const char* function, const Source& source,
                     [[maybe_unused]] const Chosen& mask, index_t fewest,
                     [[maybe_unused]] const StreamRef& stream) {
  require_samples<TreeOf<Source>>();
  const index_t samples = formula_of(source).tree.samples();
  index_t count = samples;
  if constexpr (Batch<Chosen>) {
    static_assert(rank_of<Chosen> == 1 && std::is_same_v<typename Chosen::value_type, bool>,
                  "aether: a mask has one truth value for each sample");
    if (static_cast<index_t>(mask.samples()) != samples)
      refuse(function, {"there are ", count, " samples, but the mask has ", mask.samples()});
    count = aether::sum(mask, stream);
  }
  return require_samples_to_count(function, count, fewest);
}

/// `values`, with `otherwise` for the samples that do not count, even if those are NaN.
template <class Chosen, class Values, class T>
decltype(auto) only_chosen([[maybe_unused]] const Chosen& mask, const Values& values,
                           [[maybe_unused]] const T& otherwise) {
  if constexpr (Batch<Chosen>) {
    return aether::where(mask, values, otherwise);
  } else {
    return values;
  }
}

}  // namespace aether::detail

/// Defines `name` with and without a mask, through a function in `detail` that always takes one.
#define AETHER_DETAIL_DEFINE_STATISTIC(name, implementation)                          \
  template <detail::Batch Source>                                                     \
  auto name(const Source& source, const StreamRef& stream = {}) {                     \
    return detail::implementation(#name, source, detail::AllSamples{}, stream);       \
  }                                                                                   \
  template <detail::Batch Source, detail::Batch Chosen>                               \
  auto name(const Source& source, const Chosen& mask, const StreamRef& stream = {}) { \
    return detail::implementation(#name, source, mask, stream);                       \
  }
