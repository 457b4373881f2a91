#pragma once

// An optional stream after any number of arguments.

#include <aether/exec/stream.h>

#include <tuple>

namespace aether::detail {

template <class T>
concept StreamLike = std::is_convertible_v<T, StreamRef>;

/// Calls `use(stream, others...)`, with the last of `arguments` as the stream if it is one.
template <class Use, class... Argument>
auto with_stream_first(const Use& use, Argument&&... arguments) {
  constexpr std::size_t last = sizeof...(Argument) - 1;
  if constexpr (StreamLike<std::tuple_element_t<last, std::tuple<Argument...>>>) {
    auto all = std::forward_as_tuple(std::forward<Argument>(arguments)...);
    return [&]<std::size_t... Other>(std::index_sequence<Other...>) {
      return use(std::get<last>(all),
                 std::forward<std::tuple_element_t<Other, decltype(all)>>(std::get<Other>(all))...);
    }(std::make_index_sequence<last>{});
  } else {
    return use(StreamRef(), std::forward<Argument>(arguments)...);
  }
}

}  // namespace aether::detail
