#pragma once

#include <aether/core/error.h>

namespace aether::detail {

/// The name of one of the library's calls or kernels, such as "sum", as a template argument.
template <std::size_t Size>
struct Name {
  constexpr Name(const char (&name)[Size]) {
    for (std::size_t k = 0; k < Size; ++k) text[k] = name[k];
  }
  char text[Size] = {};
};

/// The label that Kokkos Tools shows, such as "aether::sum". It is built once, so that a launch
/// allocates nothing, and never destroyed, since a stream may still use it at exit.
template <Name Of>
const std::string& label() {
  static const auto& text = *new std::string(join({"aether::", Of.text}));
  return text;
}

}  // namespace aether::detail
