#pragma once

#include <aether/kernel/for_each_sample.h>
#include <aether/statistics/selection.h>

namespace aether {
namespace detail {
inline namespace AETHER_DETAIL_BUILD {

struct FirstHit {
  template <class Hits, class Index, class First>
  AETHER_INLINE void operator()(const Hits& hits, const Index& index, First& first) const {
    constexpr index_t none = largest_of<index_t>;
    first = aether::min(first, aether::select(hits, index, none));
  }
};

template <Fold How, class Source, class Chosen>
auto places_of(const char* function, const Source& source, const Chosen& mask,
               const StreamRef& stream) {
  using T = Computed<typename Source::value_type>;
  static_assert(RealNumber<T>, "aether::argmin and argmax: the elements must be real numbers");
  const Region region(function);
  count_chosen(function, source, mask, 1, stream);
  const auto values = aether::cast<T>(source);
  const auto best = reduce<"argmin", ElementReducer<How>, true>(
      formula_of(only_chosen(mask, values, farthest<T, How == Fold::min>())), stream);
  using Places = ItemOf<index_t, ExtentsOf<decltype(best)>>;
  Places first;
  const auto hits = values == best || aether::isnan(values);
  aether::for_each_sample(label<"argmin">(), reads(only_chosen(mask, hits, false)), sample_index,
                          reduces(FoldInto<Fold::min, Places>{{&first}}), FirstHit{}, stream);
  StreamAccess::settle(stream);
  return first;
}

template <Fold How, class Source, class Chosen>
index_t place_of(const char* function, const Source& source, const Chosen& mask,
                 const StreamRef& stream) {
  static_assert(rank_of<Source> == 1,
                "aether::argmin and argmax: give one number for each sample, or write "
                "argmin_samples or argmax_samples");
  return places_of<How>(function, source, mask, stream).data()[0];
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// The number of the first sample with the smallest or the largest value, among all or those at
/// which `mask` is true. As in NumPy, the first NaN wins. It waits for the stream.
/// @return An `index_t`.
/// @needs One real number for each sample, on the device, and a sample that counts.
/// @use{argmin}
AETHER_DETAIL_DEFINE_STATISTIC(argmin, place_of<detail::Fold::min>)
AETHER_DETAIL_DEFINE_STATISTIC(argmax, place_of<detail::Fold::max>)

/// `argmin` or `argmax` of each component, as an Item of `index_t`.
/// @return An Item of `index_t`.
/// @needs Real elements on the device, static component extents, and a sample that counts.
/// @use{argmin}
AETHER_DETAIL_DEFINE_STATISTIC(argmin_samples, places_of<detail::Fold::min>)
AETHER_DETAIL_DEFINE_STATISTIC(argmax_samples, places_of<detail::Fold::max>)

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
