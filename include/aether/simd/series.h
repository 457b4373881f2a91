#pragma once

// Applies a series to a Pack of any width, or to a plain number. `series_name(fine, x...)` takes
// one register. It strikes from `fine` the lanes whose arguments are rare, such as huge ones or
// NaN, and computes with harmless values there. Those lanes then get the C library's result and its
// flags.

#include <aether/simd/series_algebraic.h>
#include <aether/simd/series_log.h>
#include <aether/simd/series_trig.h>

#if AETHER_DETAIL_VECTOR_BYTES > 0
namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

/// Lanes First to First + Count - 1. Where there are too few, they repeat.
template <int First, int Count, class T, int Width>
AETHER_INLINE Pack<T, Count> lanes_from(const Pack<T, Width>& pack) {
  if constexpr (is_halves<typename Pack<T, Width>::native_type>) {
    return Pack<T, Count>::fromNative(First == 0 ? pack.native().low : pack.native().high);
  } else {
    return Pack<T, Count>::generate([&](int lane) { return pack[(First + lane) % Width]; });
  }
}

template <class Function, class P, class... Operand>
[[gnu::noinline, gnu::cold]] P patched(Function function, typename P::mask_type fine, P result,
                                       Operand... operands) {
  for (int lane = 0; lane < P::width; ++lane) {
    // Settling keeps a compiler from calling the C library's less accurate vector functions.
    if (!fine[lane]) result.set(lane, function.rare(detail::settled(operands[lane])...));
  }
  return result;
}

/// `function` has `series(fine, x...)` and, for plain numbers, `rare(x...)`.
template <class Function, class T, int Width, class... Other>
AETHER_INLINE Pack<T, Width> apply_series(const Function& function, const Pack<T, Width>& x,
                                          const Other&... others) {
  constexpr int fewest = 16 / sizeof(T);
  if constexpr (Width < fewest) {
    return lanes_from<0, Width>(
        apply_series(function, lanes_from<0, fewest>(x), lanes_from<0, fewest>(others)...));
  } else if constexpr (sizeof(x) > instruction_bytes) {
    constexpr int half = Width / 2;
    auto low = apply_series(function, lanes_from<0, half>(x), lanes_from<0, half>(others)...);
    auto high =
        apply_series(function, lanes_from<half, half>(x), lanes_from<half, half>(others)...);
    if constexpr (sizeof(x) > vector_bytes) {
      return Pack<T, Width>::fromNative({low.native(), high.native()});
    } else {
      return Pack<T, Width>::fromNative(
          lanes_of_two<0>(low.native(), high.native(), std::make_integer_sequence<int, Width>{}));
    }
  } else {
    using X = Exact<T, Width>;
    Mask<T, Width> fine = true;
    Pack<T, Width> result = function.series(fine, X(x), X(others)...).values;
    if (aether::all(fine)) [[likely]] {
      return result;
    }
    return patched(function, fine, result, x, others...);
  }
}

/// The same for plain numbers, or for a series too long to repeat in every kernel.
template <class Function, class V, class... Other>
[[gnu::noinline, gnu::flatten]] V call_series(Function function, V x, Other... others) {
  if constexpr (AnyPack<V>) {
    return apply_series(function, x, others...);
  } else {
    return apply_series(function, Pack<V, 1>(x), Pack<V, 1>(others)...)[0];
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
#endif
