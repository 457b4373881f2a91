#pragma once

// A user's function with its parameters, as a kernel for parallel_for and parallel_reduce.

#include <aether/exec/accumulators.h>
#include <aether/exec/teams.h>
#include <aether/kernel/parameters.h>

// nvcc's first pass sees only a stand-in for an AETHER_LAMBDA, which it cannot call.
#if defined(__NVCC__) && defined(KOKKOS_ENABLE_CUDA) && !defined(__CUDA_ARCH__)
#define AETHER_DETAIL_SEES_LAMBDAS 0
#else
#define AETHER_DETAIL_SEES_LAMBDAS 1
#endif

namespace aether::detail {

/// Where one call of the function is. `outer` has the indices of a grid's slower axes.
template <std::size_t Outer, class Index, std::size_t Inputs, class TeamType>
struct Site {
  static constexpr std::size_t axes = Outer + 1;
  using Ahead = NextSamples<Inputs>;

  index_t outer[Outer + 1];
  Index index;
  Ahead* ahead;
  TeamType* team;
};

/// Unlike std::declval, it gives a temporary that need not be copied.
template <class T>
KOKKOS_FUNCTION T made();

template <class Function, class... Argument>
concept CallableWith = requires(const Function& function) { function(made<Argument>()...); };

template <class Accumulator>
inline constexpr bool in_packs = width_of<ComponentOf<Accumulator>> > 0;

inline namespace AETHER_DETAIL_BUILD {

/// `Index` is Lanes or index_t, and `TeamType` may be void. `FirstView` says where each parameter's
/// views begin among the call's.
template <class Function, class Index, class TeamType, class OuterAxes, class Positions,
          class FirstViews, class... Parameter>
struct SampleKernel;

template <class Function, class Index, class TeamType, std::size_t... Axis, std::size_t... Position,
          std::size_t... FirstView, class... Parameter>
struct SampleKernel<Function, Index, TeamType, std::index_sequence<Axis...>,
                    std::index_sequence<Position...>, std::index_sequence<FirstView...>,
                    Parameter...> {
  static constexpr index_t stores = (stores_of<Parameter> + ...);
  static constexpr std::size_t inputs = gpu_build || stores == 0 || !SampleGroup<Index>
                                            ? 0
                                            : (std::size_t{LargeSamples<Parameter>} + ...);
  static constexpr index_t largest = std::max({bytes_of_large<Parameter>...});
  using Here = Site<sizeof...(Axis), Index, inputs, TeamType>;

  Function body;
  Several<Parameter...> parameters;

  template <class One, class... Accumulator>
  using Given = decltype(std::declval<const One&>().at(std::declval<const Here&>(),
                                                       std::declval<Accumulator&>()...));
  template <bool Moved, class One, class... Accumulator>
  using Argument = std::conditional_t<Moved, std::remove_reference_t<Given<One, Accumulator...>>,
                                      Given<One, Accumulator...>>;

  /// Whether the function can be called or, for a `Moved` position, also with a temporary there.
  template <std::size_t Moved, class... Accumulator>
  static constexpr bool takes() {
#if AETHER_DETAIL_SEES_LAMBDAS
    return CallableWith<Function, Argument<Position == Moved, Parameter, Accumulator...>...>;
#else
    return Moved == sizeof...(Parameter);
#endif
  }

  /// A copy of an accumulator would lose what is added to it.
  template <class... Accumulator>
  static constexpr bool takesTotalsByReference() {
    return (!copiesTotal<Position, Parameter, Accumulator...>() && ...);
  }

  template <class... Accumulator>
    requires(std::is_void_v<TeamType> && ((in_packs<Accumulator> == SampleGroup<Index>) && ...))
  AETHER_INLINE void operator()(IndexFor<Axis>... outer, const Index& index,
                                Accumulator&... accumulator) const {
    call(Here{{outer...}, index, nullptr, nullptr}, accumulator...);
  }

  template <std::same_as<TeamType> Own, class... Accumulator>
    requires(in_packs<Accumulator> && ...)
  AETHER_DETAIL_FLATTEN void operator()(Own& team, Accumulator&... accumulator) const {
    (prefetchIfLargest(member<Position>(parameters), team), ...);
    call(Here{{}, team.lanes(), nullptr, &team}, accumulator...);
  }

  void redirect(const Footprint* views) {
    (redirectOne(member<Position>(parameters), views + FirstView), ...);
  }

 private:
  template <std::size_t At, class One, class... Accumulator>
  static constexpr bool copiesTotal() {
    if constexpr (is_total<One>) return takes<At, Accumulator...>();
    return false;
  }

  template <class One>
  static void redirectOne([[maybe_unused]] One& parameter,
                          [[maybe_unused]] const Footprint* views) {
    if constexpr (requires { parameter.redirect(views); }) parameter.redirect(views);
  }

  /// A team that stores nothing fetches as it goes through its loops.
  template <class One, class Own>
  AETHER_INLINE static void prefetchIfLargest([[maybe_unused]] const One& parameter,
                                              [[maybe_unused]] const Own& team) {
    if constexpr (stores == 0 && LargeSamples<One> && bytes_of_large<One> == largest)
      team.prefetch(parameter.view);
  }

  template <class One>
  AETHER_INLINE static void lookAhead([[maybe_unused]] const One& parameter,
                                      [[maybe_unused]] const Index& index,
                                      [[maybe_unused]] SlowFetch*& next) {
    if constexpr (inputs > 0 && LargeSamples<One>)
      *next++ = parameter.template after<stores, Index::width>(index.first());
  }

  template <class... Accumulator>
  AETHER_DETAIL_FLATTEN void call([[maybe_unused]] Here site,
                                  [[maybe_unused]] Accumulator&... accumulator) const {
#if AETHER_DETAIL_SEES_LAMBDAS
    typename Here::Ahead ahead;
    SlowFetch* next = ahead.inputs;
    (lookAhead(member<Position>(parameters), site.index, next), ...);
    site.ahead = &ahead;
    body(member<Position>(parameters).at(site, accumulator...)...);
#endif
  }
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
