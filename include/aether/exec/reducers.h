#pragma once

// Aether's own reducers. They have the `init` and `join` of Kokkos's, for any type: a number, a
// Pack, a Mask or an Item of those.

#include <aether/core/item.h>
#include <aether/simd/compare.h>

namespace aether::detail {

enum class Fold { sum, min, max, any, all };

template <Fold How>
struct Folding {
  template <class Value>
  AETHER_INLINE static void init(Value& total) {
    if constexpr (is_item<Value>) {
      typename Value::value_type start;
      init(start);
      copy_components<Value::rank()>(Value::extents(), [&](auto...) { return start; }, total);
    } else if constexpr (How == Fold::sum) {
      total = Value{};
    } else if constexpr (How == Fold::min || How == Fold::max) {
      total = farthest<LaneOf<Value>, How == Fold::min>();
    } else {
      total = How == Fold::all;
    }
  }

  template <class Value>
  AETHER_INLINE static void join(Value& total, const Value& other) {
    if constexpr (is_item<Value>) {
      const auto joined = [&](auto... index) {
        auto component = total(index...);
        join(component, other(index...));
        return component;
      };
      copy_components<Value::rank()>(Value::extents(), joined, total);
    } else if constexpr (How == Fold::sum) {
      total += other;
    } else if constexpr (How == Fold::min) {
      total = aether::min(total, other);
    } else if constexpr (How == Fold::max) {
      total = aether::max(total, other);
    } else if constexpr (How == Fold::any) {
      total = total || other;
    } else {
      total = total && other;
    }
  }
};

/// Kokkos lets a reducer leave out `init`.
template <class Reducer, class Value = typename Reducer::value_type>
AETHER_INLINE Value identity_of([[maybe_unused]] const Reducer& reducer = {}) {
  Value value{};
  if constexpr (requires { reducer.init(value); }) reducer.init(value);
  return value;
}

/// What Kokkos asks of a reducer whose result is a variable on the host.
template <class Reducer, class Value>
struct IntoVariable {
  using reducer = Reducer;
  using value_type = Value;
  using result_view_type = Kokkos::View<Value, HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  Value* result;

  AETHER_INLINE Value& reference() const { return *result; }
  AETHER_INLINE result_view_type view() const { return result_view_type(result); }
  // NOLINTNEXTLINE(readability-identifier-naming): Kokkos's name
  AETHER_INLINE bool references_scalar() const { return true; }
};

/// Kokkos finds `init` and `join` by their exact types.
template <Fold How, class Value>
struct FoldInto : IntoVariable<FoldInto<How, Value>, Value> {
  AETHER_INLINE void init(Value& total) const { Folding<How>::init(total); }
  AETHER_INLINE void join(Value& total, const Value& other) const {
    Folding<How>::join(total, other);
  }
};

}  // namespace aether::detail
