#pragma once

#include <aether/algorithm/gather.h>
#include <aether/expr/expression.h>
#include <aether/mpi/exchange.h>

#include <initializer_list>
#include <ranges>

namespace aether::mpi {
namespace detail {

/// A list of integers of any type, since mesh partitioners often give `int`.
struct IndexList {
  IndexList(std::initializer_list<index_t> indices) : values(indices) {}
  template <std::ranges::input_range Indices, class Index = std::ranges::range_value_t<Indices>>
    requires(std::integral<Index> && !std::same_as<Index, bool>)
  IndexList(Indices&& indices) {
    for (const Index index : indices) values.push_back(static_cast<index_t>(index));
  }

  std::vector<index_t> values;
};

/// Empty for a view.
template <class Argument>
ArrayLink link_to([[maybe_unused]] const Argument& argument) {
  if constexpr (is_array<Argument>) {
    return ArrayLink(ArrayAccess::mirror(argument));
  } else {
    return {};
  }
}

}  // namespace detail

/// Fetches the same samples from their owners again and again. The parameters are those of the
/// Array whose samples travel. It is move-only, and its destructor waits for a pending exchange.
template <class T, std::size_t... Component>
class Halo {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "aether::mpi::Halo: the element type must be trivially copyable and not const");
  using Extents = extents<Component..., dyn>;

 public:
  /// Collective. `needed` is any range of integers on the host: global indices, in any order, which
  /// may repeat or be this rank's own.
  Halo(const Partition& partition, const detail::IndexList& needed,
       Route route = Route::through_host)
    requires((Component != dyn) && ...)
      : Halo(partition, needed, extents<Component...>{}, route) {}

  /// The same, with the extents of one sample.
  Halo(const Partition& partition, const detail::IndexList& needed,
       const extents<Component...>& components, Route route = Route::through_host)
      : components_(components),
        exchange_(std::make_unique<detail::Exchange>(partition, needed.values,
                                                     detail::type_name<T>(), sizeof(T),
                                                     detail::shape_of(components), route)) {}

  /// Collective. Starts `ghosts[k] = sample needed[k]`, where `source` holds this rank's own
  /// samples. Each is an Array or a device view, of any layout. It waits for `stream` and packs
  /// `source`, which is free again on return. Bad operands on any rank make `end` throw on all.
  template <class Source, class Ghosts>
  void begin(const Source& source, Ghosts&& ghosts, const StreamRef& stream = {}) {
    const auto prepare = [&](const detail::Parcel& outgoing) {
      const char* const function = "mpi::Halo::begin";
      const auto from = detail::bind_input(source);
      const auto to = detail::bind_output(ghosts);
      checkTypes<decltype(from.view)>();
      checkTypes<decltype(to.view)>();
      exchange_->checkShapes(from.footprint, to.footprint);
      detail::check_operands(function, std::array{to.operand("view of the ghosts", Intent::write)});
      move<true>(function, components_, outgoing, from, stream);
      return [to, link = detail::link_to(ghosts), components = components_](
                 const detail::Parcel& incoming, const StreamRef& on) {
        if (link) link.checked("mpi::Halo::end", "since begin");
        move<false>("mpi::Halo::end", components, incoming, to, on);
      };
    };
    exchange().begin(prepare, stream);
  }

  /// Whether `end` would not have to wait. Many MPIs move large messages only within such calls.
  bool ready() { return exchange().ready(); }

  /// Collective. Waits for the messages, then writes the ghosts, in order on `stream`.
  void end(const StreamRef& stream = {}) { exchange().end(stream); }

  /// The length of `needed`.
  index_t ghosts() const { return exchange().ghosts(); }
  HaloTraffic traffic() const { return exchange().traffic(); }
  /// The copies between device and host so far.
  TransferStats transferStats() const { return exchange().transferStats(); }

 private:
  detail::Exchange& exchange() const {
    if (!exchange_) detail::refuse("mpi::Halo", {"this Halo has been moved from"});
    return *exchange_;
  }

  template <class ViewType>
  static void checkTypes() {
    static_assert(std::same_as<typename ViewType::value_type, T> &&
                      detail::matches<typename ViewType::extents_type, Extents>,
                  "aether::mpi::Halo: an operand's element type or static extents differ");
    static_assert(detail::device_can_access<typename ViewType::memory_space>,
                  "aether::mpi::Halo: a view must be in device memory");
  }

  template <bool Pack, class ViewType>
  static void move(const char* function, const extents<Component...>& components,
                   const detail::Parcel& parcel, const detail::Bound<ViewType>& samples,
                   const StreamRef& stream) {
    const auto positions = detail::bind_input(parcel.positions);
    const auto buffer = detail::bind_output(parcel.buffer);
    const View<T, Extents, layout_left, DeviceSpace> packed(
        reinterpret_cast<T*>(buffer.view.data()),
        detail::with_sample_axis(components, positions.view.extents(),
                                 detail::Axes<sizeof...(Component)>{}));
    const std::array operands{positions.operand("positions", Intent::read),
                              buffer.operand("buffer", Pack ? Intent::write : Intent::read),
                              Pack ? samples.operand("view of the source", Intent::read)
                                   : samples.operand("view of the ghosts", Intent::write)};
    detail::launch(function, operands, stream, [&] {
      if (packed.empty()) return;
      stream.submit([packed, at = positions.view,
                     view = samples.view](const DeviceExecutionSpace& space) {
        if constexpr (Pack) {
          detail::launch_reorder<true>(detail::label<"mpi::Halo::pack">(), view, at, packed, space);
        } else {
          detail::launch_reorder<false>(detail::label<"mpi::Halo::unpack">(), packed, at, view,
                                        space);
        }
      });
    });
  }

  extents<Component...> components_;
  std::unique_ptr<detail::Exchange> exchange_;
};

}  // namespace aether::mpi
