#pragma once

#include <aether/exec/trailing_stream.h>
#include <aether/expr/reduce.h>

namespace aether {
namespace detail {

/// An Item of T with the sum of each operand's components.
template <class T, std::size_t Count>
struct SampleSums : PerSample {
  template <class... Extents>
  AETHER_INLINE static constexpr extents<Count> shape(const Extents&...) {
    return {};
  }

  template <class... A>
  AETHER_INLINE auto operator()(const A&... operands) const {
    constexpr int width = (0 | ... | width_of<ComponentOf<A>>);
    using V = std::conditional_t<width == 0, T, Pack<T, width + !width>>;
    return Item<V, Count>(sumOf<V>(operands)...);
  }

 private:
  template <class V, class A>
  AETHER_INLINE static V sumOf(const A& operand) {
    if constexpr (is_sample<A>) {
      return reduce_components<SumReducer, V>(operand);
    } else {
      return widen<V>(operand);
    }
  }
};

inline namespace AETHER_DETAIL_BUILD {

template <class... Sum, std::size_t... Position, class... A>
std::tuple<Sum...> sum_each(std::index_sequence<Position...>, const StreamRef& stream,
                            const A&... operands) {
  using First = std::tuple_element_t<0, std::tuple<Sum...>>;
  static_assert(
      ((std::is_integral_v<Sum> == std::is_integral_v<First> &&
        is_complex<Sum> == is_complex<First>) &&
       ...),
      "aether::sums: give all integers, all real or all complex operands; use aether::cast");
  using Joint = SampleSums<
      std::conditional_t<std::is_integral_v<First>, std::int64_t, decltype((Sum{} + ...))>,
      sizeof...(A)>;
  const auto joint = make_node("sums", Joint{}, formula_of(operands)...);
  // Within one sample, integers of 64 bits could wrap.
  if constexpr (std::is_integral_v<First> && ((sizeof(typename A::value_type) == 8) || ...)) {
    return {reduce<"sums", SumReducer, false>(formula_of(operands), stream)...};
  } else {
    const auto totals = reduce<"sums", SumReducer, true>(joint, stream);
    return {static_cast<Sum>(totals(Position))...};
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// The `sum` of each operand, in one pass over their samples, as a `std::tuple`. Integers of 64
/// bits take a pass each. A stream may follow the operands, and the call waits for it.
/// @return A `std::tuple` of numbers.
/// @needs The operands have equally many samples, and are all integers, all real or all complex.
/// @throws std::exception if earlier work on the stream has failed: it rethrows that failure.
/// @use{sums}
template <detail::Batch First, class... Rest>
  requires((detail::Batch<Rest> || detail::StreamLike<const Rest&>) && ...)
auto sums(const First& first, const Rest&... rest) {
  return detail::with_stream_first(
      []<class... A>(const StreamRef& stream, const A&... operands) {
        return detail::sum_each<detail::SumReducer::Result<typename A::value_type>...>(
            std::index_sequence_for<A...>{}, stream, operands...);
      },
      first, rest...);
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
