#pragma once

// What a kernel holds for each operand. `at(site, accumulators...)` gives the function's argument.
// A Site has the `index` of the samples, the NextSamples `ahead`, and perhaps a `team`.

#include <aether/kernel/sample.h>

namespace aether::detail {

template <class ViewType>
constexpr index_t static_sample_size() {
  using Shape = typename Components<typename ViewType::extents_type>::type;
  return Shape::rank_dynamic() > 0 ? 0 : size_of(Shape{});
}

/// A scalar's value, or a reference to a sample that is only read.
template <class ViewType, class Index>
AETHER_INLINE auto read_sample(const ViewType& view, const Index& index) {
  if constexpr (ViewType::rank() == 1) {
    return typename ValueAt<typename ViewType::value_type, Index>::type(read_element(view(index)));
  } else if constexpr (gpu_build || !SampleGroup<Index>) {
    return ItemRef<ViewType, Index>(view, index);
  } else {
    return view[LanesAccess::readingOnce(index)];
  }
}

/// A kernel's own samples of a view, which may lie `InBuffer` of a relay.
template <class ViewType, bool InBuffer = false>
struct OwnSamples {
  static constexpr index_t components = static_sample_size<ViewType>();
  static constexpr index_t sample_bytes = components * sizeof(typename ViewType::value_type);
  static constexpr bool writable = !std::is_const_v<typename ViewType::element_type>;
  /// Each component that is written fetches some of those that are read.
  static constexpr index_t stores = writable ? components : 0;
  static constexpr bool large =
      !InBuffer && components >= 16 && SlowFetch::suits<typename ViewType::layout_type>;

  ViewType view;
  bool streams = false;
  /// Whether the kernel reads it.
  bool fetches = false;

  template <index_t Stores, int Width>
  AETHER_INLINE SlowFetch after(index_t first) const {
    constexpr int lines = (sample_bytes * Width + Stores * cache_line - 1) / (Stores * cache_line);
    SlowFetch next = SlowFetch::after(view, first, Width, lines);
    if (!fetches) next.end = 0;
    return next;
  }

  void redirect(const Footprint* views) {
    if (views->data == view.data() && !InBuffer) return;
    view = view_of_footprint<ViewType>(*views, view.extents());
    streams = false;
  }

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const {
    return sample(site, site.index);
  }

  /// `InRows` says that the samples are a grid's, whose rows stream however many they are.
  template <bool InRows = false, class Site, class Index>
  AETHER_INLINE auto sample([[maybe_unused]] const Site& site, const Index& index) const {
    if constexpr (!writable) {
      return read_sample(view, index);
    } else if constexpr (gpu_build || !SampleGroup<Index>) {
      return KernelSample<ViewType, Index>(view, index);
    } else {
      using Output = OutputLanes<Index, typename Site::Ahead, InRows>;
      return KernelSample<ViewType, Output>(view, {index, site.ahead, streams});
    }
  }
};

template <class Tree>
struct OwnValues {
  Tree tree;

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const {
    return tree.sample(site.index);
  }
};

/// The same argument for every sample.
template <class Value>
struct Shared {
  Value whole;

  template <class Site, class... Accumulator>
  AETHER_INLINE const Value& at(const Site&, Accumulator&...) const {
    return whole;
  }
};

struct SampleNumbers {
  template <class Site, class... Accumulator>
  AETHER_INLINE static auto at(const Site& site, Accumulator&...) {
    if constexpr (std::is_integral_v<LaneOf<decltype(site.index)>>) {
      return site.index;
    } else {
      return site.index.indices();
    }
  }
};

struct OwnTeam {
  template <class Site, class... Accumulator>
  AETHER_INLINE static auto& at(const Site& site, Accumulator&...) {
    return *site.team;
  }
};

template <std::size_t Number>
struct OwnTotal {
  template <class Site, class First, class... Rest>
  AETHER_INLINE static auto& at([[maybe_unused]] const Site& site, [[maybe_unused]] First& first,
                                Rest&... rest) {
    if constexpr (Number == 0) {
      return first;
    } else {
      return OwnTotal<Number - 1>::at(site, rest...);
    }
  }
};

template <class Parameter>
inline constexpr bool is_total = false;
template <std::size_t Number>
inline constexpr bool is_total<OwnTotal<Number>> = true;

template <class Parameter>
inline constexpr index_t stores_of = 0;
template <class Parameter>
  requires requires { Parameter::stores; }
inline constexpr index_t stores_of<Parameter> = Parameter::stores;

template <class Parameter>
concept LargeSamples = Parameter::large;

template <class Parameter>
inline constexpr index_t bytes_of_large = 0;
template <LargeSamples Parameter>
inline constexpr index_t bytes_of_large<Parameter> = Parameter::sample_bytes;

}  // namespace aether::detail
