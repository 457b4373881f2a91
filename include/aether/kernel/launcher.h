#pragma once

// From a function and its bound operands to one kernel.

#include <aether/kernel/bindings.h>
#include <aether/kernel/functor.h>

namespace aether::detail {

/// Floating elements decide before integers, and wide ones before narrow ones.
template <class T>
constexpr std::size_t lane_merit() {
  if constexpr (std::is_void_v<T>) {
    return 0;
  } else {
    return std::max<std::size_t>(sizeof(T), 4) + (std::is_integral_v<T> ? 0 : 100);
  }
}

template <class... Bound>
struct ShapeOfKernel {
  static constexpr std::size_t merit = std::max({lane_merit<typename Bound::Element>()...});
  using Lane = std::conditional_t<merit == 0 || merit % 100 >= 8, double, float>;
  using TeamType = typename FirstKnown<typename Bound::template TeamOf<Lane>...>::type;
  static constexpr bool has_team = !std::is_void_v<TeamType>;
  static constexpr int line = cache_line / sizeof(Lane);
  static constexpr int width =
      !gpu_build && !has_team && (Bound::wants_lines || ...) && line > native_width<Lane>
          ? line
          : native_width<Lane>;
  using type = KernelShape<Lane, width, (Bound::in_packs && ...), has_team>;
};

/// Loops whose samples may pass through buffers.
template <class Loops, std::size_t Views>
struct RelayedLoops : Loops {
  using Steps = Loops;

  Relay relay() const { return {{views, any ? Views : 0}, uses, Loops::width}; }

  bool any = false;
  Relayed uses[Views] = {};
  Footprint views[Views] = {};
};

/// The sum of the counts before `position`.
constexpr std::size_t count_before(std::size_t position,
                                   std::initializer_list<std::size_t> counts) {
  std::size_t sum = 0;
  for (std::size_t k = 0; k != position; ++k) sum += counts.begin()[k];
  return sum;
}

inline namespace AETHER_DETAIL_BUILD {

/// One call. `OuterAxes` are the indices that come before the samples'.
template <class Function, class OuterAxes, class Positions, class... Bound>
class Launcher;

template <class Function, class OuterAxes, std::size_t... Position, class... Bound>
class Launcher<Function, OuterAxes, std::index_sequence<Position...>, Bound...> {
  using Chosen = ShapeOfKernel<Bound...>;
  static constexpr std::size_t views = (Bound::views + ...);
  template <std::size_t At>
  static constexpr std::size_t views_before = count_before(At, {Bound::views...});
  template <std::size_t At>
  static constexpr std::size_t totals_before = count_before(At, {Bound::totals...});

 public:
  using Shape = typename Chosen::type;
  using TeamType = typename Chosen::TeamType;
  using Kernel = SampleKernel<
      Function, typename Shape::Index, TeamType, OuterAxes, std::index_sequence<Position...>,
      std::index_sequence<views_before<Position>...>,
      decltype(std::declval<Bound&>().template parameter<Shape, totals_before<Position>>(
          false, no_stream))...>;
  using Reducers = decltype(std::tuple_cat(std::declval<Bound&>().reducers()...));

  /// What the function accumulates into for a reducer.
  template <class Reducer, class Value = typename Reducer::value_type>
  using Total =
      typename Share<is_carried<Reducer>,
                     typename std::conditional_t<Shape::in_packs, InPacks<Value, Shape::width>,
                                                 std::type_identity<Value>>::type>::type;

  template <class... Reducer>
  static constexpr bool fits(std::tuple<Reducer...>*) {
    return Kernel::template takes<sizeof...(Bound), Total<Reducer>...>();
  }
  template <class... Reducer>
  static constexpr bool takesTotalsByReference(std::tuple<Reducer...>*) {
    return Kernel::template takesTotalsByReference<Total<Reducer>...>();
  }

  /// Checks the operands.
  Launcher(const char* function, const std::string& label, Bound&... bound)
      : operands_{numbered(bound.template describe<Shape>(room_.views + views_before<Position>),
                           Position)...},
        call_{function, label, operands_, check_bounds},
        samples_(check_kernel(call_)),
        streams_(streams_outputs(call_)) {}
  Launcher(const Launcher&) = delete;

  index_t samples() const { return samples_; }

  /// `loops`, with a relay if the operands' types allow one.
  template <class Loops>
  auto relayed(const Loops& loops) const {
    if constexpr (Shape::in_packs && (Bound::relayable || ...)) {
      RelayedLoops<Loops, views> result{loops};
      result.any = plan_relay(call_, streams_, result.uses);
      if (result.any) std::copy_n(room_.views, views, result.views);
      return result;
    } else {
      return loops;
    }
  }

  /// Gives `enqueue` the kernel, once its operands are ready.
  template <class Enqueue>
  void launch(const Function& function, const StreamRef& stream, const Enqueue& enqueue,
              Bound&... bound) {
    (bound.prepare(samples_), ...);
    {
      const CaptureFor<Function> capture(stream);
      const Kernel kernel{
          function,
          {{bound.template parameter<Shape, totals_before<Position>>(streams_, stream)}...}};
      launch_kernel(call_, room_.operands, stream, [&] { enqueue(kernel); });
    }
    (bound.verify(call_.label, stream), ...);
    (bound.finish(stream), ...);
  }

  /// Gives `enqueue` a function that runs the kernel over a range.
  template <class Enqueue>
  void run(const Function& function, const StreamRef& stream, const Enqueue& enqueue,
           Bound&... bound) {
    const auto with_kernel = [&](const Kernel& kernel) {
      enqueue([&]<class... Reducer>(const auto& range, const Reducer&... reducer) {
        if constexpr (sizeof...(Reducer) == 0) {
          aether::parallel_for(call_.label, range, kernel, stream);
        } else {
          aether::parallel_reduce(call_.label, range, kernel, Several<Reducer...>{{reducer}...},
                                  stream);
        }
      });
    };
    launch(function, stream, with_kernel, bound...);
  }

 private:
  static KernelOperand numbered(KernelOperand operand, std::size_t position) {
    operand.position = static_cast<int>(position) + 1;
    return operand;
  }

  SweepRoom<views> room_;
  KernelOperand operands_[sizeof...(Bound)];
  KernelCall call_;
  index_t samples_;
  bool streams_;
};

}  // namespace AETHER_DETAIL_BUILD

/// Where the function lies among a call's arguments, of which the last may be a stream.
template <class... Argument>
inline constexpr std::size_t function_position =
    sizeof...(Argument) - (StreamLike<Last<Argument...>> ? 2 : 1);

template <class All>
StreamRef stream_among([[maybe_unused]] const All& all) {
  constexpr std::size_t last = std::tuple_size_v<All> - 1;
  if constexpr (StreamLike<std::tuple_element_t<last, All>>) {
    return std::get<last>(all);
  } else {
    return {};
  }
}

/// Says what is wrong with the types of a call, if anything.
template <class Call>
constexpr bool function_fits() {
  constexpr typename Call::Reducers* reducers = nullptr;
  constexpr bool fits = Call::fits(reducers);
  static_assert(
      fits,
      "aether: the function does not fit its operands; give it one auto parameter for each, in "
      "their order, and auto& for reduces");
  if constexpr (fits) {
    static_assert(Call::takesTotalsByReference(reducers),
                  "aether: a copy of an accumulator would lose its terms; take reduces as auto&");
  }
  return fits;
}

}  // namespace aether::detail
