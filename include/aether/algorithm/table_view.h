#pragma once

// Interpolation in a Table. It guesses the interval as if the knots were even, and bisects only as
// far as that guess can be wrong.

#include <aether/expr/apply.h>

namespace aether {

/// What a Table gives beyond its knots, if not a fixed number.
/// @use{Table::two_axes}
enum class Outside {
  clamp,        ///< The value at the nearest end.
  extrapolate,  ///< The line through the two nearest knots.
};

namespace detail {

template <class T>
struct Beyond {
  Beyond() = default;
  Beyond(Outside how) : clamps(how == Outside::clamp), fills(false) {}
  Beyond(T value) : fill(value) {}

  bool clamps = false;
  bool fills = true;
  T fill = not_a_number<T>();
};

template <class T>
struct TableAxis {
  T low;
  T high;
  T intervalsPerUnit;
  index_t intervals;
  /// The true interval is one of `window`, from `lead` before the guess.
  index_t lead;
  index_t window;
  /// Where its knots lie.
  index_t start;

  /// For an x from `low` to `high`.
  template <class V>
  AETHER_INLINE auto guess(const V& x) const {
    return aether::min(static_cast<BitsOf<V>>(settled(x - low) * intervalsPerUnit),
                       static_cast<BitsOf<T>>(intervals - 1));
  }
};

template <class T, std::size_t Axes>
struct TablePlan {
  TableAxis<T> axes[Axes];
  Beyond<T> outside;
};

/// Exactly `a` at 0 and `b` at 1, whatever the other is.
template <class V>
AETHER_INLINE V between(const V& a, const V& b, const V& t) {
  V inner = aether::select(aether::isinf(a), a + b, with_term(a, product_of(t, b - a)));
  return aether::select(t == 0, a, aether::select(t == 1, b, aether::select(a == b, a, inner)));
}

}  // namespace detail

/// What a kernel captures of a Table.
/// @use{Table}
template <class T, std::size_t Axes>
class TableView {
 public:
  /// For `Table::view`, which is the way to get one.
  TableView(const detail::TablePlan<T, Axes>& plan, const T* numbers)
      : plan_(plan), numbers_(numbers) {}

  /// The value at one coordinate for each axis: numbers, Packs, or a kernel's scalar samples. It
  /// is of type T, or a Pack of that, and NaN if a coordinate is.
  /// @return A number, or a Pack for Packs.
  template <class... Coordinate>
  AETHER_INLINE auto operator()(const Coordinate&... x) const {
    static_assert(sizeof...(Coordinate) == Axes,
                  "aether::Table: give one coordinate for each axis");
    using V = decltype((asLanes(x) + ...));
    const V at[] = {V(asLanes(x))...};
    Place<V> first = place(plan_.axes[0], at[0]);
    Place<V> last = Axes == 1 ? first : place(plan_.axes[Axes - 1], at[Axes - 1]);
    const auto along_last = [&](const detail::BitsOf<V>& k) {
      return detail::between(read(k), read(k + 1), last.fraction);
    };
    V result;
    if constexpr (Axes == 1) {
      result = along_last(last.interval);
    } else {
      const auto row = static_cast<detail::BitsOf<T>>(plan_.axes[1].intervals + 1);
      auto k = first.interval * row + last.interval;
      result = detail::between(along_last(k), along_last(k + row), first.fraction);
    }
    if (plan_.outside.fills)
      result = aether::select(first.inside && last.inside, result, V(plan_.outside.fill));
    return aether::select(aether::isnan(at[0]) || aether::isnan(at[Axes - 1]),
                          detail::not_a_number<V>(), result);
  }

 private:
  template <class V>
  struct Place {
    detail::BitsOf<V> interval;
    V fraction;
    detail::TruthOf<V> inside;
  };

  template <class Coordinate>
  AETHER_INLINE static auto asLanes(const Coordinate& x) {
    return detail::Cast<T>{}(detail::component_of(x));
  }

  template <class Index>
  AETHER_INLINE auto read(const Index& k) const {
    if constexpr (detail::width_of<Index> == 0) {
      return numbers_[k];
    } else {
      return detail::Relaned<Index, T>::generate([&](int lane) { return numbers_[k[lane]]; });
    }
  }

  template <class V>
  AETHER_INLINE Place<V> place(const detail::TableAxis<T>& axis, const V& given) const {
    using Index = detail::BitsOf<V>;
    using Small = detail::BitsOf<T>;
    V x = aether::select(aether::isnan(given), V(axis.low), given);
    V within = aether::clamp(x, V(axis.low), V(axis.high));
    Index k = aether::clamp(Index(axis.guess(within) - Small(axis.lead)), Small{0},
                            Small(axis.intervals - axis.window)) +
              Small(axis.start);
    for (auto rest = static_cast<Small>(axis.window); rest > 1; rest -= rest / 2) {
      k = aether::select(read(k + rest / 2) <= within, k + rest / 2, k);
    }
    V left = read(k);
    const bool extends = !plan_.outside.fills && !plan_.outside.clamps;
    return {k - Small(axis.start),
            detail::quotient<V>((extends ? x : within) - left, read(k + 1) - left), x == within};
  }

  detail::TablePlan<T, Axes> plan_;
  const T* numbers_;
};

}  // namespace aether
