#pragma once

#include <aether/algorithm/accumulator_view.h>

#include <cstdio>

namespace aether {

/// Lets kernels add to any samples of an Array or a device view, from any thread and with repeats.
/// In a round, from `view` to `finish`,
/// [nothing else may use the destination](irregular.md#accumulators). It refers to an Array as a
/// reference does, and follows its growth between rounds. As a member, write
/// `Accumulator<Array<double, 3>>`, with `Deterministic` as a second argument for such sums.
/// @use{Accumulator}
template <class Destination, class Order = detail::AnyOrder>
class Accumulator {
  static constexpr bool of_array = detail::is_array<Destination>;
  using ViewType = decltype(detail::bind_output(std::declval<Destination&>()).view);
  using Argument = std::conditional_t<of_array, Destination&, const Destination&>;

 public:
  /// What `view` returns, for a kernel to capture.
  using view_type = AccumulatorView<ViewType, Order>;

  /// Refers to `destination`, and neither reads nor clears it. Pass `deterministic` too for sums
  /// that do not depend on the order of their terms.
  /// @needs The elements are integers, floats, doubles or complex numbers.
  explicit Accumulator(Argument destination, Order = Order()) : destination_(destination) {}

  /// Takes over the destination and the pending terms of `other`.
  Accumulator(Accumulator&& other) noexcept
      : destination_(other.destination_), round_(std::exchange(other.round_, std::nullopt)) {}
  /// Finishes as the destructor does, then takes over the destination and the pending terms of
  /// `other`.
  Accumulator& operator=(Accumulator&& other) noexcept {
    if (this == &other) return *this;
    finishQuietly();
    destination_ = other.destination_;
    round_ = std::exchange(other.round_, std::nullopt);
    return *this;
  }
  /// Finishes, in case terms are pending. If that fails, it prints the error and does not throw.
  ~Accumulator() { finishQuietly(); }

  /// Begins a round, or goes on with one, and returns what kernels on `stream` add to. It brings an
  /// Array's device side up to date. Like a device view, the result serves later rounds too, until
  /// the Array grows or is written on the host.
  /// @throws std::invalid_argument if the Array was resized or replaced within the round, whose
  /// sums are then incomplete.
  /// @use{Accumulator::view}
  view_type view(const StreamRef& stream = {}) {
    const char* const function = "Accumulator::view";
    const detail::Region region(function);
    detail::require_kokkos(function);
    const auto bound = detail::bind_output(static_cast<Argument>(destination_));
    detail::require_on_device(bound);
    detail::check_operands(function, std::array{bound.operand("destination", Intent::read_write)});
    if (round_ && !round_->addsTo(bound.view)) {
      if (round_->open) abandon(function, resized);
      drop();
    }
    if (!round_) round_.emplace(Round{{bound.view, stream.space()}, bound.view});
    if constexpr (of_array) {
      destination_.get().deviceView(read_write, stream);
      round_->array = detail::ArrayAccess::mirror(destination_.get());
    }
    // A bare instance may end before this does.
    round_->stream = detail::StreamAccess::reportsAtSync(stream) ? stream : StreamRef();
    round_->open = true;
    return view_type(round_->sums.adder(bound.view));
  }

  /// Ends the round, and leaves the destination with its old values plus the sums. Give it the
  /// stream of the kernels, and call it after a kernel that threw, too.
  /// @throws std::invalid_argument if the Array was resized, replaced or written on the host within
  /// the round, whose sums are then incomplete.
  /// @use{Accumulator::view}
  void finish(const StreamRef& stream = {}) { collect(Intent::read_write, stream); }

 private:
  struct Round {
    detail::PendingSums<ViewType, Order> sums;
    ViewType destination;
    std::weak_ptr<detail::Mirror> array = {};
    StreamRef stream = {};
    /// Whether `view` has been called since `finish`.
    bool open = false;

    bool addsTo(const ViewType& view) const {
      return view.data() == destination.data() && view.mapping() == destination.mapping();
    }
    bool isIn(const detail::Buffers& buffers) const {
      return buffers.held(detail::Side::device)->data() ==
             reinterpret_cast<std::byte*>(destination.data());
    }
    index_t samples() const { return destination.extent(ViewType::rank() - 1); }
  };

  static constexpr const char* resized = "resized or reallocated";

  void collect(Intent recorded, const StreamRef& stream) {
    if (!round_) return;
    const char* const function = "Accumulator::finish";
    const std::shared_ptr<detail::Mirror> array = round_->array.lock();
    if (of_array && !(array && round_->isIn(array->buffers()))) {
      return round_->open ? abandon(function, resized) : drop();
    }
    if (array && round_->open && array->buffers().samples() != round_->samples()) {
      abandon(function, resized);
    }
    if (array && wouldUpload(*array)) abandon(function, "written on the host");
    followKernels(stream);
    const detail::Bound bound(round_->destination, array.get());
    const std::array operands{bound.operand("destination", recorded)};
    detail::launch(function, operands, stream, [&] {
      stream.submit([sums = round_->sums, to = bound.view](const DeviceExecutionSpace& space) {
        sums.finish(to, space);
      });
    });
    round_->open = false;
  }

  /// That would overwrite the terms which are there already.
  static bool wouldUpload(const detail::Mirror& array) {
    return array.buffers().separate() && array.record().stale(detail::Side::device);
  }

  /// Puts `stream` after the Stream that `view` was given.
  void followKernels(const StreamRef& stream) const {
    using Access = detail::StreamAccess;
    if (!round_->stream.deferred() || Access::queue(round_->stream) == Access::queue(stream))
      return;
    const Event added = Access::recordWithoutFailure(round_->stream);
    if (stream.deferred()) {
      Access::wait(stream, added);
    } else {
      added.sync();
    }
  }

  [[noreturn]] void abandon(const char* function, const char* change) {
    drop();
    detail::refuse(function, {"the Array was ", change,
                              " between view and finish, so its sums are incomplete; change it "
                              "after finish, and then call view again"});
  }

  /// Queued kernels may still use the round's memory.
  void drop() {
    const Round dropped = *std::exchange(round_, std::nullopt);
    if (dropped.stream.deferred()) dropped.stream.submit([sums = dropped.sums](const auto&) {});
  }

  void finishQuietly() noexcept {
    if (!round_ || Kokkos::is_finalized()) return;
    const bool open = round_->open;
    const std::shared_ptr<detail::Mirror> array = round_->array.lock();
    try {
      // The kernels may have run on a bare instance.
      if (detail::gpu_build && open && !of_array) Kokkos::fence("aether::Accumulator");
      // Only a kept view can have added since `finish`, and its writes go unrecorded, as any view's
      // do.
      collect(open ? Intent::read_write : Intent::read, StreamRef(round_->stream));
    } catch (const std::exception& error) {
      if (open && (array || !of_array)) std::fprintf(stderr, "%s\n", error.what());
    }
  }

  std::conditional_t<of_array, std::reference_wrapper<Destination>, Destination> destination_;
  std::optional<Round> round_;
};

/// `Accumulator sums(x)` takes its type from the Array or the view.
/// @use{Accumulator}
template <detail::ArrayOrView Destination>
Accumulator(Destination&&) -> Accumulator<std::remove_cvref_t<Destination>>;

/// `Accumulator sums(x, deterministic)` also takes `Deterministic` for its `Order`.
template <detail::ArrayOrView Destination>
Accumulator(Destination&&, Deterministic)
    -> Accumulator<std::remove_cvref_t<Destination>, Deterministic>;

}  // namespace aether
