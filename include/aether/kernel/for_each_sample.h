#pragma once

#include <aether/kernel/appends.h>
#include <aether/kernel/launcher.h>

namespace aether {
namespace detail {
inline namespace AETHER_DETAIL_BUILD {

struct EachSample {
  template <class Operand>
  using Bind = Binding<Operand>;

  template <class Function, class... Bound>
  static void run(const std::string& label, const Function& function, const StreamRef& stream,
                  Bound&&... bound) {
    using Call = Launcher<Function, Axes<0>, std::index_sequence_for<Bound...>, Bound...>;
    using Shape = typename Call::Shape;
    using Layout = typename FirstKnown<typename Bound::Layout...>::type;
    static_assert(Shape::in_packs || !Shape::has_team,
                  "aether::with_team: the samples must hold real numbers");
    if constexpr (function_fits<Call>()) {
      Call call("for_each_sample", label, bound...);
      const auto range = [&] {
        using Lane = typename Shape::lane_type;
        if constexpr (!Shape::in_packs) {
          return call.samples();
        } else if constexpr (const auto loops =
                                 call.relayed(lanes<Lane, Shape::width>(call.samples()));
                             Shape::has_team) {
          return TeamRange<Lane, typename Call::TeamType, says_contiguous<Layout>,
                           (Bound::workers + ...), std::remove_const_t<decltype(loops)>>{loops};
        } else {
          return loops;
        }
      }();
      const auto enqueue = [&](const auto& over) {
        std::apply([&](const auto&... reducer) { over(range, reducer...); },
                   std::tuple_cat(bound.reducers()...));
      };
      call.run(function, stream, enqueue, bound...);
    }
  }
};

/// `How` binds each operand and runs the function.
template <class How, class All, std::size_t... Position>
void bind_and_run(const std::string& label, const All& all, std::index_sequence<Position...>) {
  constexpr bool named =
      sizeof...(Position) > 0 && (KernelArgument<std::tuple_element_t<Position, All>> && ...);
  constexpr bool on_cells =
      ((axes_of_operand<std::remove_cvref_t<std::tuple_element_t<Position, All>>> > 0) || ...);
  static_assert(!on_cells, "aether::for_each_sample: for Grids, write for_each_cell");
  static_assert(named || on_cells,
                "aether::for_each_sample: give a label, operands such as reads(x) or writes(y), "
                "the function, and perhaps a stream");
  if constexpr (named && !on_cells) {
    constexpr bool counted =
        (!std::is_void_v<
             typename Binding<std::remove_cvref_t<std::tuple_element_t<Position, All>>>::Layout> ||
         ...);
    static_assert(
        counted, "aether::for_each_sample: give reads, writes or updates, whose samples it counts");
    if constexpr (counted) {
      How::run(
          label, std::get<sizeof...(Position)>(all), stream_among(all),
          typename How::template Bind<std::remove_cvref_t<std::tuple_element_t<Position, All>>>(
              std::get<Position>(all))...);
    }
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// Calls a function for every sample of its operands, in parallel and
/// [in Packs](kernels.md). After `label` come the operands, such as `reads(x)` and
/// `writes(y)`, then an `AETHER_LAMBDA` or a functor with one parameter for each, and perhaps a
/// stream. It transfers, orders and keeps alive what it is given. Without a stream it waits for
/// `reduces`; with one, that result is written by the time that the stream is synced.
/// @needs `reads`, `writes` and `updates` have equally many samples. What is written shares no
/// memory with another operand, except with the same sample of a scalar or an expression that is
/// read.
/// @throws std::runtime_error if a GPU fails to launch the kernel. On a CPU, what the function
/// throws reaches the caller.
/// @use{for_each_sample}
template <class... Argument>
void for_each_sample(const std::string& label, Argument&&... arguments) {
  detail::bind_and_run<detail::EachSample>(label, std::tie(arguments...),
                                           detail::Axes<detail::function_position<Argument...>>{});
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
