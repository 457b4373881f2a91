#pragma once

// What parallel_reduce uses in place of reducers that would drop NaN, or stall in float.

#include <aether/exec/reducers.h>

namespace aether::detail {

/// One of Kokkos's reducers for extremes, in which NaN wins: that of the lowest location.
template <class Reducer>
struct KeepingNaN : Reducer {
  using reducer = KeepingNaN;
  using value_type = typename Reducer::value_type;

  KOKKOS_FUNCTION explicit KeepingNaN(const Reducer& given) : Reducer(given) {}

  AETHER_INLINE void init(value_type& total) const { Reducer::init(total); }
  AETHER_INLINE void join(value_type& total, const value_type& other) const {
    const value_type own = total;
    Reducer::join(total, other);
    if constexpr (requires { own.min_loc; }) {
      restore(total.min_val, total.min_loc, own.min_val, own.min_loc, other.min_val, other.min_loc);
      restore(total.max_val, total.max_loc, own.max_val, own.max_loc, other.max_val, other.max_loc);
    } else if constexpr (requires { own.min_val; }) {
      restore(total.min_val, own.min_val, other.min_val);
      restore(total.max_val, own.max_val, other.max_val);
    } else if constexpr (requires { own.loc; }) {
      restore(total.val, total.loc, own.val, own.loc, other.val, other.loc);
    } else {
      restore(total, own, other);
    }
  }

 private:
  template <class T>
  AETHER_INLINE static void restore(T& value, T a, T b) {
    if (aether::isnan(a) || aether::isnan(b)) value = aether::isnan(a) ? a : b;
  }
  template <class T, class Place>
  AETHER_INLINE static void restore(T& value, Place& place, T a, const Place& at_a, T b,
                                    const Place& at_b) {
    if (!aether::isnan(a) && !aether::isnan(b)) return;
    bool takes_a = aether::isnan(a);
    if constexpr (std::is_integral_v<Place>)
      takes_a = takes_a && (!aether::isnan(b) || at_a < at_b);
    value = takes_a ? a : b;
    place = takes_a ? at_a : at_b;
  }
};

template <class Reducer>
inline constexpr bool drops_nan = false;
#define AETHER_DROPS_NAN(Name)      \
  template <class T, class... Rest> \
  inline constexpr bool drops_nan<Kokkos::Name<T, Rest...>> = std::is_floating_point_v<T>;
AETHER_DROPS_NAN(Min)
AETHER_DROPS_NAN(Max)
AETHER_DROPS_NAN(MinMax)
AETHER_DROPS_NAN(MinLoc)
AETHER_DROPS_NAN(MaxLoc)
AETHER_DROPS_NAN(MinMaxLoc)
AETHER_DROPS_NAN(MinFirstLoc)
AETHER_DROPS_NAN(MaxFirstLoc)
AETHER_DROPS_NAN(MinMaxFirstLastLoc)
#undef AETHER_DROPS_NAN

/// `Value`, a number, a Pack or an Item, with `To` in place of `From`.
template <class Value, class From, class To>
struct Replaced : std::conditional<std::is_same_v<Value, From>, To, Value> {};
template <class From, class To>
struct Replaced<Kokkos::complex<From>, From, To> : std::type_identity<Kokkos::complex<To>> {};
template <class From, int Width, class To>
struct Replaced<Pack<From, Width>, From, To> : std::type_identity<Pack<To, Width>> {};
template <class T, std::size_t... Extent, class From, class To>
struct Replaced<Item<T, Extent...>, From, To>
    : std::type_identity<Item<typename Replaced<T, From, To>::type, Extent...>> {};

template <class Value>
using InDouble = typename Replaced<Value, float, double>::type;
template <class Value>
using InFloat = typename Replaced<Value, double, float>::type;

template <class To, class From>
AETHER_INLINE To in_precision(const From& value) {
  if constexpr (is_item<To>) {
    To result(Unset{});
    AETHER_UNROLL
    for (std::size_t c = 0; c != To::size(); ++c) {
      result.data()[c] = in_precision<typename To::value_type>(value.data()[c]);
    }
    return result;
  } else {
    return static_cast<To>(value);
  }
}

/// A sum in double, for the result of `Sum`, which is of floats.
template <class Sum>
struct Carried {
  using value_type = InDouble<typename Sum::value_type>;

  Sum sum;

  AETHER_INLINE void init(value_type& total) const { Folding<Fold::sum>::init(total); }
  AETHER_INLINE void join(value_type& total, const value_type& other) const {
    Folding<Fold::sum>::join(total, other);
  }
};

template <class Reducer>
inline constexpr bool is_carried = false;
template <class Sum>
inline constexpr bool is_carried<Carried<Sum>> = true;

/// What one call of a kernel accumulates into: `total` or, for a Carried one, floats from zero.
template <bool IsCarried, class Total>
struct Share {
  using type = Total;

  Total& total;

  AETHER_INLINE Total& own() const { return total; }
};
template <class Total>
struct Share<true, Total> {
  using type = InFloat<Total>;

  Total& total;
  type part{};

  AETHER_INLINE type& own() { return part; }
  AETHER_INLINE ~Share() { Folding<Fold::sum>::join(total, in_precision<Total>(part)); }
};

template <class Reducer>
inline constexpr bool is_sum = false;
template <class... Argument>
inline constexpr bool is_sum<Kokkos::Sum<Argument...>> = true;
template <class Value>
inline constexpr bool is_sum<FoldInto<Fold::sum, Value>> = true;

template <class Reducer>
auto made_safe(const Reducer& reducer) {
  using Value = typename Reducer::value_type;
  if constexpr (drops_nan<Reducer>) {
    return KeepingNaN<Reducer>(reducer);
  } else if constexpr (is_sum<Reducer> && !std::is_same_v<InDouble<Value>, Value>) {
    return Carried<Reducer>{reducer};
  } else {
    return reducer;
  }
}

}  // namespace aether::detail
