// The same copies through Kokkos::deep_copy and Eigen's tensor shuffle.

#include <numeric>

#include "copy_case.h"

#ifndef EIGEN_USE_THREADS
#define EIGEN_USE_THREADS
#endif
#include <unsupported/Eigen/CXX11/Tensor>

#include <sched.h>

namespace perf {
namespace {

constexpr int rank = 6;  // Lower ranks are padded with axes of length 1, where that costs nothing.

template <class From, class To, int Rank>
std::function<void()> deep_copy_of(const CopyCase& copy, void* source, void* destination) {
  const auto layout = [&](const Sizes& strides) {
    Kokkos::LayoutStride result;
    for (int axis = 0; axis < Rank; ++axis) {
      const bool real = axis < std::ssize(strides);
      result.dimension[axis] = real ? copy.shape[axis] : 1;
      result.stride[axis] = real ? strides[axis] : strides.back() * copy.shape.back();
    }
    return result;
  };
  using In =
      std::conditional_t<Rank == 2, From**, std::conditional_t<Rank == 3, From***, From******>>;
  using Out = std::conditional_t<Rank == 2, To**, std::conditional_t<Rank == 3, To***, To******>>;
  const Kokkos::View<In, Kokkos::LayoutStride> in(static_cast<From*>(source),
                                                  layout(copy.sourceStrides));
  const Kokkos::View<Out, Kokkos::LayoutStride> out(static_cast<To*>(destination),
                                                    layout(copy.destinationStrides));
  return [=] { Kokkos::deep_copy(out, in); };
}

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

}  // namespace

std::function<void()> kokkos_deep_copy(const CopyCase& copy, void* source, void* destination) {
  const auto positive = [](aether::index_t stride) { return stride > 0; };
  if (!std::ranges::all_of(copy.sourceStrides, positive) ||
      !std::ranges::all_of(copy.destinationStrides, positive)) {
    return {};
  }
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

}  // namespace perf
