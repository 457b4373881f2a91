// Reductions on a GPU, beside Kokkos's and, on CUDA, CUB's. Each ends with its result on the host.

#include <aether/aether.h>

#include "support/contest.h"

#ifdef KOKKOS_ENABLE_CUDA
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#endif

namespace reduction_benchmarks {

using aether::index_t;

enum class Kind : std::uint8_t { sum, max, dot };

constexpr int length = 1 << 26;

template <class T, Kind What>
struct ByHand {
  const T* x;
  const T* y;

  KOKKOS_FUNCTION T operator()(int i) const { return What == Kind::dot ? x[i] * y[i] : x[i]; }
  KOKKOS_FUNCTION void operator()(int i, T& total) const {
    total = What == Kind::max ? Kokkos::max(total, x[i]) : total + (*this)(i);
  }

  T withKokkos() const {
    T total = 0;
    Kokkos::parallel_reduce("by hand", Kokkos::RangePolicy<Kokkos::IndexType<int>>(0, length),
                            *this, std::conditional_t < What == Kind::max, Kokkos::Max<T>,
                            Kokkos::Sum < T >> (total));
    return total;
  }

#ifdef KOKKOS_ENABLE_CUDA
  /// Without `room`, only sets `bytes`.
  void launchCub(void* room, std::size_t& bytes, T* total) const {
    cudaStream_t stream = Kokkos::Cuda().cuda_stream();
    cudaError_t status = cudaSuccess;
    if constexpr (What == Kind::sum) {
      status = cub::DeviceReduce::Sum(room, bytes, x, total, length, stream);
    } else if constexpr (What == Kind::max) {
      status = cub::DeviceReduce::Max(room, bytes, x, total, length, stream);
    } else {
      const auto products =
          thrust::make_transform_iterator(thrust::make_counting_iterator(0), *this);
      status = cub::DeviceReduce::Sum(room, bytes, products, total, length, stream);
    }
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }

  /// CUB gets its room beforehand, and writes straight to pinned memory.
  std::function<T()> withCub() const {
    const Kokkos::View<T, Kokkos::CudaHostPinnedSpace> total("total");
    std::size_t needed = 0;
    launchCub(nullptr, needed, total.data());
    const Kokkos::View<char*> room("CUB", needed);
    return [total, room, self = *this] {
      std::size_t bytes = room.size();
      self.launchCub(room.data(), bytes, total.data());
      Kokkos::Cuda().fence("perf::CUB");
      return total();
    };
  }
#endif
};

/// Few ones among zeros, so that a plain sum of floats is exact too.
template <class T>
struct SparseOnes {
  T* x;
  KOKKOS_FUNCTION void operator()(index_t i) const { x[i] = i % 1021 == 0 ? 1 : 0; }
};

template <class T, Kind What>
void contest(benchmark::State& state) {
  aether::Array<T> x(length);
  aether::Array<T> y(length);
  aether::parallel_for("ones", length, SparseOnes<T>{x.deviceView().data()});
  y.fill(2);
  const auto ours = [&]() -> T {
    if constexpr (What == Kind::sum) {
      return sum(x);
    } else if constexpr (What == Kind::max) {
      return max(x);
    } else {
      return sum(x * y);
    }
  };
  const ByHand<T, What> by_hand{x.deviceView().data(), y.deviceView().data()};
  perf::Contest entry{.aether = ours, .baselines = {}, .target = 0.95};
  const auto enter = [&](const std::string& name, const std::function<T()>& rival) {
    if (rival() != ours()) throw std::runtime_error(name + " gives another result");
    entry.baselines.push_back({name, rival});
  };
  enter("Kokkos", [&] { return by_hand.withKokkos(); });
#ifdef KOKKOS_ENABLE_CUDA
  enter("CUB", by_hand.withCub());
#endif
  perf::run(state, entry);
}

template <class T>
void add_all([[maybe_unused]] const std::string& type) {
  if constexpr (aether::detail::gpu_build) {
    perf::add("reductions/sum, " + type, contest<T, Kind::sum>);
    perf::add("reductions/max, " + type, contest<T, Kind::max>);
    perf::add("reductions/sum(x * y), " + type, contest<T, Kind::dot>);
  }
}

const perf::Suite suite([] {
  add_all<float>("float");
  add_all<double>("double");
});

}  // namespace reduction_benchmarks
