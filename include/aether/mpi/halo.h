#pragma once

#include <aether/mpi/exchange.h>

namespace aether::mpi {

/// A reusable [exchange](mpi.md#exchange-ghosts) that fetches the same samples from their owners,
/// as ghosts, or adds to them. The parameters are those of the Array whose samples travel alone,
/// and `T` is trivially copyable. It is move-only, and its destructor waits for a pending exchange.
/// @use{mpi::Halo}
template <class T, std::size_t... Component>
class Halo {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "aether::mpi::Halo: the element type must be trivially copyable and not const");
  using Sample = extents<Component...>;
  using Way = detail::Exchange::Way;

 public:
  /// Builds a Halo whose ghost k is the sample with the global index `needed[k]`. It is collective.
  /// `needed` is a range, an Array, a view or an expression of integers, which may come in any
  /// order, repeat, or be this rank's own.
  /// @needs Each index is from 0 to `partition.globalSamples() - 1`. All ranks give the same type,
  /// partition and reach.
  /// @throws std::invalid_argument on every rank, if a need is broken on any.
  Halo(const Partition& partition, const detail::IndexList& needed, Route route = Route::automatic,
       Reach reach = Reach::all_ranks)
    requires((Component != dyn) && ...)
      : Halo(partition, needed, Sample{}, route, reach) {}

  /// As the Halo of a partition and `needed`, with the extents of one sample, for a `Component`
  /// that is `dyn`.
  /// @needs The same `components` on all ranks, too.
  /// @use{mpi::Halo_extents}
  Halo(const Partition& partition, const detail::IndexList& needed, const Sample& components,
       Route route = Route::automatic, Reach reach = Reach::all_ranks)
      : Halo(components, std::make_unique<detail::Exchange>(partition, needed.values,
                                                            settings(components, route, reach))) {}

  /// Builds a Halo from what each rank sends: of its `owned` samples, `samples[k]` becomes a ghost
  /// on `ranks[k]`. It is collective. A rank's ghosts are in the order of their owners' ranks, and
  /// then of those lists.
  /// @needs Lists of equal length, of samples from 0 to `owned - 1` and of ranks of the
  /// communicator. `owned` is not negative. All ranks give the same type and reach.
  /// @throws std::invalid_argument on every rank, if a need is broken on any.
  /// @use{mpi::Halo::fromSends}
  template <detail::Integer Count>
  static Halo fromSends(Count owned, const detail::IndexList& samples,
                        const detail::IndexList& ranks, MPI_Comm communicator,
                        Route route = Route::automatic, Reach reach = Reach::all_ranks)
    requires((Component != dyn) && ...)
  {
    return fromSends(owned, samples, ranks, communicator, Sample{}, route, reach);
  }

  /// As `fromSends`, with the extents of one sample, for a `Component` that is `dyn`.
  /// @needs The same `components` on all ranks, too.
  template <detail::Integer Count>
  static Halo fromSends(Count owned, const detail::IndexList& samples,
                        const detail::IndexList& ranks, MPI_Comm communicator,
                        const Sample& components, Route route = Route::automatic,
                        Reach reach = Reach::all_ranks) {
    return Halo(components, std::make_unique<detail::Exchange>(
                                static_cast<index_t>(owned), samples.values, ranks.values,
                                communicator, settings(components, route, reach)));
  }

  /// Starts to fetch the ghosts from their owners' `source`; `end` then writes them. It is
  /// collective. It waits for `stream` and packs `source`, which is free again on return. Each
  /// operand is an Array or a device view, of any layout, or else a `zip` or a tuple of those, of
  /// any types, which travel in one message.
  /// @needs `source` has this rank's own samples, and `ghosts` has `ghosts()` of the same type and
  /// shape: the Halo's own, unless they are in a `zip` or a tuple. Fields of `ghosts` share no
  /// memory. The memory behind a view of the ghosts lives until `end` (unchecked).
  /// @throws std::invalid_argument on this rank alone, if an exchange is pending. Bad operands make
  /// `end` throw instead.
  /// @use{mpi::Halo::begin}
  template <class Source, class Ghosts>
  void begin(const Source& source, Ghosts&& ghosts, const StreamRef& stream = {}) {
    start<Way::fetch>(source, ghosts, stream);
  }

  /// Starts the reverse of `begin`: `end` then adds each ghost to its owner's sample. It is
  /// collective. Repeats add up by the ranks that hold them and then in their order there, so the
  /// sums are repeatable.
  /// @needs As for `begin`, with `owned` in place of `source`, and it is the fields of `owned` that
  /// share no memory.
  /// @throws std::invalid_argument on this rank alone, if an exchange is pending. Bad operands make
  /// `end` throw instead.
  /// @use{mpi::Halo::beginAdd}
  template <class Ghosts, class Owned>
  void beginAdd(const Ghosts& ghosts, Owned&& owned, const StreamRef& stream = {}) {
    start<Way::add>(ghosts, owned, stream);
  }

  /// Whether `end` would not have to wait; true if no exchange is pending. Many MPIs move large
  /// messages only within such calls, so call it between kernels.
  /// @use{mpi::Halo::begin}
  bool ready() { return exchange().ready(); }

  /// Waits for the messages, then writes or adds them on the device. It is collective. With a
  /// Stream, that last step is only enqueued.
  /// @needs An exchange is pending, and the Arrays that it writes have not been resized since it
  /// began. Only this rank throws for these.
  /// @throws std::invalid_argument if a rank gave bad operands or
  /// [made another call](mpi.md#handle-errors): on all ranks or, with `Reach::neighbours`, on
  /// that one and those that expected its samples. The Halo stays usable, unless some rank did not
  /// begin on it at all.
  /// @throws std::runtime_error if a rank has left.
  /// @use{mpi::Halo::begin}
  void end(const StreamRef& stream = {}) { exchange().end(stream); }

  /// The number of this rank's ghosts.
  index_t ghosts() const { return exchange().ghosts(); }
  /// What `begin` moves on this rank for the Halo's own type. `beginAdd` moves the same the other
  /// way.
  /// @use{mpi::Halo::traffic}
  HaloTraffic traffic() const { return exchange().traffic(); }
  /// The copies of the Halo's buffers between device and host so far.
  /// @use{mpi::Halo::traffic}
  TransferStats transferStats() const { return exchange().transferStats(); }

 private:
  Halo(const Sample& components, std::unique_ptr<detail::Exchange> exchange)
      : components_(components), exchange_(std::move(exchange)) {}

  static detail::Exchange::Settings settings(const Sample& components, Route route, Reach reach) {
    const auto format = [components] {
      detail::RecordFormat own;
      own.add<T>(detail::shape_of(components));
      return own;
    };
    return {format, route, reach};
  }

  detail::Exchange& exchange() const {
    if (!exchange_) detail::refuse("mpi::Halo", {"this Halo has been moved from"});
    return *exchange_;
  }

  /// `Alone` says that the field must be of the Halo's own type.
  template <bool Alone, class From, class To>
  void checkField(Way way, const detail::Bound<From>& from, const detail::Bound<To>& to) const {
    using Given = typename detail::Components<typename From::extents_type>::type;
    using Wanted = std::conditional_t<Alone, Sample, Given>;
    using Value = std::conditional_t<Alone, T, typename From::value_type>;
    static_assert(
        std::same_as<typename From::value_type, Value> &&
            std::same_as<typename To::value_type, Value> && detail::matches<Given, Wanted> &&
            detail::matches<typename detail::Components<typename To::extents_type>::type, Wanted>,
        "aether::mpi::Halo: an operand's element type or static extents differ");
    const auto own = detail::shape_of(components_);
    exchange_->checkShapes(
        way, Alone ? std::span<const index_t>(own) : from.footprint.shape().first(From::rank() - 1),
        from.footprint, to.footprint);
  }

  template <Way Direction, class From, class To>
  void start(const From& from, To& to, const StreamRef& stream) {
    constexpr bool alone = detail::ArrayOrView<From>;
    constexpr auto arrival =
        Direction == Way::fetch ? detail::RecordMove::unpack : detail::RecordMove::add;
    const auto sources = detail::fields_of(from);
    const auto destinations = detail::fields_of(to);
    constexpr std::size_t fields = std::tuple_size_v<decltype(sources)>;
    static_assert(fields == std::tuple_size_v<decltype(destinations)>,
                  "aether::mpi::Halo: both operands need the same fields, in the same order");
    const detail::RecordFormat format = alone ? exchange().ownFormat() : detail::format_of(sources);
    const auto pack = [&](const detail::Parcel& outgoing) {
      const char* const function = detail::Exchange::nameOf(Direction);
      const auto read = detail::bind_inputs(sources);
      auto written = detail::bind_outputs(destinations);
      // `links` keeps the memory, since the arguments may be gone by `end`.
      std::apply([](auto&... field) { ((field.owner = nullptr), ...); }, written);
      const auto links = [&]<std::size_t... K>(std::index_sequence<K...>) {
        (checkField<alone>(Direction, std::get<K>(read), std::get<K>(written)), ...);
        detail::check_destinations(function, std::array{std::get<K>(written).footprint...});
        return std::array{detail::link_to(std::get<K>(destinations))...};
      }(std::make_index_sequence<fields>{});
      detail::move_records<detail::RecordMove::pack>(function, format, outgoing, read, stream);
      return [written, links, format](const detail::Parcel& incoming, const StreamRef& on) {
        for (const detail::ArrayLink& link : links) link.checked("mpi::Halo::end", "since begin");
        detail::move_records<arrival>("mpi::Halo::end", format, incoming, written, on);
      };
    };
    exchange().begin(Direction, format, pack, stream);
  }

  Sample components_;
  std::unique_ptr<detail::Exchange> exchange_;
};

}  // namespace aether::mpi
