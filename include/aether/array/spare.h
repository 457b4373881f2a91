#pragma once

// Arrays that calls need again and again, such as statuses and workspaces. Allocating on a GPU may
// wait for every stream, so there they are used again once their owner has let go.

#include <aether/array/array.h>

namespace aether::detail {

/// The capacity of a spare, rounded up so that one serves calls of slightly different sizes.
index_t spare_capacity(index_t samples);

/// A kept Array of this label and that capacity that `recycle` accepts, or null. `exported` says
/// whether a Kokkos::View still shares a buffer.
std::shared_ptr<Mirror> take_spare(const std::string& label, index_t samples,
                                   bool (*exported)(const Buffer&), const StreamRef& stream);
/// Keeps an Array for that, and lets go of the oldest beyond a small budget.
void keep_spare(const std::shared_ptr<Mirror>& mirror);

/// An uninitialised Array, for `launch` to write on `stream`. One label always has one T.
template <class T>
Array<T> spare_array(const std::string& label, index_t samples, const StreamRef& stream) {
  if constexpr (gpu_build) {
    const auto exported = [](const Buffer& buffer) {
      return buffer
                 .view<typename Storage<T, extents<dyn>,
                                        layout_soa>::template Allocated<DeviceSpace>>()
                 .use_count() > 1;
    };
    if (auto mirror = take_spare(label, samples, exported, stream)) {
      return ArrayAccess::of<Array<T>>(std::move(mirror));
    }
    Array<T> array(label, spare_capacity(samples), uninitialized);
    array.resize(samples);
    keep_spare(ArrayAccess::mirror(array));
    return array;
  } else {
    return Array<T>(label, samples, uninitialized);
  }
}

/// Calls `enqueue(memory)` with `bytes` of device memory for the work that it gives to `stream`.
void with_device_scratch(const char* function, const std::string& label, index_t bytes,
                         const StreamRef& stream, FunctionRef<std::byte*> enqueue);

}  // namespace aether::detail
