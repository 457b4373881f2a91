#pragma once

// From the two typed arguments of a copy to a CopyJob.

#include <aether/copy/traits.h>
#include <aether/memory/runtime.h>

namespace aether::detail {

/// Whether the extents can be equal once those of length 1 are dropped.
template <class A, class B>
constexpr bool can_match_squeezed(std::size_t a = 0, std::size_t b = 0) {
  const bool in_a = a != A::rank();
  const bool in_b = b != B::rank();
  const std::size_t x = in_a ? A::static_extent(a) : 0;
  const std::size_t y = in_b ? B::static_extent(b) : 0;
  return (!in_a && !in_b) ||
         (in_a && in_b && can_equal(x, y) && can_match_squeezed<A, B>(a + 1, b + 1)) ||
         (can_equal(x, 1) && can_match_squeezed<A, B>(a + 1, b)) ||
         (can_equal(y, 1) && can_match_squeezed<A, B>(a, b + 1));
}

/// `Everywhere` compiles every route even in a CPU build, for the tests.
template <class From, class To, bool Everywhere>
constexpr Movers make_movers() {
  using Source = typename From::access_type;
  using Destination = typename To::access_type;
  using Value = typename Source::value_type;
  constexpr bool from_device = From::on_device || Everywhere;
  constexpr bool to_device = To::on_device || Everywhere;
  constexpr bool crosses = (From::on_host && to_device) || (from_device && To::on_host);
  Movers movers;
  movers.direct =
      make_mover<Source, Destination, From::on_host && To::on_host, from_device && to_device>();
  if constexpr (crosses && std::is_trivially_copyable_v<Value> &&
                std::is_assignable_v<Value&, typename Source::reference> &&
                std::is_assignable_v<typename Destination::reference, const Value&>) {
    movers.pack = make_mover<Source, PlainAccess<Value>, From::on_host, from_device>();
    movers.unpack = make_mover<PlainAccess<const Value>, Destination, To::on_host, to_device>();
  } else {
    movers.canStage = false;
  }
  return movers;
}

template <bool Everywhere = false, class Source, class Destination>
CopyJob make_job(const Source& source, Destination& destination, bool keep_alive) {
  static_assert(Copyable<Source> && Copyable<Destination>,
                "aether::copy: each side must be a View, an Array, a Kokkos::View or an mdspan");
  using From = CopyTraits<Source>;
  using To = CopyTraits<std::remove_const_t<Destination>>;
  using Reference = typename To::access_type::reference;
  constexpr bool tracked = requires { &To::destinationSide; };
  constexpr bool writable = !std::is_const_v<std::remove_reference_t<Reference>> &&
                            !(tracked && std::is_const_v<Destination>);
  constexpr bool assignable =
      std::is_assignable_v<Reference, typename From::access_type::reference>;
  static_assert(writable, "aether::copy: the destination is const; the source comes first");
  static_assert(!writable || assignable,
                "aether::copy: the source's elements cannot be assigned to the destination's");
  static_assert(can_match_squeezed<typename From::extents_type, typename To::extents_type>(),
                "aether::copy: the static extents of source and destination cannot match");
  if constexpr (writable && assignable) {
    require_kokkos("copy");
    static constexpr Movers movers = make_movers<From, To, Everywhere>();
    static constexpr CopyTuning defaults;  // With `{}`, GCC would clear the whole job first.
    if constexpr (tracked) {
      return {From::side(source, keep_alive), To::destinationSide(destination), &movers, defaults};
    } else {
      return {From::side(source, keep_alive), To::side(destination, keep_alive), &movers, defaults};
    }
  } else {
    return {};
  }
}

}  // namespace aether::detail
