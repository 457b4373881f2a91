#include <aether/interop/tensor.h>
#include <aether/memory/buffer.h>

#include <numeric>

namespace aether {
namespace {

void require_axis(const char* function, std::size_t axis, std::size_t rank) {
  if (axis >= rank) detail::refuse(function, {"there is no axis ", axis, " in rank ", rank});
}

}  // namespace

index_t Tensor::extent(std::size_t axis) const {
  require_axis("Tensor::extent", axis, rank());
  return footprint_.extents[axis];
}

index_t Tensor::stride(std::size_t axis) const {
  require_axis("Tensor::stride", axis, rank());
  return footprint_.strides[axis];
}

std::size_t Tensor::size() const {
  return static_cast<std::size_t>(detail::checked_size("Tensor", footprint_.shape()));
}

Tensor Tensor::transpose() const {
  std::vector<std::size_t> axes(rank());
  std::iota(axes.rbegin(), axes.rend(), 0);
  return permute(axes);
}

Tensor Tensor::permute(const std::vector<std::size_t>& axes) const {
  std::vector<std::size_t> all(rank());
  std::iota(all.begin(), all.end(), 0);
  if (!std::ranges::is_permutation(axes, all)) {
    detail::refuse("Tensor::permute", {"name each of the ", rank(), " axes exactly once"});
  }
  Tensor result = *this;
  for (const std::size_t axis : all) {
    result.footprint_.extents[axis] = footprint_.extents[axes[axis]];
    result.footprint_.strides[axis] = footprint_.strides[axes[axis]];
  }
  return result;
}

Tensor Tensor::clone(Device device) const {
  const char* const function = "Tensor::clone";
  const detail::Region region(function);
  const index_t bytes =
      detail::checked_product(function, static_cast<index_t>(size()), footprint_.elementSize);
  const auto buffer =
      detail::allocate_bytes(function, device, static_cast<std::size_t>(bytes), "aether::Tensor");
  detail::Footprint dense = footprint_;
  dense.data = buffer->data();
  detail::set_row_major(dense);
  Tensor result = detail::TensorAccess::make(buffer, dense, dtype_, device, false);
  aether::copy(*this, result);
  return result;
}

void Tensor::checkView(const char* function, DLDataType dtype, std::size_t rank,
                       std::size_t alignment, bool writable, bool from_host) const {
  using detail::dtype_name;
  if (Kokkos::is_finalized()) detail::throw_finalized(function);
  if (dtype.code != dtype_.code || dtype.bits != dtype_.bits) {
    detail::refuse(function,
                   {"the tensor holds ", dtype_name(dtype_), ", not ", dtype_name(dtype)});
  }
  if (rank != footprint_.rank) {
    detail::refuse(function,
                   {"the tensor's shape is ", footprint_.shape(), ", not of rank ", rank});
  }
  if (writable) detail::require_writable(function, *this);
  detail::require_accessible(function, device_, from_host);
  if (size() > 0 && reinterpret_cast<std::uintptr_t>(data()) % alignment != 0) {
    detail::refuse(function,
                   {"the data is misaligned for this type, which needs ", alignment, " bytes"});
  }
}

namespace detail {

std::string dtype_name(DLDataType dtype) {
  constexpr std::array<const char*, 7> names{"int",    "uint",    "float", "handle",
                                             "bfloat", "complex", "bool"};
  if (has_dtype<bool>(dtype)) return "bool";
  return dtype.code < names.size() ? join({names[dtype.code], dtype.bits})
                                   : join({"type code ", dtype.code, " of ", dtype.bits, " bits"});
}

void set_row_major(Footprint& footprint) {
  index_t stride = 1;
  for (std::size_t axis = footprint.rank; axis-- > 0;) {
    footprint.strides[axis] = stride;
    stride *= std::max<index_t>(footprint.extents[axis], 1);
  }
}

Tensor TensorAccess::make(std::shared_ptr<const void> owner, const Footprint& footprint,
                          DLDataType dtype, Device device, bool read_only) {
  Tensor tensor;
  tensor.owner_ = std::move(owner);
  tensor.footprint_ = footprint;
  tensor.dtype_ = dtype;
  tensor.device_ = device;
  tensor.readOnly_ = read_only;
  return tensor;
}

void require_writable(const char* function, const Tensor& tensor) {
  if (tensor.readOnly())
    refuse(function, {"the tensor is read-only; it can only be read as const"});
}

void refuse_conversion(DLDataType tensor, bool is_source) {
  refuse("copy", {"the tensor's ", dtype_name(tensor), " elements cannot be assigned ",
                  is_source ? "to the destination's" : "from the source's"});
}

CopyJob tensor_job(const Tensor& source, const Tensor& destination) {
  static constexpr std::array movers{bitwise_movers(1), bitwise_movers(2), bitwise_movers(4),
                                     bitwise_movers(8), bitwise_movers(16)};
  require_kokkos("copy");
  require_writable("copy", destination);
  const DLDataType type = source.dtype();
  if (type.code != destination.dtype().code || type.bits != destination.dtype().bits) {
    refuse("copy", {"two tensors must have one element type, not ", dtype_name(type), " and ",
                    dtype_name(destination.dtype()), "; pass a typed view of one of them"});
  }
  return {TensorAccess::side(source, 1),
          TensorAccess::side(destination, 1),
          &movers.at(std::countr_zero(type.bits / 8U)),
          {}};
}

}  // namespace detail
}  // namespace aether
