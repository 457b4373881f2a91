#pragma once

// The operations on whole samples. Each has `shape`, which gives the extents of its result and
// refuses static ones that cannot fit, and `fits`, which checks the run-time ones.

#include <aether/expr/operations.h>

namespace aether::detail {

struct PerSample {
  static constexpr bool elementwise = false;
  static constexpr bool packs = true;
  static constexpr std::size_t conditions = 0;
  /// Whether an operand may be other than an Item, even if its extents are static.
  static constexpr bool takes_lazy = false;
  /// What `fits` asks for, to end a message.
  static constexpr const char* needs = "";

  template <class... Extents>
  static bool fits(const Extents&...) {
    return true;
  }
};

struct OfAnySample : PerSample {
  static constexpr bool takes_lazy = true;
};

/// A value or a Product, with integers in the 64 bits in which they add up.
template <class Term>
AETHER_INLINE auto as_summand(const Term& term) {
  if constexpr (std::is_integral_v<LaneOf<Term>>) {
    return Cast<SumOf<LaneOf<Term>>>{}(term);
  } else {
    return term;
  }
}
template <class A, class B>
AETHER_INLINE auto as_summand(const Product<A, B>& term) {
  if constexpr (std::is_integral_v<LaneOf<A>> && std::is_integral_v<LaneOf<B>>) {
    using Signed = std::conditional_t<std::is_same_v<SumOf<LaneOf<A>>, SumOf<LaneOf<B>>>,
                                      SumOf<LaneOf<A>>, std::int64_t>;
    return product_of(Cast<Signed>{}(term.a), Cast<Signed>{}(term.b));
  } else {
    return term;
  }
}

/// The sum of `summand(k)`, a value or a Product, for k below `count`, which is A or B where those
/// are static.
template <std::size_t A, std::size_t B, class Term>
AETHER_INLINE auto sum_of_terms([[maybe_unused]] index_t count, const Term& summand) {
  const auto term = [&](index_t k) { return detail::as_summand(summand(k)); };
  constexpr std::size_t fixed = A == dyn ? B : A;
  using Sum = decltype(term_value(term(0)) + term_value(term(0)));
  if constexpr (fixed == 1) {
    return Sum(rounded_product(term_value(term(0))));
  } else if constexpr (fixed > 0 && fixed <= longest_plain_sum) {
    Sum sum = two_terms(term(0), term(1));
    AETHER_UNROLL
    for (index_t k = 2; k < index_t{fixed}; ++k) sum = with_term(sum, term(k));
    return sum;
  } else if (count <= longest_plain_sum) {
    Sum sum(0);
    for (index_t k = 0; k < count; ++k) sum = with_term(sum, term(k));
    return sum;
  } else {
    LongSum<Sum> sum;
    for (index_t k = 0; k < count; ++k) sum.add(term(k));
    return sum.value();
  }
}

/// NumPy's matmul for vectors and matrices: the last axis of a meets the first of b.
struct Matmul : OfAnySample {
  static constexpr const char* needs = "the inner extents must be equal";

  template <class A, class B>
  AETHER_INLINE static constexpr auto shape([[maybe_unused]] const A& a,
                                            [[maybe_unused]] const B& b) {
    static_assert(A::rank() - 1 < 2 && B::rank() - 1 < 2,
                  "aether::matmul and dot: each operand's samples must be vectors or matrices");
    static_assert(can_equal(A::static_extent(A::rank() - 1), B::static_extent(0)),
                  "aether::matmul and dot: the inner static extents differ");
    if constexpr (A::rank() == 2 && B::rank() == 2) {
      return extents<A::static_extent(0), B::static_extent(1)>(a.extent(0), b.extent(1));
    } else if constexpr (A::rank() == 2) {
      return extents<A::static_extent(0)>(a.extent(0));
    } else if constexpr (B::rank() == 2) {
      return extents<B::static_extent(1)>(b.extent(1));
    } else {
      return extents<>{};
    }
  }

  template <class A, class B>
  static bool fits(const A& a, const B& b) {
    return a.extent(A::rank() - 1) == b.extent(0);
  }

  template <class A, class B>
  AETHER_INLINE auto operator()(const A& a, const B& b) const {
    using Left = ExtentsOf<A>;
    using Right = ExtentsOf<B>;
    return make_sample(shape(extents_of(a), extents_of(b)), [=](auto... index) {
      const index_t at[] = {index..., 0};
      return sum_of_terms<Left::static_extent(Left::rank() - 1), Right::static_extent(0)>(
          b.extents().extent(0), [&](index_t k) {
            return product_of(entry(a, at[0], k, k), entry(b, k, at[Left::rank() - 1], k));
          });
    });
  }

 private:
  template <class T>
  AETHER_INLINE static auto entry(const T& operand, [[maybe_unused]] index_t row,
                                  [[maybe_unused]] index_t column, [[maybe_unused]] index_t k) {
    if constexpr (ExtentsOf<T>::rank() == 2) {
      return component_of(operand, row, column);
    } else {
      return component_of(operand, k);
    }
  }
};

/// The power of two by which to divide a sample, so that its squares stay in range.
template <class A, class Part = PartOf<ComponentOf<A>>>
AETHER_INLINE BitsOf<Part> largest_exponent(const A& a) {
  const auto larger = [](const BitsOf<Part>& most, const auto& x) {
    return aether::max(most, exponent_of(leading_part(x)));
  };
  constexpr int widest = exponent_bias<LaneOf<Part>> - 1;
  return aether::min(fold_components(larger, BitsOf<Part>(-widest), a), widest);
}

template <class V>
AETHER_INLINE V times_power_of_two(const V& x, const BitsOf<PartOf<V>>& exponent) {
  return each_part([&](const PartOf<V>& part) { return part * power_of_two<PartOf<V>>(exponent); },
                   x);
}

struct Norm : OfAnySample {
  template <class A>
  AETHER_INLINE static constexpr extents<> shape(const A&) {
    return {};
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    using V = ComponentOf<A>;
    if constexpr (RealNumber<LaneOf<V>> || has_imaginary_part<V>) {
      return ofReals(a);
    } else if constexpr (HasParts<V>) {
      return ofOwnNumbers(a);
    } else {
      static_assert(HasParts<V>,
                    "aether::norm: give numbers, Packs, or a type for which aether::NumberTraits "
                    "is specialised");
      return V{};
    }
  }

 private:
  template <class A, class V = ComponentOf<A>>
  AETHER_INLINE static V ofOwnNumbers(const A& a) {
    auto exponent = largest_exponent(a);
    const auto square = [&](const V& x) {
      return times_power_of_two(x, -exponent) * times_power_of_two(x, -exponent);
    };
    return times_power_of_two<V>(sqrt(sum_components<V>(square, a)), exponent);
  }

  template <class A>
  AETHER_INLINE static auto ofReals(const A& a) {
    // Integers are squared as the floating type of the result, so that they cannot overflow.
    using Result = decltype(aether::sqrt(aether::abs(std::declval<PartOf<ComponentOf<A>>>())));
    const auto squares = [&](const auto& scaled) {
      const auto square = [&](const auto& x) {
        if constexpr (has_imaginary_part<ComponentOf<A>>) {
          return scaled(x.real()) * scaled(x.real()) + scaled(x.imag()) * scaled(x.imag());
        } else {
          const Result value = scaled(Result(x));
          return product_of(value, value);
        }
      };
      return sum_components<Result>(square, a);
    };
    Result sum = squares([](const Result& x) { return x; });
    using T = LaneOf<Result>;
    if constexpr (FloatOrDouble<T> && !std::is_integral_v<LaneOf<ComponentOf<A>>>) {
      // Below this, squares may have lost digits. Powers of two bring all that count into range.
      constexpr T least = sizeof(T) == 4 ? 0x1p-100 : 0x1p-960;
      constexpr T up = sizeof(T) == 4 ? 0x1p100 : 0x1p600;
      constexpr T down = sizeof(T) == 4 ? 0x1p-80 : 0x1p-600;
      constexpr auto infinite = infinite_bits<T>;
      const auto bits = detail::magnitude_bits(sum);
      const auto small = bits < detail::bits_of(least);
      const auto large = bits >= infinite;
      if (aether::any(small || large)) [[unlikely]] {
        const auto choose = [&](T if_small, T if_large) {
          return detail::settled(aether::select(
              small, Result(if_small), aether::select(large, Result(if_large), Result(1))));
        };
        const Result scale = choose(up, down);
        sum = squares([&](const Result& x) { return detail::settled(x * scale); });
        return detail::settled(aether::sqrt(detail::settled(sum))) * choose(1 / up, 1 / down);
      }
    }
    return aether::sqrt(sum);
  }
};

struct DoubleDot : OfAnySample {
  static constexpr const char* needs = "the last two extents of the first must be the second's";

  template <class A, class B>
  AETHER_INLINE static constexpr auto shape([[maybe_unused]] const A& a, const B&) {
    static_assert((A::rank() == 2 || A::rank() == 4) && B::rank() == 2,
                  "aether::double_dot: give samples of two or four axes, and then matrices");
    static_assert(can_equal(A::static_extent(A::rank() - 2), B::static_extent(0)) &&
                      can_equal(A::static_extent(A::rank() - 1), B::static_extent(1)),
                  "aether::double_dot: the inner static extents differ");
    if constexpr (A::rank() == 4) {
      return extents<A::static_extent(0), A::static_extent(1)>(a.extent(0), a.extent(1));
    } else {
      return extents<>{};
    }
  }

  template <class A, class B>
  static bool fits(const A& a, const B& b) {
    return a.extent(A::rank() - 2) == b.extent(0) && a.extent(A::rank() - 1) == b.extent(1);
  }

  template <class A, class B>
  AETHER_INLINE auto operator()(const A& a, const B& b) const {
    return make_sample(shape(extents_of(a), extents_of(b)), [=](auto... index) {
      constexpr std::size_t rows = ExtentsOf<B>::static_extent(0);
      constexpr std::size_t size =
          ExtentsOf<B>::rank_dynamic() > 0 ? dyn : rows * ExtentsOf<B>::static_extent(1);
      return sum_of_terms<size, size>(size_of(b.extents()), [&](index_t flat) {
        const index_t k = flat % b.extents().extent(0);
        const index_t l = flat / b.extents().extent(0);
        return product_of(component_of(a, index..., k, l), component_of(b, k, l));
      });
    });
  }
};

struct Cross : PerSample {
  static constexpr const char* needs = "the samples must be 3-vectors";

  template <class A, class B>
  AETHER_INLINE static constexpr extents<3> shape(const A&, const B&) {
    static_assert(matches<A, extents<3>> && matches<B, extents<3>>,
                  "aether::cross: both operands' samples must be 3-vectors");
    return {};
  }

  template <class A, class B>
  static bool fits(const A& a, const B& b) {
    return a.extent(0) == 3 && b.extent(0) == 3;
  }

  template <class A, class B>
  AETHER_INLINE auto operator()(const A& a, const B& b) const {
    return make_sample(shape(extents_of(a), extents_of(b)), [&](index_t c) {
      const index_t next = c == 2 ? 0 : c + 1;
      const index_t last = c == 0 ? 2 : c - 1;
      return two_terms<true>(product_of(component_of(a, next), component_of(b, last)),
                             product_of(component_of(a, last), component_of(b, next)));
    });
  }
};

struct Outer : PerSample {
  template <class A, class B>
  AETHER_INLINE static constexpr auto shape(const A& a, const B& b) {
    static_assert(A::rank() == 1 && B::rank() == 1, "aether::outer: the samples must be vectors");
    return extents<A::static_extent(0), B::static_extent(0)>(a.extent(0), b.extent(0));
  }

  template <class A, class B>
  AETHER_INLINE auto operator()(const A& a, const B& b) const {
    return make_sample(shape(extents_of(a), extents_of(b)), [=](index_t r, index_t c) {
      return times(component_of(a, r), component_of(b, c));
    });
  }
};

struct Transpose : PerSample {
  template <class A>
  AETHER_INLINE static constexpr auto shape(const A& a) {
    static_assert(A::rank() == 2, "aether::transpose: the samples must be matrices");
    return extents<A::static_extent(1), A::static_extent(0)>(a.extent(1), a.extent(0));
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    return make_sample(shape(extents_of(a)),
                       [=](index_t r, index_t c) { return component_of(a, c, r); });
  }
};

struct Trace : OfAnySample {
  static constexpr const char* needs = "the samples must be square";

  template <class A>
  AETHER_INLINE static constexpr extents<> shape(const A&) {
    static_assert(A::rank() == 2 && can_equal(A::static_extent(0), A::static_extent(1)),
                  "aether::trace: the samples must be square matrices");
    return {};
  }

  template <class A>
  static bool fits(const A& a) {
    return a.extent(0) == a.extent(1);
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    using Shape = ExtentsOf<A>;
    static_cast<void>(shape(extents_of(a)));
    return sum_of_terms<Shape::static_extent(0), Shape::static_extent(1)>(
        a.extents().extent(0), [&](index_t k) { return component_of(a, k, k); });
  }
};

/// Indices Begin to End - 1 of the first axis, which is dropped unless Keep.
template <std::size_t Begin, std::size_t End, bool Keep>
struct Part : OfAnySample {
  static constexpr const char* needs = "the first axis is too short";
  static constexpr const char* name = Keep ? "components" : "component";

  template <std::size_t First, std::size_t... Rest, std::size_t... Axis>
  AETHER_INLINE static constexpr auto cut([[maybe_unused]] const extents<First, Rest...>& a,
                                          std::index_sequence<Axis...>) {
    static_assert(Begin < End && End <= First, "aether::component: outside the static extent");
    if constexpr (Keep) {
      return extents<End - Begin, Rest...>(End - Begin, a.extent(Axis + 1)...);
    } else {
      return extents<Rest...>(a.extent(Axis + 1)...);
    }
  }

  template <class A>
  AETHER_INLINE static constexpr auto shape(const A& a) {
    static_assert(A::rank() > 0, "aether::component: the samples are scalars");
    return cut(a, Axes<A::rank() - 1>{});
  }

  template <class A>
  static bool fits(const A& a) {
    return index_t{End} <= a.extent(0);
  }

  /// The component of `whole` that has the indices `first, rest...` in the part.
  template <class Whole, class... Index>
  AETHER_INLINE static decltype(auto) pick(Whole& whole, index_t first, Index... rest)
    requires Keep
  {
    return whole(index_t{Begin} + first, rest...);
  }
  template <class Whole, class... Index>
  AETHER_INLINE static decltype(auto) pick(Whole& whole, Index... rest)
    requires(!Keep)
  {
    return whole(index_t{Begin}, rest...);
  }

  template <class A>
  AETHER_INLINE auto operator()(const A& a) const {
    return make_sample(shape(extents_of(a)),
                       [=](auto... index) { return plain(pick(a, index...)); });
  }
};

}  // namespace aether::detail
