#pragma once

// Appending from a kernel. Each sample fills places of its own, which are packed afterwards, so the
// order depends on no thread.

#include <aether/kernel/bindings.h>

namespace aether {
namespace detail {

template <class Destination>
struct AppendOperand {
  Destination& destination;
  index_t most;
};

/// What a kernel holds. Entry k of sample i is sample `k * samples + i` of `staged`.
template <class ViewType>
struct AppendPlaces {
  ViewType staged;
  index_t* counts;
  index_t samples;
  index_t most;

  template <class Site, class... Accumulator>
  AETHER_INLINE auto at(const Site& site, Accumulator&...) const;
};

}  // namespace detail

/// What the function receives for `appends`.
/// @use{appends}
template <class ViewType, class Index>
class Appender {
 public:
  /// For Aether's own use.
  AETHER_INLINE Appender(const detail::AppendPlaces<ViewType>& places, const Index& index)
      : places_(places), index_(index) {}

  /// Appends `entry` for each of the function's samples: a number, a Pack, an Item or a sample.
  /// @needs It has the shape of the destination's samples, or none.
  template <class Entry>
  AETHER_INLINE void append(const Entry& entry) const {
    appendIf(true, entry);
  }

  /// As `append`, for the samples at which `condition`, a Mask or a bool, holds.
  template <class Condition, class Entry>
  AETHER_INLINE void appendIf(const Condition& condition, const Entry& entry) const {
    using T = typename ViewType::value_type;
    using Shape = typename detail::Components<typename ViewType::extents_type>::type;
    using Given = detail::ExtentsOf<const Entry&>;
    static_assert(
        Given::rank() == 0 || std::is_same_v<Given, Shape>,
        "aether::appends: the entry must have the static extents of the destination's samples");
    auto chosen = detail::component_of(condition);
    auto values = detail::plain(detail::adapt<void>(entry));
    static_assert(!std::is_integral_v<T> ||
                      std::is_integral_v<detail::LaneOf<detail::ComponentOf<decltype(values)>>>,
                  "aether::appends: this would truncate floating values; use aether::cast");
    if (!aether::any(chosen)) return;
    detail::for_each_lane(index_, [&](int lane, index_t sample) {
      if (!detail::lane_of(chosen, lane)) return;
      const index_t count = places_.counts[sample]++;
      if (count >= places_.most) return;
      detail::for_each_component(Shape{}, [&](auto... c) {
        places_.staged(c..., count * places_.samples + sample) =
            static_cast<T>(detail::lane_of(detail::component_of(values, c...), lane));
      });
    });
  }

 private:
  detail::AppendPlaces<ViewType> places_;
  Index index_;
};

/// An operand whose function [appends samples](ensembles.md#collect-events) to an Array, through an
/// `Appender`: at most `most` for each of its own. They follow the old samples, in the order of
/// those that made them. The Array may also be another operand. The call waits for its stream.
/// @return An operand for `for_each_sample` and its kin.
/// @needs The Array can grow, and its components' extents are static. `most` is not negative.
/// @throws std::invalid_argument if a sample appends more. Nothing is appended then, but the
/// function has run.
/// @use{appends}
template <class T, class Extents, class Layout, detail::Integer Count>
auto appends(BasicArray<T, Extents, Layout>& destination, Count most) {
  return detail::AppendOperand<BasicArray<T, Extents, Layout>>{destination,
                                                               detail::to_size("appends", most)};
}

namespace detail {

template <class ViewType>
template <class Site, class... Accumulator>
AETHER_INLINE auto AppendPlaces<ViewType>::at(const Site& site, Accumulator&...) const {
  return Appender<ViewType, decltype(site.index)>(*this, site.index);
}

/// The room for `most` entries of each of `samples`.
index_t staged_entries(index_t samples, index_t most);

/// Refuses a count above `most`, and replaces each by the sum of those before it. Returns the
/// total.
index_t place_entries(const std::string& label, Array<index_t>& counts, index_t most,
                      const StreamRef& stream);

template <class From, class To>
struct PackEntries {
  AppendPlaces<From> from;
  To to;
  index_t first;

  AETHER_INLINE void operator()(index_t sample) const {
    for (index_t k = 0; k < from.counts[sample + 1] - from.counts[sample]; ++k) {
      to[first + from.counts[sample] + k] = from.staged[k * from.samples + sample];
    }
  }
};

template <class Destination>
struct Binding<AppendOperand<Destination>> : PlainBinding {
  using Staged = BasicArray<typename Destination::value_type, typename Destination::extents_type>;
  static_assert(Staged::extents_type::rank_dynamic() == 1,
                "aether::appends: the Array needs static component extents");

  explicit Binding(const AppendOperand<Destination>& given) : operand(given) {}

  void prepare(index_t samples) {
    ArrayAccess::growable(operand.destination);
    staged = Staged("aether::appends", staged_entries(samples, operand.most), uninitialized);
    counts = Array<index_t>("aether::appends::counts", samples + 1);
  }

  template <class Shape, std::size_t Totals>
  auto parameter(bool, const StreamRef& stream) {
    static_assert(!Shape::has_team,
                  "aether::appends: each worker of a team would append; leave out with_team");
    return places(stream);
  }

  void verify(const std::string& label, const StreamRef& stream) {
    total = place_entries(label, counts, operand.most, stream);
  }

  void finish(const StreamRef& stream) {
    if (total == 0) return;
    const auto first = static_cast<index_t>(operand.destination.samples());
    operand.destination.resize(first + total);
    const PackEntries<typename Staged::device_view_type, typename Destination::device_view_type>
        pack{places(stream), operand.destination.deviceView(read_write, stream), first};
    aether::parallel_for(label<"appends">(), pack.from.samples, pack, stream);
    StreamAccess::settle(stream);
  }

  AppendPlaces<typename Staged::device_view_type> places(const StreamRef& stream) {
    return {staged.deviceView(read_write, stream), counts.deviceView(read_write, stream).data(),
            counts.extent(0) - 1, operand.most};
  }

  AppendOperand<Destination> operand;
  Staged staged;
  Array<index_t> counts;
  index_t total = 0;
};

}  // namespace detail
}  // namespace aether
