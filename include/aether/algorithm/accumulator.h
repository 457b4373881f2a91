#pragma once

#include <aether/algorithm/accumulator_view.h>

namespace aether {
namespace detail {

template <class ViewType, class Order>
struct TypedTerms final : PendingTerms {
  TypedTerms(const ViewType& to, const PendingSums<ViewType, Order>& pending)
      : destination(to), sums(pending) {}

  bool any() const override { return sums.hasTerms(); }
  void collect(const DeviceExecutionSpace& space) const override {
    if (gpu_build || any()) sums.finish(destination, space);
  }

  ViewType destination;
  PendingSums<ViewType, Order> sums;
};

}  // namespace detail

/// Lets kernels [add to any samples](irregular.md#add-to-other-samples) of an Array or a device
/// view, from any thread and with repeats. It refers to an Array as a reference does, and follows
/// it when it grows or is moved. As a member, write `Accumulator<Array<double, 3>>`, with
/// `Deterministic` as a second argument for such sums.
/// @use{Accumulator}
template <class Destination, class Order = detail::AnyOrder>
class Accumulator {
  static constexpr bool of_array = detail::is_array<Destination>;
  using ViewType = decltype(detail::bind_output(std::declval<Destination&>()).view);
  using Argument = std::conditional_t<of_array, Destination&, const Destination&>;
  using Terms = detail::TypedTerms<ViewType, detail::OrderFor<ViewType, Order>>;
  using Sums = decltype(Terms::sums);

 public:
  /// What `view` returns, for a kernel to capture.
  using view_type = AccumulatorView<ViewType, Order>;

  /// Refers to `destination`, and neither reads nor clears it. Pass `deterministic` too for sums
  /// that do not depend on the order of their terms, or `minimum` or `maximum`.
  /// @needs The elements are integers, floats, doubles or complex numbers.
  explicit Accumulator(Argument destination, Order = Order()) {
    if constexpr (of_array) {
      destination_ = detail::ArrayAccess::anchor(destination);
    } else {
      destination_ = destination;
    }
  }

  /// Takes over the destination and the pending terms of `other`.
  Accumulator(Accumulator&& other) noexcept { takeFrom(other); }
  /// Finishes as the destructor does, then takes over the destination and the pending terms of
  /// `other`.
  Accumulator& operator=(Accumulator&& other) noexcept {
    if (this == &other) return *this;
    finishQuietly();
    takeFrom(other);
    return *this;
  }
  /// Finishes, in case terms are pending. If that fails, it prints the error and does not throw.
  ~Accumulator() { finishQuietly(); }

  /// Begins a round, or goes on with one, and returns what kernels on `stream` add to. The result
  /// serves later rounds too, until the Array is resized, reallocated or replaced; a kernel that
  /// captures it after that throws.
  /// @throws std::invalid_argument if the Array is gone, or was replaced within the round.
  /// @use{Accumulator::view}
  view_type view(const StreamRef& stream = {}) {
    const char* const function = "Accumulator::view";
    const detail::Region region(function);
    detail::require_kokkos(function);
    if constexpr (of_array) {
      joinArray(function, stream);
    } else {
      const auto bound = detail::bind_output(destination_);
      detail::require_on_device(bound);
      detail::check_operands(function,
                             std::array{bound.operand("destination", Intent::read_write)});
      if (!round_) {
        auto terms = std::make_shared<Terms>(
            bound.view, Sums(bound.view, detail::StreamAccess::space(stream), detail::Rivals::any));
        round_ = std::make_shared<detail::SumRound>();
        round_->terms = std::move(terms);
      }
    }
    detail::open_round(function, *round_, stream);
    const auto& terms = static_cast<const Terms&>(*round_->terms);
    return view_type(terms.sums.adder(terms.destination), detail::RoundLink(round_));
  }

  /// Ends the round, and leaves the destination with its old values plus the sums. Give it the
  /// stream of the kernels. Any call that touches an Array does this by itself; a view needs it.
  /// @throws std::invalid_argument if the Array was replaced within the round.
  /// @use{Accumulator::view}
  void finish(const StreamRef& stream = {}) {
    withOperand([&](const detail::Operand* view) {
      detail::finish_round("Accumulator::finish", round_, view, stream);
    });
  }

 private:
  friend struct detail::AccumulatorAccess;

  Destination& target(const char* function) {
    if constexpr (of_array) {
      void* const variable = detail::follow_moves(destination_)->array;
      if (variable == nullptr) detail::refuse(function, {"the Array has been destroyed"});
      return *static_cast<Destination*>(variable);
    } else {
      return destination_;
    }
  }

  void joinArray(const char* function, const StreamRef& stream) {
    Destination& array = target(function);
    const std::shared_ptr<detail::Mirror>& mirror = detail::ArrayAccess::mirror(array);
    if (round_ && !round_->terms->ended && round_->array.lock() == mirror) return;
    detail::finish_round(function, round_, nullptr, stream);
    const ViewType to = detail::ArrayAccess::deviceView(array);
    auto round = std::make_shared<detail::SumRound>();
    round->ofArray = true;
    round->array = mirror;
    mirror->joinTerms([&](detail::TermsOfArray& all) {
      for (const auto& terms : all) {
        if (dynamic_cast<const Terms*>(terms.get()) != nullptr) round->terms = terms;
      }
      if (round->terms) return;
      round->terms = std::make_shared<Terms>(to, Sums(to, detail::StreamAccess::space(stream)));
      all.push_back(round->terms);
    });
    round_ = std::move(round);
  }

  /// An Array that has just been moved, as in a struct with this, stays the destination for good.
  void takeFrom(Accumulator& other) {
    if constexpr (of_array) {
      destination_ = detail::follow_moves(other.destination_);
    } else {
      destination_ = other.destination_;
    }
    round_ = std::move(other.round_);
  }

  void withOperand(detail::FunctionRef<const detail::Operand*> use) {
    if constexpr (of_array) {
      use(nullptr);
    } else {
      const auto bound = detail::bind_output(destination_);
      const detail::Operand view = bound.operand("destination", Intent::read_write);
      use(&view);
    }
  }

  void finishQuietly() noexcept {
    withOperand([&](const detail::Operand* view) { detail::finish_last_round(round_, view); });
  }

  std::conditional_t<of_array, std::shared_ptr<detail::ArrayAnchor>, Destination> destination_;
  std::shared_ptr<detail::SumRound> round_;
};

/// `Accumulator sums(x)` takes its type from the Array or the view.
/// @use{Accumulator}
template <detail::ArrayOrView Destination>
Accumulator(Destination&&) -> Accumulator<std::remove_cvref_t<Destination>>;

/// `Accumulator sums(x, deterministic)` also takes `Deterministic` for its `Order`, and likewise
/// with `minimum` and `maximum`.
template <detail::ArrayOrView Destination, class Order>
Accumulator(Destination&&, Order) -> Accumulator<std::remove_cvref_t<Destination>, Order>;

namespace detail {

struct AccumulatorAccess {
  template <class Sums>
  static auto& destination(const char* function, Sums& sums) {
    return sums.target(function);
  }

  /// For a kernel that ends within the round, a view that is trivial to copy.
  template <int Width, class ViewType, class Order>
  static auto unlinked(const AccumulatorView<ViewType, Order>& view) {
    return AccumulatorView<ViewType, Order, ForEachOf<Width>>(view);
  }
};

}  // namespace detail
}  // namespace aether
