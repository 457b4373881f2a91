#pragma once

// The loop of `iterate`. A thread holds one sample for each lane in slots of its own. Those that
// are under way lie in the first lanes, and the others repeat the last, as in a short group. So the
// function is compiled once, and always sees valid values.

#include <aether/kernel/functor.h>

namespace aether::detail {

/// Hands out a CPU's samples in runs, to whichever thread asks.
class SampleQueue {
 public:
  SampleQueue(index_t samples, int threads, int width)
      : samples_(samples),
        run_(std::clamp<index_t>(samples / threads / 64 / width, 1, 1024 / width) * width) {}

  int threads(int most) const {
    return static_cast<int>(std::min<index_t>(most, (samples_ + run_ - 1) / run_));
  }

  /// Empty once all have been taken.
  Range take() {
    const index_t first = std::min(samples_, next_.fetch_add(run_, std::memory_order_relaxed));
    return {first, std::min(samples_, first + run_)};
  }

 private:
  index_t samples_;
  index_t run_;
  std::atomic<index_t> next_ = 0;
};

template <class Index>
inline constexpr int lanes_of = std::max(width_of<typename ValueAt<int, Index>::type>, 1);

/// Every lane of the slots moves, but integers that are read there count only the `live` ones, so
/// that as indices the others change nothing.
template <class Group>
struct SlotLanes : Group {
  unsigned live;
};

template <class Place>
struct SlotPlace : Place {
  static constexpr bool is_private = true;

  unsigned lanes;

  AETHER_INLINE unsigned live() const { return lanes; }
};

template <class Group>
struct GroupIndex<SlotLanes<Group>> : GroupIndex<Group> {
  AETHER_INLINE static SlotLanes<Group> forWholeSample(const SlotLanes<Group>& index) {
    return index;
  }

  template <class ViewType, class T, class Spacing>
  AETHER_INLINE static auto access(T* zero, Spacing spacing, const SlotLanes<Group>& index) {
    auto place = GroupIndex<Group>::template place<false>(zero, spacing, index);
    return access_place<typename ViewType::accessor_type>(
        SlotPlace<decltype(place)>{place, index.live});
  }
};

/// The samples in the lanes, as a Site has them.
template <class Numbers>
struct LaneSamples {
  Numbers index;
};

/// For a parameter that is the same for every sample.
template <class Parameter, class Index>
struct Slots {
  AETHER_INLINE void load(const Parameter&, int, index_t) {}
  AETHER_INLINE void store(const Parameter&, int, index_t) {}
  AETHER_INLINE void repeat(int, int) {}
  template <class Site>
  AETHER_INLINE decltype(auto) at(const Parameter& parameter, const Site& site) {
    return parameter.at(site);
  }
};

template <class Element, class Components, class Index>
struct SampleSlots;
template <class Element, std::size_t... Extent, class Index>
struct SampleSlots<Element, extents<Extent...>, Index> {
  static_assert(((Extent != dyn) && ...),
                "aether::iterate: the samples need static component extents; use with_extents");
  using T = std::remove_const_t<Element>;
  using Shape = extents<Extent...>;
  static constexpr std::size_t width = lanes_of<Index>;
  template <class U>
  using Lines = View<U, extents<Extent..., width>, layout_right, DeviceSpace>;

  AETHER_INLINE Lines<T> lines() { return {values, {}}; }

  template <class Source>
  AETHER_INLINE void fill(int lane, const Source& sample) {
    for_each_component(Shape{},
                       [&](auto... c) { lines()(c..., lane) = component_of(sample, c...); });
  }
  AETHER_INLINE void repeat(int from, int to) { fill(to, lines()[from]); }

  template <class Parameter, class Site>
  AETHER_INLINE auto at(const Parameter&, const Site& site) {
    auto index = everyLane(site);
    if constexpr (!std::is_const_v<Element>) {
      return KernelSample<Lines<T>, decltype(index)>(lines(), index);
    } else if constexpr (sizeof...(Extent) == 0) {
      return Lines<const T>(values, {})(index);
    } else {
      return Lines<const T>(values, {})[index];
    }
  }

  template <class Site>
  AETHER_INLINE static auto everyLane([[maybe_unused]] const Site& site) {
    if constexpr (SampleGroup<Index>) {
      return SlotLanes<Index>{Index(0), LiveLanes::of(site.index)};
    } else {
      return index_t{0};
    }
  }

  alignas(std::max(alignof(T), gpu_build ? 1 : std::size_t{cache_line}))
      T values[std::max<std::size_t>((Extent * ... * width), 1)];
};

template <class ViewType, class Index>
struct Slots<OwnSamples<ViewType>, Index>
    : SampleSlots<typename ViewType::element_type,
                  typename Components<typename ViewType::extents_type>::type, Index> {
  AETHER_INLINE void load(const OwnSamples<ViewType>& own, int lane, index_t sample) {
    this->fill(lane, own.view[sample]);
  }
  AETHER_INLINE void store([[maybe_unused]] const OwnSamples<ViewType>& own,
                           [[maybe_unused]] int lane, [[maybe_unused]] index_t sample) {
    if constexpr (OwnSamples<ViewType>::writable) own.view[sample] = this->lines()[lane];
  }
};

template <class Tree, class Index>
struct Slots<OwnValues<Tree>, Index>
    : SampleSlots<const typename Tree::value_type, typename Tree::components_type, Index> {
  AETHER_INLINE void load(const OwnValues<Tree>& own, int lane, index_t sample) {
    this->fill(lane, own.tree.sample(sample));
  }
  AETHER_INLINE void store(const OwnValues<Tree>&, int, index_t) {}
};

inline namespace AETHER_DETAIL_BUILD {

template <class Index, class Function, class Positions, class... Parameter>
struct Iteration;

template <class Index, class Function, std::size_t... Position, class... Parameter>
struct Iteration<Index, Function, std::index_sequence<Position...>, Parameter...> {
  static constexpr int width = lanes_of<Index>;
  using Numbers = typename ValueAt<index_t, Index>::type;
  using AllSlots = Several<Slots<Parameter, Index>...>;

  Function body;
  Several<Parameter...> parameters;

  /// A GPU's thread.
  AETHER_DETAIL_FLATTEN void operator()(index_t sample) const {
    AllSlots slots;
    load(slots, 0, sample);
    while (aether::any(step(slots, {Numbers(sample)}))) {
    }
    store(slots, 0, sample);
  }

  /// A CPU's thread. With a copy of its own, a store changes none of the captures.
  [[gnu::flatten]] static void work(
      Iteration own, SampleQueue& queue) {  // NOLINT(performance-unnecessary-value-param)
    AllSlots slots;
    index_t samples[width];
    Range taken{0, 0};
    const auto refill = [&](int lane) {
      if (taken.begin == taken.end) taken = queue.take();
      if (taken.begin == taken.end) return false;
      own.load(slots, lane, samples[lane] = taken.begin++);
      return true;
    };
    const auto repeat = [&](int from, int to) {
      (member<Position>(slots).repeat(from, to), ...);
      samples[to] = samples[from];
    };
    int live = 0;
    while (live < width && refill(live)) ++live;
    while (live > 0) {
      for (int lane = live; lane < width; ++lane) repeat(live - 1, lane);
      const ShortGroupScope scope({width, live});
      LaneSamples<Numbers> site;
      if constexpr (SampleGroup<Index>) {
        site.index = Numbers::load(samples);
        LiveLanes::set(site.index, live);
      } else {
        site.index = samples[0];
      }
      Truth goes_on;
      do {
        goes_on = own.step(slots, site);
      } while (aether::all(goes_on));
      for (int lane = live; lane-- > 0;) {
        if (lane_of(goes_on, lane)) continue;
        own.store(slots, lane, samples[lane]);
        if (!refill(lane) && lane < --live) repeat(live, lane);
      }
    }
  }

 private:
  using Truth = decltype(std::declval<Numbers>() == 0);

  AETHER_INLINE void load(AllSlots& slots, int lane, index_t sample) const {
    (member<Position>(slots).load(member<Position>(parameters), lane, sample), ...);
  }
  AETHER_INLINE void store(AllSlots& slots, int lane, index_t sample) const {
    (member<Position>(slots).store(member<Position>(parameters), lane, sample), ...);
  }

  AETHER_INLINE Truth step([[maybe_unused]] AllSlots& slots,
                           [[maybe_unused]] const LaneSamples<Numbers>& site) const {
#if AETHER_DETAIL_SEES_LAMBDAS
    constexpr bool fits = requires {
      Truth(component_of(body(member<Position>(slots).at(member<Position>(parameters), site)...)));
    };
    static_assert(fits,
                  "aether::iterate: give the function one auto parameter for each operand, and let "
                  "it return whether the sample goes on");
    if constexpr (fits)
      return Truth(
          component_of(body(member<Position>(slots).at(member<Position>(parameters), site)...)));
#endif
    return false;
  }
};

template <class Index, class Function, std::size_t... Position, class... Parameter>
auto iteration_of(const Function& function,
                  const Members<std::index_sequence<Position...>, Parameter...>& parameters) {
  return Iteration<Index, Function, std::index_sequence<Position...>, Parameter...>{function,
                                                                                    parameters};
}

template <class Space, class Kernel>
void run_iteration(const std::string& label, const Space& space, index_t samples,
                   const Kernel& kernel) {
  if constexpr (runs_on_host<Space>) {
    SampleQueue queue(samples, space.concurrency(), Kernel::width);
    run_chunks(label, space, queue.threads(space.concurrency()),
               [&](int) { Kernel::work(kernel, queue); });
  } else {
    aether::parallel_for(label, samples, kernel, space);
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
