#pragma once

#include <aether/array/copy.h>
#include <aether/interop/dtype.h>

namespace aether {
namespace detail {
struct TensorAccess;
}

/// A strided array whose rank and element type are known at run time. Copies share the elements,
/// and keep their owner alive. `to_tensor`, `from_dlpack` and `load_npy` make one.
/// @use{Tensor}
class Tensor {
 public:
  /// The number of axes, from 0 to 8.
  std::size_t rank() const { return footprint_.rank; }
  /// The length of an axis.
  /// @needs `axis` is below `rank()`.
  index_t extent(std::size_t axis) const;
  /// The distance between neighbours along an axis, in elements.
  /// @needs `axis` is below `rank()`.
  index_t stride(std::size_t axis) const;
  /// The number of elements, which is the product of the extents.
  std::size_t size() const;
  /// The element type, as `dtype_of` describes it.
  DLDataType dtype() const { return dtype_; }
  /// The device whose memory holds the elements.
  Device device() const { return device_; }
  /// Whether writing is refused: by `copy`, and by views of elements that are not const.
  bool readOnly() const { return readOnly_; }
  /// The address, on `device()`, of the element whose indices are all zero.
  const void* data() const { return footprint_.data; }

  /// The same elements with their axes reversed, so that (n, 3) becomes (3, n).
  /// @use{Tensor::permute}
  Tensor transpose() const;
  /// The same elements with their axes reordered: axis k of the result is axis `axes[k]` of this.
  /// @needs `axes` names each axis once.
  /// @use{Tensor::permute}
  Tensor permute(const std::vector<std::size_t>& axes) const;

  /// A writable, row-major copy on `device`, in memory of its own.
  /// @needs A device that the build has.
  /// @use{Tensor::hostView}
  Tensor clone(Device device) const;

  /// A `layout_stride` view of the elements, for the host. It is valid while a Tensor keeps them
  /// alive.
  /// @return A View.
  /// @needs `T` is the element type, and const if the Tensor is read-only. There is one `Extent`
  /// for each axis: its length or `dyn`. The host can reach the memory, which is aligned for `T`.
  /// @use{Tensor::hostView}
  template <class T, std::size_t... Extent>
  auto hostView() const& {
    return view<T, extents<Extent...>, HostSpace>("Tensor::hostView", true);
  }
  /// The same of a temporary Tensor, as an OwningView.
  /// @return An OwningView.
  template <class T, std::size_t... Extent>
  auto hostView() const&& {
    return OwningView(hostView<T, Extent...>(), detail::ViewOwner(owner_));
  }
  /// As `hostView`, for kernels on the default execution space.
  /// @return A View.
  /// @needs As for `hostView`, but with memory that the device can reach.
  /// @use{Tensor::deviceView}
  template <class T, std::size_t... Extent>
  auto deviceView() const& {
    return view<T, extents<Extent...>, DeviceSpace>("Tensor::deviceView", false);
  }
  /// The same of a temporary Tensor, as an OwningView.
  /// @return An OwningView.
  template <class T, std::size_t... Extent>
  auto deviceView() const&& {
    return OwningView(deviceView<T, Extent...>(), detail::ViewOwner(owner_));
  }

 private:
  friend struct detail::TensorAccess;
  Tensor() = default;

  void checkView(const char* function, DLDataType dtype, std::size_t rank, std::size_t alignment,
                 bool writable, bool from_host) const;

  template <class T, class Extents, class MemorySpace>
  View<T, Extents, layout_stride, MemorySpace> view(const char* function, bool from_host) const {
    checkView(function, dtype_of<T>(), Extents::rank(), alignof(T), !std::is_const_v<T>, from_host);
    detail::Shape<Extents::rank()> shape{};
    detail::Shape<Extents::rank()> strides{};
    std::copy_n(footprint_.extents.begin(), shape.size(), shape.begin());
    std::copy_n(footprint_.strides.begin(), shape.size(), strides.begin());
    return {static_cast<T*>(const_cast<void*>(data())),
            {detail::checked_extents<Extents>(function, shape), strides}};
  }

  std::shared_ptr<const void> owner_;
  detail::Footprint footprint_;
  DLDataType dtype_{};
  Device device_;
  bool readOnly_ = false;
};

namespace detail {

struct TensorAccess {
  static Tensor make(std::shared_ptr<const void> owner, const Footprint& footprint,
                     DLDataType dtype, Device device, bool read_only);
  static const Footprint& footprint(const Tensor& tensor) { return tensor.footprint_; }
  static CopySide side(const Tensor& tensor, index_t alignment) {
    return {tensor.footprint_, tensor.device_, alignment, tensor.owner_};
  }
};

/// A Tensor whose element type has been found.
template <class T>
struct TypedTensor {
  const Tensor& tensor;
};

template <class T>
struct CopyTraits<TypedTensor<T>> {
  using access_type = PlainAccess<T>;
  using extents_type = DynamicExtents<max_rank>;
  static constexpr bool on_host = true;
  static constexpr bool on_device = gpu_build;

  static CopySide side(const TypedTensor<T>& typed, bool) {
    return TensorAccess::side(typed.tensor, alignof(T));
  }
};

/// Gives the footprint the dense strides of C order.
void set_row_major(Footprint& footprint);

void require_writable(const char* function, const Tensor& tensor);
[[noreturn]] void refuse_conversion(DLDataType tensor, bool is_source);

/// The job of a copy between two Tensors, which must have one element type.
CopyJob tensor_job(const Tensor& source, const Tensor& destination);

/// Calls `use(source, destination)` with a TypedTensor in place of the one that is a Tensor.
template <class Source, class Destination, class Use>
void with_typed_operands(const Source& source, Destination& destination, const Use& use) {
  constexpr bool from_tensor = std::is_same_v<Source, Tensor>;
  using Other = std::conditional_t<from_tensor, std::remove_const_t<Destination>, Source>;
  using Access = typename CopyTraits<Other>::access_type;
  const Tensor& tensor = std::get<from_tensor ? 0 : 1>(std::tie(source, destination));
  if constexpr (!from_tensor) require_writable("copy", tensor);
  const auto as = [&]<class T>(std::type_identity<T>) {
    TypedTensor<std::conditional_t<from_tensor, Foreign<T, typename Access::value_type>, T>> typed{
        tensor};
    if constexpr (from_tensor && std::is_assignable_v<typename Access::value_type&, T&>) {
      use(typed, destination);
    } else if constexpr (!from_tensor && std::is_assignable_v<T&, typename Access::reference>) {
      use(source, typed);
    } else {
      refuse_conversion(tensor.dtype(), from_tensor);
    }
  };
  visit_dtype_or_own<typename Access::value_type>(tensor.dtype(), as);
}

template <class Source, class Destination>
inline constexpr int tensors_among = int{std::is_same_v<Source, Tensor>} +
                                     int{std::is_same_v<std::remove_cvref_t<Destination>, Tensor>};

}  // namespace detail

/// As `copy` of Arrays and views, with a Tensor on either side or on both. The Tensor's type and
/// rank are checked at run time.
/// @needs Equal shapes, and a destination that is not read-only. The source's elements can be
/// assigned to the destination's, and two Tensors have the same element type.
/// @use{Tensor::copy}
template <class Source, class Destination>
  requires(detail::tensors_among<Source, Destination> > 0)
void copy(const Source& source, Destination&& destination, const StreamRef& stream = {}) {
  if constexpr (detail::tensors_among<Source, Destination> == 2) {
    detail::launch_copy(detail::tensor_job(source, destination), {Intent::read}, {Intent::write},
                        stream);
  } else {
    detail::with_typed_operands(
        source, destination, [&](const auto& from, auto& to) { aether::copy(from, to, stream); });
  }
}

/// Makes the checks of `copy` with a Tensor and says which kernel it would run, without copying.
/// @needs What that `copy` needs.
/// @use{Tensor::describe_copy}
template <class Source, class Destination>
  requires(detail::tensors_among<Source, Destination> > 0)
CopyDescription describe_copy(const Source& source, Destination&& destination) {
  if constexpr (detail::tensors_among<Source, Destination> == 2) {
    return detail::describe(detail::tensor_job(source, destination));
  } else {
    CopyDescription description;
    detail::with_typed_operands(source, destination, [&](const auto& from, auto& to) {
      description = aether::describe_copy(from, to);
    });
    return description;
  }
}

}  // namespace aether
