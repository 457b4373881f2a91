#pragma once

// Refuses a kernel whose parameter cannot hold its range's indices, which C++ would cut short.

#include <aether/exec/ranges.h>

namespace aether::detail {

[[noreturn]] void refuse_index(const char* function, std::size_t axis, index_t index, int bits,
                               bool is_signed);

template <class... T>
struct TypeList {};

/// A value in braces may not be narrowed, and is never taken by an `auto` parameter.
template <class Function, class T, class... Before, class... After>
constexpr bool takes_unnarrowed(TypeList<Before...>, TypeList<After...>) {
  return requires(const Function& function, T value) {
    function(std::declval<Before>()..., {value}, std::declval<After>()...);
  };
}

/// Checks the parameter that comes after `Before`, of the type `T` or else one of `Narrower`.
template <class Function, class Before, class After, class T, class... Narrower>
void require_index_fits([[maybe_unused]] const char* function, [[maybe_unused]] std::size_t axis,
                        [[maybe_unused]] index_t index) {
  if constexpr (takes_unnarrowed<Function, T>(Before{}, After{})) {
    if (!holds<T>(index)) refuse_index(function, axis, index, 8 * sizeof(T), std::is_signed_v<T>);
  } else if constexpr (sizeof...(Narrower) > 0) {
    require_index_fits<Function, Before, After, Narrower...>(function, axis, index);
  }
}

/// `Rest` are the function's arguments after `Before`, and begin with the loops' indices.
template <class Function, class Loops, class... Before, class Next, class... Rest>
void require_indices_fit([[maybe_unused]] const char* function, [[maybe_unused]] const Loops& loops,
                         TypeList<Before...> before, TypeList<Next, Rest...>) {
  constexpr std::size_t axis = sizeof...(Before);
  constexpr std::size_t rank = Loops::Counters::rank();
  if constexpr (axis < rank && std::is_same_v<Next, index_t>) {
    using After = TypeList<Rest...>;
    if constexpr (takes_unnarrowed<Function, bool>(before, After{}) &&
                  !takes_unnarrowed<Function, index_t>(before, After{})) {
      if (size_of(loops.counters) == 0) return;
      Shape<rank> first{};
      Shape<rank> last = shape_of(loops.counters);
      for (index_t& counter : last) --counter;
      for (const index_t* const counters : {first.data(), last.data()}) {
        require_index_fits<Function, TypeList<Before...>, After, std::uint64_t, std::int32_t,
                           std::uint32_t, std::int16_t, std::uint16_t, std::int8_t, std::uint8_t>(
            function, axis, loops.template argument<axis>(counters));
      }
    }
    if constexpr (axis + 1 < rank) {
      require_indices_fit<Function>(function, loops, TypeList<Before..., Next>{}, After{});
    }
  }
}

template <class Loops, class... Extra, std::size_t... Axis>
TypeList<decltype(std::declval<const Loops&>().template argument<Axis>(nullptr))..., Extra...>
    argument_types(std::index_sequence<Axis...>);

/// The loops of `range` for a `Function`, which takes `Extra` after the indices.
template <class Function, class... Extra, class Range>
decltype(auto) loops_for(const char* function, const Range& range) {
  decltype(auto) loops = detail::to_loops(function, range);
  using Loops = std::remove_cvref_t<decltype(loops)>;
  if constexpr (constexpr std::size_t rank = Loops::Counters::rank(); rank > 0) {
    require_indices_fit<Function>(function, loops, TypeList<>{},
                                  decltype(argument_types<Loops, Extra...>(Axes<rank>{})){});
  }
  return loops;
}

}  // namespace aether::detail
