#include <aether/interop/dlpack.h>

#include <cstring>

namespace aether {
namespace {

using detail::refuse;
constexpr const char* importer = "from_dlpack";

template <class Managed>
std::shared_ptr<const void> take_ownership(Managed* managed) {
  if (managed == nullptr) refuse(importer, {"the tensor is null"});
  return detail::foreign_owner(std::shared_ptr<Managed>(managed, [](Managed* owned) {
    if (owned->deleter != nullptr) owned->deleter(owned);
  }));
}

Device read_device(const DLDevice& foreign) {
  // Read as an integer: not every value is a DLDeviceType.
  std::int32_t type = 0;
  std::memcpy(&type, &foreign.device_type, sizeof(type));
  const Device device = detail::checked_device(importer, type, foreign.device_id);
  detail::require_available(importer, device);
  return device;
}

detail::Footprint read_shape(const DLTensor& header) {
  if (header.ndim < 0 || header.ndim > static_cast<int>(detail::max_rank)) {
    refuse(importer, {"the rank is ", header.ndim, ", and must be from 0 to ", detail::max_rank});
  }
  if (header.ndim > 0 && header.shape == nullptr) refuse(importer, {"the shape is null"});
  detail::Footprint footprint{nullptr, header.dtype.bits / 8,
                              static_cast<std::size_t>(header.ndim)};
  std::copy_n(header.shape, header.ndim, footprint.extents.begin());
  const bool empty = detail::checked_size(importer, footprint.shape()) == 0;
  detail::set_row_major(footprint);
  // A stride that never applies can hold anything, so it is not taken over.
  for (std::size_t axis = 0; axis < footprint.rank && header.strides != nullptr && !empty; ++axis) {
    if (footprint.extents[axis] > 1) footprint.strides[axis] = header.strides[axis];
  }
  return footprint;
}

const void* read_address(const DLTensor& header, const detail::Footprint& footprint) {
  const detail::ByteRange range = detail::byte_range(importer, footprint);
  if (range.end == 0) return header.data;
  if (header.data == nullptr)
    refuse(importer, {"the data is null, but the shape is ", footprint.shape()});
  std::uintptr_t address = 0;
  std::uintptr_t end = 0;
  if (__builtin_add_overflow(reinterpret_cast<std::uintptr_t>(header.data), header.byte_offset,
                             &address) ||
      __builtin_add_overflow(address, range.end, &end) ||
      address <= static_cast<std::uintptr_t>(-range.begin)) {
    throw std::length_error(detail::join(
        {"aether::from_dlpack: the span overflows the address space: the byte offset is ",
         header.byte_offset, " and the strides are ", footprint.steps()}));
  }
  const std::uintptr_t alignment = header.dtype.bits / (header.dtype.code == kDLComplex ? 16U : 8U);
  if (address % alignment != 0) {
    refuse(importer, {"the data is misaligned: ", detail::dtype_name(header.dtype), " needs ",
                      alignment, " bytes"});
  }
  return reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

Tensor import(std::shared_ptr<const void> owner, const DLTensor& header, bool read_only) {
  if (header.dtype.lanes != 1) {
    refuse(importer, {"lanes is ", header.dtype.lanes, "; vector elements are not supported"});
  }
  if (!detail::visit_dtype(header.dtype, [](auto) {})) {
    refuse(importer, {"the element type ", detail::dtype_name(header.dtype), " is not supported"});
  }
  const Device device = read_device(header.device);
  detail::Footprint footprint = read_shape(header);
  footprint.data = read_address(header, footprint);
  return detail::TensorAccess::make(std::move(owner), footprint, header.dtype, device, read_only);
}

/// One allocation holds the header, and the Tensor that its shape and strides point into.
template <class Managed>
Managed* export_as(const Tensor& tensor) {
  struct Export {
    Tensor tensor;
    Managed managed{};
  };
  auto* const made = new Export{tensor};
  auto& footprint = const_cast<detail::Footprint&>(detail::TensorAccess::footprint(made->tensor));
  made->managed.manager_ctx = made;
  made->managed.deleter = [](Managed* self) { delete static_cast<Export*>(self->manager_ctx); };
  made->managed.dl_tensor = {tensor.size() > 0 ? const_cast<void*>(footprint.data) : nullptr,
                             tensor.device(),
                             static_cast<std::int32_t>(footprint.rank),
                             tensor.dtype(),
                             footprint.extents.data(),
                             footprint.strides.data(),
                             0};
  return &made->managed;
}

}  // namespace

Tensor from_dlpack(DLManagedTensorVersioned* managed) {
  auto owner = take_ownership(managed);
  // In another major version, only the version and the deleter are where we expect them.
  if (managed->version.major != DLPACK_MAJOR_VERSION) {
    refuse(importer, {"the major version is ", managed->version.major, ", and only ",
                      DLPACK_MAJOR_VERSION, " is supported"});
  }
  return import(std::move(owner), managed->dl_tensor,
                (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0);
}

Tensor from_dlpack(DLManagedTensor* managed) {
  auto owner = take_ownership(managed);
  return import(std::move(owner), managed->dl_tensor, false);
}

DLManagedTensorVersioned* detail::export_versioned(const Tensor& tensor) {
  auto* const managed = export_as<DLManagedTensorVersioned>(tensor);
  managed->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  managed->flags = tensor.readOnly() ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
  return managed;
}

DLManagedTensor* detail::export_legacy(const Tensor& tensor) {
  if (tensor.readOnly()) {
    refuse("to_dlpack_legacy",
           {"the data is read-only, which only DLPack 1.0 and later can express"});
  }
  return export_as<DLManagedTensor>(tensor);
}

}  // namespace aether
