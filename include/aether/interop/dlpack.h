#pragma once

#include <aether/array/array.h>
#include <aether/interop/tensor.h>

namespace aether {

/// Owns `managed` from this call on, also if it throws. The header is not trusted: what Aether
/// cannot represent safely is refused by name.
Tensor from_dlpack(DLManagedTensorVersioned* managed);
Tensor from_dlpack(DLManagedTensor* managed);

inline const Tensor& to_tensor(const Tensor& tensor, const StreamRef& = {}) { return tensor; }

/// A Tensor of the view's elements that keeps `owner` alive, and with it whatever holds them.
template <detail::AnyView Source, class Owner>
Tensor to_tensor(const Source& view, std::shared_ptr<Owner> owner, const StreamRef& stream = {}) {
  using T = typename Source::element_type;
  detail::require_strided<typename Source::layout_type>();
  stream.finish();
  return detail::TensorAccess::make(std::move(owner), detail::footprint_of(view), dtype_of<T>(),
                                    detail::device_of_space<typename Source::memory_space>(),
                                    std::is_const_v<T>);
}

/// A Tensor that does not own the view's elements.
template <detail::AnyView Source>
Tensor to_tensor(const Source& view, const StreamRef& stream = {}) {
  return aether::to_tensor(view, std::shared_ptr<const void>(), stream);
}

/// The device side, brought up to date, and kept alive if the Array is destroyed or grows. Unless
/// the Array is const, which makes the Tensor read-only, that side becomes the newer one.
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

/// Exports what to_tensor gives for an Array, a view or a Tensor. The receiver calls the deleter,
/// once, on any thread.
template <class Source>
DLManagedTensorVersioned* to_dlpack(Source&& source, const StreamRef& stream = {}) {
  return detail::export_versioned(aether::to_tensor(std::forward<Source>(source), stream));
}

/// The same in the format before DLPack 1.0, which cannot mark data read-only and so refuses it.
template <class Source>
DLManagedTensor* to_dlpack_legacy(Source&& source, const StreamRef& stream = {}) {
  return detail::export_legacy(aether::to_tensor(std::forward<Source>(source), stream));
}

}  // namespace aether
