#pragma once

#include <aether/expr/apply.h>

namespace aether {
namespace detail {

/// A user's function of whole samples, called once for each lane. It returns a Result.
template <class Function, class Result>
struct MapSamples : PerSample {
  static constexpr bool packs = false;

  Function function;

  template <class... Extents>
  AETHER_INLINE static constexpr ExtentsOf<Result> shape(const Extents&...) {
    return {};
  }

  template <class... A>
  AETHER_INLINE auto operator()(const A&... operands) const {
    constexpr int width = (0 | ... | width_of<ComponentOf<A>>);
    if constexpr (width == 0) {
      return Result(function(operands...));
    } else {
      Result results[width];
      for (int k = 0; k < width; ++k) {
        const auto lane = [k](const auto& component) { return detail::lane_of(component, k); };
        results[k] = function(map_components(lane, operands)...);
      }
      return make_sample(ExtentsOf<Result>{}, [&](auto... index) {
        using Values = PackOrMask<ComponentOf<Result>, width>;
        Values values(LaneOf<Values>{});
        for (int k = 0; k < width; ++k) values.set(k, component_of(results[k], index...));
        return values;
      });
    }
  }
};

template <class Function, class... Child>
auto map_operands(const Function& function, Child&&... operands) {
  static_assert(((decltype(operands.tree)::components_type::rank_dynamic() == 0) && ...),
                "aether::map_samples: a whole sample needs static extents; use with_extents");
  using Result = std::remove_cvref_t<decltype(function(operands.tree.sample(index_t{})...))>;
  static_assert(Number<Result> || is_item<Result>,
                "aether::map_samples: the function must return a number or an Item");
  return detail::make_node("map_samples", MapSamples<Function, Result>{{}, function},
                           std::forward<Child>(operands)...);
}

}  // namespace detail

/// An Expression of `function(a[i], b[i], ...)` for each sample. The function receives Items of
/// plain numbers, or numbers where samples are scalars, and returns a number or an Item. It is
/// copied, and runs where the expression does, so write it as a `KOKKOS_LAMBDA`.
/// @return An Expression.
/// @needs Static component extents, and equally many samples. An operand that is a number or an
/// Item goes to every call.
/// @use{map_samples}
template <class Function, class... A>
  requires detail::BatchOperands<A...>
auto map_samples(const Function& function, const A&... operands) {
  return detail::map_operands(function, detail::as_operand(operands)...);
}

}  // namespace aether
