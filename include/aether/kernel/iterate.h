#pragma once

#include <aether/kernel/for_each_sample.h>
#include <aether/kernel/iteration.h>

namespace aether {
namespace detail {

/// An operand as `iterate` binds it. Its samples pass through slots, and need no other buffer.
template <class Bound>
struct Iterated : Bound {
  using Bound::Bound;
  static constexpr bool wants_lines = false;

  template <class Shape>
  struct Direct : Shape {
    static constexpr bool relays_in_blocks = false;
  };

  template <class Shape>
  KernelOperand describe(Footprint* room) {
    KernelOperand described = Bound::template describe<Direct<Shape>>(room);
    // What is read is loaded once, so it would not follow what the calls write.
    described.copied = false;
    return described;
  }
  template <class Shape, std::size_t Totals>
  auto parameter(bool, const StreamRef& stream) {
    return Bound::template parameter<Direct<Shape>, Totals>(false, stream);
  }
};

inline namespace AETHER_DETAIL_BUILD {

struct IterateSamples {
  template <class Operand>
  using Bind = Iterated<Binding<Operand>>;

  template <class Function, class... Bound>
  static void run(const std::string& label, const Function& function, const StreamRef& stream,
                  Bound&&... bound) {
    using Call = Launcher<Function, Axes<0>, std::index_sequence_for<Bound...>, Bound...>;
    constexpr bool plain = (Bound::totals + ...) == 0 && !Call::Shape::has_team;
    static_assert(plain,
                  "aether::iterate takes neither reduces nor with_team; keep a total for each "
                  "sample, with updates");
    if constexpr (plain) {
      Call call("iterate", label, bound...);
      const auto enqueue = [&](const typename Call::Kernel& kernel) {
        stream.submit([label, kernel, samples = call.samples()](const DeviceExecutionSpace& space) {
          run_iteration(label, space, samples,
                        iteration_of<typename Call::Shape::Index>(kernel.body, kernel.parameters));
        });
      };
      call.launch(function, stream, enqueue, bound...);
    }
  }
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// As `for_each_sample`, but calls the function [again for a sample](ensembles.md) for as long as
/// it returns true. On a CPU a lane whose sample has ended takes the next, and threads share the
/// samples as they go. A sample's result does not depend on its lane or its thread.
/// @needs As for `for_each_sample`, without `reduces` and `with_team`. The function returns a Mask
/// or a bool, and in the end false for every sample (unchecked). Component extents are static.
/// Nothing that is read shares memory with what is written.
/// @throws std::runtime_error as `for_each_sample` does.
/// @use{iterate}
template <class... Argument>
void iterate(const std::string& label, Argument&&... arguments) {
  detail::bind_and_run<detail::IterateSamples>(
      label, std::tie(arguments...), detail::Axes<detail::function_position<Argument...>>{});
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
