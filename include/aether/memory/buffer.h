#pragma once

#include <aether/core/error.h>
#include <aether/core/function_ref.h>
#include <aether/core/share.h>
#include <aether/memory/device.h>
#include <aether/memory/runtime.h>

#include <atomic>

namespace aether::detail {

/// Holds one Kokkos::View, whatever its type, until the last user lets go or Kokkos stops.
class Buffer final : Resource {
 public:
  /// `view` owns the `bytes` at `data`.
  Buffer(std::shared_ptr<const void> view, const void* data, std::size_t bytes, Device device,
         std::string label);
  ~Buffer() override;

  std::byte* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  Device device() const { return device_; }
  bool released() const { return !view_; }

  /// Whether Aether allocated the view, or else was given it.
  bool allocated = false;

  /// KokkosView must be the type that it holds.
  template <class KokkosView>
  const KokkosView& view() const {
    return *static_cast<const KokkosView*>(view_.get());
  }

 private:
  void release() noexcept override { view_.reset(); }
  std::string labelAt(const volatile void* address) const override;

  std::shared_ptr<const void> view_;
  std::byte* data_;
  std::size_t bytes_;
  Device device_;
  std::string label_;
};

using BufferPtr = std::shared_ptr<Buffer>;

template <class KokkosView>
BufferPtr hold_view(const KokkosView& view, Device device) {
  return std::make_shared<Buffer>(
      share(new KokkosView(view)), static_cast<const void*>(view.data()),
      view.span() * sizeof(typename KokkosView::value_type), device, view.label());
}

/// Throws a std::bad_alloc that carries a message.
[[noreturn]] void throw_bad_alloc(const std::string& message);

/// Asks the system to back a large host allocation with huge pages. Structure-of-arrays kernels
/// touch one page for each component at once, which exhausts the TLB with small ones.
void advise_huge_pages(void* data, std::size_t bytes);

/// Null, or what lets go of memory that is only kept for later, and tells whether there was any.
inline std::atomic<bool (*)()> drop_when_memory_is_short = nullptr;

/// Calls `allocate`, once more if memory that waited to be freed might help, and turns Kokkos's
/// failure into std::bad_alloc.
BufferPtr try_to_allocate(FunctionRef<BufferPtr&> allocate);

/// An uninitialised KokkosView, held as a Stored. The caller has checked its size for overflow.
template <class KokkosView, class Stored = KokkosView>
BufferPtr allocate_buffer(const std::string& label,
                          const typename KokkosView::array_layout& layout) {
  return try_to_allocate([&](BufferPtr& buffer) {
    const KokkosView view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), layout);
    if constexpr (std::is_same_v<typename KokkosView::memory_space, HostSpace>) {
      advise_huge_pages(view.data(), view.span() * sizeof(typename KokkosView::value_type));
    }
    buffer = hold_view(Stored(view), device_of_space<typename KokkosView::memory_space>());
  });
}

BufferPtr allocate_bytes(const char* function, Device device, std::size_t bytes,
                         const std::string& label);

}  // namespace aether::detail
