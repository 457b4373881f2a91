#pragma once

#include <type_traits>

namespace aether::detail {

/// A reference to a callable, without its type. Unlike std::function it never allocates.
template <class... Argument>
class FunctionRef {
 public:
  template <class Function>
    requires(!std::is_same_v<Function, FunctionRef>)
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* erased, Argument... arguments) {
          (*static_cast<const Function*>(erased))(arguments...);
        }) {}

  void operator()(Argument... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Argument...);
};

}  // namespace aether::detail
