#pragma once

#include <aether/core/config.h>

#include <memory>

namespace aether::detail {

/// A host object inside something that kernels capture. On a GPU, copying and destroying it do
/// nothing.
template <class T>
class HostOnly {
 public:
  KOKKOS_FUNCTION HostOnly() { KOKKOS_IF_ON_HOST((construct();)) }
  explicit HostOnly(T value) : held_(std::move(value)) {}
  KOKKOS_FUNCTION HostOnly([[maybe_unused]] const HostOnly& other) {
    KOKKOS_IF_ON_HOST((construct(other.held_);))
  }
  KOKKOS_FUNCTION HostOnly& operator=([[maybe_unused]] const HostOnly& other) {
    KOKKOS_IF_ON_HOST((if (this != &other) held_ = other.held_;))
    return *this;
  }
  KOKKOS_FUNCTION ~HostOnly() { KOKKOS_IF_ON_HOST((held_.~T();)) }

  const T& get() const { return held_; }

 private:
  template <class... Argument>
  void construct(const Argument&... arguments) {
    std::construct_at(&held_, arguments...);
  }

  union {
    T held_;
  };
};

}  // namespace aether::detail
