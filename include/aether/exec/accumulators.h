#pragma once

// What parallel_reduce accumulates: a number, an Item or several of those, and the same in Packs.

#include <aether/exec/safe_reducers.h>

#include <algorithm>

namespace aether::detail {

template <std::size_t Position, class T>
struct Member {
  T value;
};

template <std::size_t Position, class T>
AETHER_INLINE T& member(Member<Position, T>& holder) {
  return holder.value;
}
template <std::size_t Position, class T>
AETHER_INLINE const T& member(const Member<Position, T>& holder) {
  return holder.value;
}

/// A tuple that a GPU can copy, in whole words.
template <class Positions, class... T>
struct Members;
template <std::size_t... Position, class... T>
struct alignas(std::max({std::size_t{4},
                         alignof(T)...})) Members<std::index_sequence<Position...>, T...>
    : Member<Position, T>... {};

template <class... T>
using Several = Members<std::index_sequence_for<T...>, T...>;

inline namespace AETHER_DETAIL_VECTORS {

/// One Value for each lane: `spread` repeats a value, and `lane` takes one out.
template <class Value, int Width>
struct InPacks {
  using type = Pack<Value, Width>;

  AETHER_INLINE static type spread(const Value& value) { return value; }
  AETHER_INLINE static Value lane(const type& packs, int k) { return packs[k]; }
};

template <class T, std::size_t... Extent, int Width>
struct InPacks<Item<T, Extent...>, Width> {
  using Value = Item<T, Extent...>;
  using type = Item<Pack<T, Width>, Extent...>;

  AETHER_INLINE static type spread(const Value& value) { return value; }
  AETHER_INLINE static Value lane(const type& packs, int k) {
    Value value(Unset{});
    for (std::size_t c = 0; c != Value::size(); ++c) value.data()[c] = packs.data()[c][k];
    return value;
  }
};

template <std::size_t... Position, class... T, int Width>
struct InPacks<Members<std::index_sequence<Position...>, T...>, Width> {
  using type = Several<typename InPacks<T, Width>::type...>;

  AETHER_INLINE static type spread(const Several<T...>& values) {
    return {{InPacks<T, Width>::spread(member<Position>(values))}...};
  }
  AETHER_INLINE static Several<T...> lane(const type& packs, int k) {
    return {{InPacks<T, Width>::lane(member<Position>(packs), k)}...};
  }
};

}  // namespace AETHER_DETAIL_VECTORS

/// Makes `total`, which the host has, the result of `reducer`.
template <class Reducer, class Space>
void hand_out(const Reducer& reducer, typename Reducer::value_type& total,
              [[maybe_unused]] const Space& space) {
  if constexpr (requires { reducer.final(total); }) reducer.final(total);
  if constexpr (host_can_access<typename Reducer::result_view_type::memory_space>) {
    *reducer.view().data() = total;
  } else {
    using OnHost = Kokkos::View<typename Reducer::value_type,
                                typename Reducer::result_view_type::array_layout, HostSpace>;
    Kokkos::deep_copy(space, reducer.view(), OnHost(&total));
    space.fence("aether::parallel_reduce");
  }
}

template <class Sum, class Space>
void hand_out(const Carried<Sum>& reducer, typename Carried<Sum>::value_type& total,
              const Space& space) {
  auto rounded = in_precision<typename Sum::value_type>(total);
  hand_out(reducer.sum, rounded, space);
}

/// Several reducers as one.
template <class Positions, class... Reducer>
struct JointReducer;
template <std::size_t... Position, class... Reducer>
struct JointReducer<std::index_sequence<Position...>, Reducer...>
    : IntoVariable<JointReducer<std::index_sequence<Position...>, Reducer...>,
                   Several<typename Reducer::value_type...>> {
  using Values = Several<typename Reducer::value_type...>;

  Several<Reducer...> reducers;

  AETHER_INLINE void init(Values& totals) const {
    totals = {{identity_of(member<Position>(reducers))}...};
  }
  AETHER_INLINE void join(Values& totals, const Values& others) const {
    (member<Position>(reducers).join(member<Position>(totals), member<Position>(others)), ...);
  }

  /// Gives each reducer its part of the result.
  template <class Space>
  void handOut(const Space& space) const {
    (hand_out(member<Position>(reducers), member<Position>(*this->result), space), ...);
  }
};

/// Calls a function of several accumulators with the members of one.
template <class Function, class CarriedOnes, class... Leading>
struct Unpacking;
template <class Function, bool... IsCarried, class... Leading>
struct Unpacking<Function, std::integer_sequence<bool, IsCarried...>, Leading...> {
  Function function;

  template <std::size_t... Position, class... T>
    requires std::is_invocable_v<const Function&, Leading...,
                                 typename Share<IsCarried, T>::type&...>
  AETHER_INLINE void operator()(Leading... leading,
                                Members<std::index_sequence<Position...>, T...>& all) const {
    function(leading..., Share<IsCarried, T>{member<Position>(all)}.own()...);
  }
};

}  // namespace aether::detail
