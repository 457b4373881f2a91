// The same copies through Kokkos::deep_copy, Eigen's tensor shuffle and CCCL's mdspan copy.

#include <numeric>

#include "copy_case.h"

#ifndef EIGEN_USE_THREADS
#define EIGEN_USE_THREADS
#endif
#include <unsupported/Eigen/CXX11/Tensor>

#include <sched.h>

#if defined(KOKKOS_ENABLE_CUDA) && __has_include(<cuda/version>)
#include <cuda/version>
#endif
#if defined(CCCL_VERSION) && CCCL_VERSION >= 3002000
#define PERF_HAS_CCCL_COPY
#include <cub/device/device_copy.cuh>
#endif

namespace perf {
namespace {

constexpr int rank = 6;  // Lower ranks are padded with axes of length 1, where that costs nothing.

/// The axes from fastest to slowest, if the strides leave no gap; otherwise nothing.
std::vector<int> dense_order(const Sizes& shape, const Sizes& strides) {
  std::vector<int> order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int axis) { return strides[axis]; });
  aether::index_t expected = 1;
  for (const int axis : order) {
    if (shape[axis] > 1 && strides[axis] != expected) return {};
    expected *= shape[axis];
  }
  return order;
}

template <class T, int Rank>
struct Pointers {
  using type = typename Pointers<T, Rank - 1>::type*;
};
template <class T>
struct Pointers<T, 0> {
  using type = T;
};

/// Between LayoutLeft and LayoutRight, if the copy is such once axes that stay together are merged.
template <class From, class To, int Rank>
std::function<void()> natural_deep_copy_of(const CopyCase& copy, void* source, void* destination) {
  const std::vector<int> from = dense_order(copy.shape, copy.sourceStrides);
  if (from.empty() || dense_order(copy.shape, copy.destinationStrides).empty()) return {};
  Sizes shape;
  Sizes strides;
  for (const int axis : from) {
    if (!shape.empty() && copy.destinationStrides[axis] == strides.back() * shape.back()) {
      shape.back() *= copy.shape[axis];
    } else {
      shape.push_back(copy.shape[axis]);
      strides.push_back(copy.destinationStrides[axis]);
    }
  }
  if (!std::ranges::is_sorted(strides, std::greater{})) return {};
  if constexpr (Rank > 1) {
    if (shape.size() < Rank)
      return natural_deep_copy_of<From, To, Rank - 1>(copy, source, destination);
  }
  using Written = std::conditional_t<Rank == 1, Kokkos::LayoutLeft, Kokkos::LayoutRight>;
  Kokkos::LayoutLeft left;
  Written right;
  std::ranges::copy(shape, left.dimension);
  std::ranges::copy(shape, right.dimension);
  const Kokkos::View<typename Pointers<From, Rank>::type, Kokkos::LayoutLeft> in(
      static_cast<From*>(source), left);
  const Kokkos::View<typename Pointers<To, Rank>::type, Written> out(static_cast<To*>(destination),
                                                                     right);
  return [=] { Kokkos::deep_copy(out, in); };
}

template <class From, class To, int Rank>
std::function<void()> deep_copy_of(const CopyCase& copy, void* source, void* destination) {
  if (auto natural = natural_deep_copy_of<From, To, Rank>(copy, source, destination))
    return natural;
  const auto layout = [&](const Sizes& strides) {
    Kokkos::LayoutStride result;
    for (int axis = 0; axis < Rank; ++axis) {
      const bool real = axis < std::ssize(strides);
      result.dimension[axis] = real ? copy.shape[axis] : 1;
      result.stride[axis] = real ? strides[axis] : strides.back() * copy.shape.back();
    }
    return result;
  };
  using In = typename Pointers<From, Rank>::type;
  using Out = typename Pointers<To, Rank>::type;
  const Kokkos::View<In, Kokkos::LayoutStride> in(static_cast<From*>(source),
                                                  layout(copy.sourceStrides));
  const Kokkos::View<Out, Kokkos::LayoutStride> out(static_cast<To*>(destination),
                                                    layout(copy.destinationStrides));
  return [=] { Kokkos::deep_copy(out, in); };
}

/// Eigen's own pool. Its threads would inherit the one core that OpenMP bound their creator to.
const Eigen::ThreadPoolDevice& eigen_device() {
  struct Unbound : Eigen::StlThreadEnvironment {
    static EnvThread* CreateThread(std::function<void()> work) {
      return new EnvThread([body = std::move(work)] {
#ifdef __linux__
        cpu_set_t all;
        std::memset(&all, 0xff, sizeof(all));
        sched_setaffinity(0, sizeof(all), &all);
#endif
        body();
      });
    }
  };
  static Eigen::ThreadPoolTempl<Unbound> pool(Kokkos::DefaultHostExecutionSpace().concurrency());
  static const Eigen::ThreadPoolDevice device(&pool, pool.NumThreads());
  return device;
}

template <class T>
std::function<void()> shuffle_of(const CopyCase& copy, void* source, void* destination) {
  const std::vector<int> from = dense_order(copy.shape, copy.sourceStrides);
  const std::vector<int> to = dense_order(copy.shape, copy.destinationStrides);
  if (from.empty() || to.empty()) return {};
  Eigen::array<Eigen::Index, rank> in_shape{1, 1, 1, 1, 1, 1};
  auto out_shape = in_shape;
  Eigen::array<int, rank> shuffle{0, 1, 2, 3, 4, 5};
  for (std::size_t k = 0; k < from.size(); ++k) {
    in_shape[k] = copy.shape[from[k]];
    out_shape[k] = copy.shape[to[k]];
    shuffle[k] = static_cast<int>(std::ranges::find(from, to[k]) - from.begin());
  }
  return [=] {
    using Tensor = Eigen::TensorMap<Eigen::Tensor<T, rank>>;
    Tensor(static_cast<T*>(destination), out_shape).device(eigen_device()) =
        Tensor(static_cast<T*>(source), in_shape).shuffle(shuffle);
  };
}

bool has_positive_strides(const CopyCase& copy) {
  const auto positive = [](aether::index_t stride) { return stride > 0; };
  return std::ranges::all_of(copy.sourceStrides, positive) &&
         std::ranges::all_of(copy.destinationStrides, positive);
}

#ifdef PERF_HAS_CCCL_COPY
/// CCCL runs fastest along the last axis, so that gets the destination's smallest stride.
template <class From, class To, int Rank = rank>
std::function<void()> cccl_copy_of(const CopyCase& copy, void* source, void* destination) {
  if constexpr (Rank > 1) {
    if (copy.shape.size() < Rank)
      return cccl_copy_of<From, To, Rank - 1>(copy, source, destination);
  }
  std::array<int, Rank> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, [&](int axis) { return copy.destinationStrides[axis]; });
  const auto sorted = [&](const Sizes& sizes) {
    cuda::std::array<int, Rank> result{};
    for (int k = 0; k < Rank; ++k) result[k] = static_cast<int>(sizes[order[k]]);
    return result;
  };
  const cuda::std::dextents<int, Rank> shape(sorted(copy.shape));
  using Mapping = cuda::std::layout_stride::mapping<cuda::std::dextents<int, Rank>>;
  const cuda::std::mdspan in(static_cast<From*>(source),
                             Mapping(shape, sorted(copy.sourceStrides)));
  const cuda::std::mdspan out(static_cast<To*>(destination),
                              Mapping(shape, sorted(copy.destinationStrides)));
  return [=] {
    char room = 0;  // It is never used, but a null one would only ask for its size.
    std::size_t bytes = 1;
    const cudaError_t status =
        cub::DeviceCopy::Copy(&room, bytes, in, out, Kokkos::Cuda().cuda_stream());
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
}
#endif

}  // namespace

std::function<void()> kokkos_deep_copy(const CopyCase& copy, void* source, void* destination) {
  if (!has_positive_strides(copy)) return {};
  const std::string types = copy.sourceType + " " + copy.destinationType;
  const std::size_t axes = copy.shape.size();
  if (types == "float32 float32" && axes <= rank) {
    return (axes <= 2   ? deep_copy_of<float, float, 2>
            : axes == 3 ? deep_copy_of<float, float, 3>
                        : deep_copy_of<float, float, rank>)(copy, source, destination);
  }
  if (types == "float64 float64" && axes <= 2) {
    return deep_copy_of<double, double, 2>(copy, source, destination);
  }
  if (types == "float64 float32" && axes <= 2) {
    return deep_copy_of<double, float, 2>(copy, source, destination);
  }
  if (types == "int8 int8" && axes <= 3)
    return deep_copy_of<char, char, 3>(copy, source, destination);
  return {};
}

std::function<void()> eigen_shuffle(const CopyCase& copy, void* source, void* destination) {
  if (aether::detail::gpu_build || copy.sourceType != copy.destinationType ||
      copy.shape.size() > rank) {
    return {};
  }
  if (copy.sourceType == "float32") return shuffle_of<float>(copy, source, destination);
  if (copy.sourceType == "float64") return shuffle_of<double>(copy, source, destination);
  if (copy.sourceType == "int8") return shuffle_of<char>(copy, source, destination);
  return {};
}

std::function<void()> cccl_copy([[maybe_unused]] const CopyCase& copy,
                                [[maybe_unused]] void* source, [[maybe_unused]] void* destination) {
#ifdef PERF_HAS_CCCL_COPY
  const auto fits_int = [&](const Sizes& strides) {
    return std::inner_product(strides.begin(), strides.end(), copy.shape.begin(),
                              aether::index_t{0}) <= std::numeric_limits<int>::max();
  };
  if (!has_positive_strides(copy) || copy.shape.size() > rank || !fits_int(copy.sourceStrides) ||
      !fits_int(copy.destinationStrides)) {
    return {};
  }
  const std::string types = copy.sourceType + " " + copy.destinationType;
  if (types == "float32 float32") return cccl_copy_of<float, float>(copy, source, destination);
  if (types == "float64 float64") return cccl_copy_of<double, double>(copy, source, destination);
  if (types == "float64 float32") return cccl_copy_of<double, float>(copy, source, destination);
  if (types == "int8 int8") return cccl_copy_of<char, char>(copy, source, destination);
#endif
  return {};
}

}  // namespace perf
