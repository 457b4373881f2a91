#pragma once

#include <aether/array/array.h>
#include <aether/interop/tensor.h>
#include <aether/memory/disposal.h>

namespace aether {

/// A Tensor on the memory of a DLPack tensor, read-only if that is flagged so. It owns `managed`
/// from this call on, also if it throws, and its last copy calls the deleter.
/// @needs `managed` is not null, and has DLPack's major version 1, a rank of at most 8, no negative
/// extent, one of [Aether's element types](formats.md#dlpack) in one lane, and a device that
/// the build has. Unless it is empty, its data is aligned and not null. The producer's buffer is
/// large enough (unchecked).
/// @throws std::length_error if its span overflows.
/// @use{from_dlpack}
Tensor from_dlpack(DLManagedTensorVersioned* managed);

/// As `from_dlpack`, for the format before DLPack 1.0. That has no version and no flags, so the
/// Tensor is writable.
/// @use{to_dlpack_legacy}
Tensor from_dlpack(DLManagedTensor* managed);

/// Returns `tensor` itself, so that generic code can take Arrays, views and Tensors alike.
inline const Tensor& to_tensor(const Tensor& tensor, const StreamRef& = {}) { return tensor; }

/// A Tensor on a view's elements that keeps `owner` alive, and with it whatever holds them. A view
/// of const elements gives a read-only Tensor.
/// @needs An element type that `dtype_of` takes, and no [blocked
/// samples](views.md#store-large-samples-in-blocks).
/// @use{to_tensor_owner}
template <detail::AnyView Source, class Owner>
Tensor to_tensor(const Source& view, std::shared_ptr<Owner> owner, const StreamRef& stream = {}) {
  using T = typename Source::element_type;
  detail::require_strided<typename Source::layout_type>();
  stream.finish();
  return detail::TensorAccess::make(
      detail::foreign_owner(std::move(owner)), detail::footprint_of(view), dtype_of<T>(),
      detail::device_of_space<typename Source::memory_space>(), std::is_const_v<T>);
}

/// A Tensor on a view's elements that does not keep them alive. A view of const elements gives a
/// read-only Tensor.
/// @needs An element type that `dtype_of` takes, and no [blocked
/// samples](views.md#store-large-samples-in-blocks). The memory lives for as long as the Tensor is
/// used (unchecked).
/// @use{to_tensor_view}
template <detail::AnyView Source>
Tensor to_tensor(const Source& view, const StreamRef& stream = {}) {
  return aether::to_tensor(view, detail::owner_of(view), stream);
}

/// A Tensor on an Array's device side, which it brings up to date, and keeps alive if the Array is
/// destroyed or grows. Unless the Array is const, which makes the Tensor read-only, that side
/// becomes the newer one. Its work is [ordered](streams.md#run-work-in-the-background) as that of a
/// device view taken with `stream`.
/// @needs An element type that `dtype_of` takes, and no [blocked
/// samples](views.md#store-large-samples-in-blocks).
/// @use{to_tensor}
template <detail::AnyArray Owner>
Tensor to_tensor(Owner&& array, const StreamRef& stream = {}) {
  detail::require_strided<typename std::remove_cvref_t<Owner>::layout_type>();
  constexpr bool read_only = std::is_const_v<std::remove_reference_t<Owner>>;
  const auto view =
      array.deviceView(IntentTag<read_only ? Intent::read : Intent::read_write>{}, stream);
  const auto& buffer = detail::ArrayAccess::mirror(array)->buffer(detail::Side::device);
  stream.finish();
  return detail::TensorAccess::make(buffer, detail::footprint_of(view),
                                    dtype_of<typename decltype(view)::value_type>(),
                                    buffer->device(), read_only);
}

namespace detail {
DLManagedTensorVersioned* export_versioned(const Tensor& tensor);
DLManagedTensor* export_legacy(const Tensor& tensor);
}  // namespace detail

/// Exports an Array, a view or a Tensor through DLPack, as `to_tensor` gives it, without a copy.
/// The receiver calls the deleter, once, on any thread.
/// @needs What `to_tensor` needs.
/// @use{to_dlpack}
template <class Source>
DLManagedTensorVersioned* to_dlpack(Source&& source, const StreamRef& stream = {}) {
  return detail::export_versioned(to_tensor(std::forward<Source>(source), stream));
}

/// As `to_dlpack`, in the format before DLPack 1.0.
/// @needs What `to_tensor` needs, and writable data, since this format cannot mark any as
/// read-only.
/// @use{to_dlpack_legacy}
template <class Source>
DLManagedTensor* to_dlpack_legacy(Source&& source, const StreamRef& stream = {}) {
  return detail::export_legacy(to_tensor(std::forward<Source>(source), stream));
}

}  // namespace aether
