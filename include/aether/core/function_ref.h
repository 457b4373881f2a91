#pragma once

#include <type_traits>

namespace aether::detail {

/// A reference to a callable, without its type. Unlike std::function it never allocates, and it
/// costs the compiler two functions for each callable in place of twenty.
template <class... Argument>
class FunctionRef {
 public:
  template <class Function>
    requires(!std::is_same_v<std::remove_cvref_t<Function>, FunctionRef>)
  FunctionRef(Function&& function)
      : function_(&function), call_(call<std::remove_reference_t<Function>>) {}

  void operator()(Argument... arguments) const { call_(function_, arguments...); }

 private:
  template <class Function>
  static void call(const void* erased, Argument... arguments) {
    (*static_cast<Function*>(const_cast<void*>(erased)))(arguments...);
  }

  const void* function_;
  void (*call_)(const void*, Argument...);
};

}  // namespace aether::detail
