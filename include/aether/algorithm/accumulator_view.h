#pragma once

// How a kernel adds to an Accumulator.

#include <aether/algorithm/pending_sums.h>
#include <aether/algorithm/round_link.h>

namespace aether {
namespace detail {

/// A Pack's lanes in memory. A loop that indexed the Pack itself would store it at each step.
template <class Value>
struct StoredLanes {
  static constexpr int width = width_of<Value>;
  LaneOf<Value> lanes[width + !width];

  AETHER_INLINE void assign(const Value& value) {
    if constexpr (width > 1 && !std::is_same_v<LaneOf<Value>, bool>) {
      value.store(lanes);
    } else {
      for (int lane = 0; lane < width + !width; ++lane) lanes[lane] = lane_of(value, lane);
    }
  }
  AETHER_INLINE auto operator[](int lane) const { return lanes[width > 1 ? lane : 0]; }
};

/// Calls `visit(lane, sample)` for an index, or for each lane of a group that stands for a sample.
template <class Index, class Visit>
AETHER_INLINE void for_each_lane(const Index& index, const Visit& visit) {
  if constexpr (MaskedIndex<Index>) {
    for_each_lane(index.indices, [&](int lane, index_t sample) {
      if (lane_of(index.on, lane)) visit(lane, sample);
    });
  } else if constexpr (!SampleGroup<Index>) {
    static_assert(Integer<Index>, "aether::Accumulator: indices are integers");
    visit(0, static_cast<index_t>(index));
  } else if constexpr (Index::width == 1) {
    visit(0, static_cast<index_t>(index[0]));
  } else if constexpr (AnyPack<Index>) {
    StoredLanes<Index> samples;
    samples.assign(index);
    AETHER_DETAIL_ROLLED
    for (int lane = 0, count = LiveLanes::inUse(index); lane < count; ++lane)
      visit(lane, static_cast<index_t>(samples[lane]));
  } else {
    AETHER_DETAIL_ROLLED
    for (int lane = 0; lane < index.count(); ++lane) visit(lane, static_cast<index_t>(index[lane]));
  }
}

/// Components of an Accumulator's samples, which can only be added to: the one that
/// `ChosenAxes` picks, or all if it is empty.
template <class Adder, class Index, class ChosenAxes>
class SumRef;
template <class Adder, class Index, std::size_t... Axis>
class SumRef<Adder, Index, std::index_sequence<Axis...>> {
 public:
  AETHER_INLINE SumRef(const Adder& adder, const Index& index, IndexFor<Axis>... component)
      : adder_(adder), index_(index), component_{component..., 0} {}

  SumRef(const SumRef&) = default;
  SumRef& operator=(const SumRef&) = delete;  // An Accumulator takes only += and -=.

  template <class Term>
  AETHER_INLINE void operator+=(const Term& term) const {
    static_assert(!Adder::extreme,
                  "aether::Accumulator: for a minimum or a maximum, write include(term)");
    add<false>(term);
  }
  template <class Term>
  AETHER_INLINE void operator-=(const Term& term) const {
    static_assert(!Adder::extreme,
                  "aether::Accumulator: for a minimum or a maximum, write include(term)");
    add<true>(term);
  }
  template <class Term>
  AETHER_INLINE void include(const Term& term) const {
    static_assert(Adder::extreme, "aether::Accumulator: for a sum, write += term");
    add<false>(term);
  }

 private:
  using T = typename Adder::T;
  using Shape = std::conditional_t<sizeof...(Axis) == 0, typename Adder::Sample::type, extents<>>;

  template <bool Subtracts, class Term>
  AETHER_INLINE void add(const Term& term) const {
    static_assert(ExtentsOf<Term>::rank() == 0 || matches<ExtentsOf<Term>, Shape>,
                  "aether::Accumulator: the term and the sample have different static extents");
    constexpr int term_width = width_of<ComponentOf<Term>>;
    static_assert(term_width == 0 || term_width == width_of<typename ValueAt<int, Index>::type>,
                  "aether::Accumulator: a Pack of terms needs Lanes, or a Pack of indices, of its "
                  "width; for one sample, add e.sum(pack)");
    if constexpr (ExtentsOf<Term>::rank() > 0) {
      if (extents_of(term) != shape()) {
        AETHER_DETAIL_REFUSE_ANYWHERE(
            refuse("Accumulator", {"the term is ", shape_of(extents_of(term)), " and the sample ",
                                   shape_of(shape())}),
            "aether::Accumulator: the term and the sample have different extents")
      }
    }
    auto values = map_components([](const auto& value) { return value; }, referred(term));
    using Values = decltype(values);
    StoredLanes<ComponentOf<Values>> stored[size_of(ExtentsOf<Values>{})];
    auto* next = stored;
    for_each_component(extents_of(values), [&](auto... component) {
      next++->assign(component_of(values, component...));
    });
    const SumBlock* const own = adder_.ownBlocks();
    for_each_lane(index_, [&](int lane, index_t sample) {
      adder_(own, sample, [&](const auto& add_term) {
        const auto* from = stored;
        for_each_component(shape(), [&](auto... component) {
          const T value = as_term<T>((*from)[lane]);
          from += ExtentsOf<Values>::rank() > 0;
          add_term(Subtracts ? static_cast<T>(-value) : value, component_[Axis]..., component...);
        });
      });
    });
  }

  AETHER_INLINE Shape shape() const {
    if constexpr (sizeof...(Axis) == 0) {
      return adder_.components();
    } else {
      return {};
    }
  }

  Adder adder_;
  Index index_;
  index_t component_[sizeof...(Axis) + 1];
};

/// The Link of a view for a function that stands for a call for each of `Width` samples, or for 0
/// that does not.
template <int Width>
struct ForEachOf {};

/// There, every sample adds, also at an index that is the same for all.
template <class Link, class Index>
AETHER_INLINE const Index& for_each_caller(const Link&, const Index& index) {
  return index;
}
template <int Width, class Index>
  requires(Width > 0 && Integer<Index>)
AETHER_INLINE Pack<index_t, Width> for_each_caller(ForEachOf<Width>, const Index& index) {
  return index;
}
template <int Width, MaskedIndex Index>
  requires(Width > 0 && Index::width == 0)
AETHER_INLINE IndicesWhere<index_t, Width> for_each_caller(ForEachOf<Width>, const Index& index) {
  return {index.indices, index.on};
}

template <class Adder, class AllAxes = Axes<Adder::Sample::type::rank()>>
struct ComponentSums;
template <class Adder, std::size_t... Axis>
struct ComponentSums<Adder, std::index_sequence<Axis...>> {
  template <class Link, class Index>
  AETHER_INLINE static auto at(const Adder& adder, const Link& link, IndexFor<Axis>... component,
                               const Index& given) {
    const auto& sample = for_each_caller(link, given);
    return SumRef<Adder, decltype(plain(sample)), std::index_sequence<Axis...>>(adder, sample,
                                                                                component...);
  }
};

struct AccumulatorAccess;

}  // namespace detail

/// What a kernel captures of an Accumulator, as its `view_type`. It is indexed like a view, but its
/// elements take only `+=` and `-=` or, for a `minimum` or a `maximum`, `include(term)`.
/// @use{AccumulatorView}
template <class ViewType, class Order = detail::AnyOrder,
          class Link = detail::HostOnly<detail::RoundLink>>
class AccumulatorView {
  using Adder = detail::AdderFor<ViewType, Order>;
  static constexpr std::size_t last = ViewType::rank() - 1;

 public:
  /// For `Accumulator::view`, which is the way to get one.
  AccumulatorView(const Adder& adder, detail::RoundLink round)
      : adder_(adder), round_(std::move(round)) {}

  /// One component, `(c..., j)`, to add to or subtract from. The sample `j` is an integer, Lanes or
  /// a Pack of integers.
  /// @return What `+=`, `-=` and `include` take terms through.
  /// @needs One index for each axis. They are in range (unchecked, except in a checked build). A
  /// Pack of terms needs Lanes, or a Pack of indices, of its width. Terms for integers are
  /// integers.
  template <class... Index>
  AETHER_INLINE auto operator()(const Index&... index) const {
    static_assert(sizeof...(Index) == last + 1,
                  "aether::Accumulator: give one index for each axis");
    return detail::ComponentSums<Adder>::at(adder_, round_, index...);
  }

  /// A whole sample, to which you add an Item, or one number for all its components. The sample is
  /// an integer, Lanes or a Pack of integers.
  /// @return What `+=`, `-=` and `include` take terms through.
  /// @needs As for `operator()`, and an Item has the shape of a sample.
  template <class Index>
  AETHER_INLINE auto operator[](const Index& given) const {
    const auto& sample = detail::for_each_caller(round_, given);
    return detail::SumRef<Adder, decltype(detail::plain(sample)), detail::Axes<0>>(adder_, sample);
  }

 private:
  template <class, class, class>
  friend class AccumulatorView;
  friend struct detail::AccumulatorAccess;

  template <class Linked>
  explicit AccumulatorView(const AccumulatorView<ViewType, Order, Linked>& other)
      : adder_(other.adder_), round_() {}

  Adder adder_;
  Link round_;
};

}  // namespace aether
