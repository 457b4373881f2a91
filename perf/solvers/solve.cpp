// A million small systems. Each baseline runs on one host thread, reads contiguous samples, which
// suits it best, and like Aether leaves its inputs unchanged.

#include <aether/aether.h>
#include <aether/linalg/linalg.h>

#include <Eigen/LU>
#ifdef AETHER_HAS_KOKKOS_KERNELS
#include <KokkosBatched_Gesv.hpp>
#endif

#include <random>

#include "../support/contest.h"
#include "../support/pages.h"

namespace solver_benchmarks {

using aether::dyn;
using aether::index_t;
constexpr index_t count = 1'000'000;

template <int N>
void with_eigen(const double* a, const double* b, double* x) {
  using Matrix = Eigen::Matrix<double, N, N>;
  using Vector = Eigen::Matrix<double, N, 1>;
  for (index_t i = 0; i < count; ++i) {
    Eigen::Map<Vector>(x + i * N) = Matrix(Eigen::Map<const Matrix>(a + i * N * N))
                                        .partialPivLu()
                                        .solve(Eigen::Map<const Vector>(b + i * N));
  }
}

#ifdef AETHER_HAS_KOKKOS_KERNELS
template <int N>
void with_kokkos_kernels(const double* a, const double* b, double* x) {
  using Unowned = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  using Vector = Kokkos::View<double[N], Kokkos::LayoutLeft, Kokkos::HostSpace, Unowned>;
  for (index_t i = 0; i < count; ++i) {
    double matrix[N * N];
    double right[N];
    double work[N * (N + 4)];
    std::copy_n(a + i * N * N, N * N, matrix);
    std::copy_n(b + i * N, N, right);
    using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace, Unowned>;
    KokkosBatched::SerialGesv<KokkosBatched::Gesv::StaticPivoting>::invoke(
        Matrix(matrix, N, N), Vector(x + i * N), Vector(right), Matrix(work, N, N + 4));
  }
}
#endif

template <int N>
void solve(benchmark::State& state) {
  std::mt19937_64 engine(5);
  const auto random = [&] { return std::uniform_real_distribution<>(-1, 1)(engine); };
  using Values = Kokkos::View<double*, Kokkos::HostSpace>;
  const auto matrices = perf::like_an_array<Values>(count * N * N);
  const auto rights = perf::like_an_array<Values>(count * N);
  const auto solutions = perf::like_an_array<Values>(count * N);
  for (const Values& values : {matrices, rights})
    std::generate_n(values.data(), values.size(), random);
  aether::Array<double, N, N> a(count);
  aether::Array<double, N> b(count);
  aether::Array<double, N> x(count);
  aether::copy(aether::make_view<double, N, N, dyn>(matrices.data(), aether::layout_left{}, count),
               a);
  aether::copy(aether::make_view<double, N, dyn>(rights.data(), aether::layout_left{}, count), b);
  const auto on = [&](auto solver) {
    return [&, solver] { solver(matrices.data(), rights.data(), solutions.data()); };
  };
  std::vector<perf::Contender> peers{{"Eigen", on(with_eigen<N>)}};
#ifdef AETHER_HAS_KOKKOS_KERNELS
  peers.push_back({"Kokkos Kernels", on(with_kokkos_kernels<N>)});
#endif
  perf::run(state, {.aether = [&] { benchmark::DoNotOptimize(aether::linalg::solve(a, b, x)); },
                    .baselines = peers,
                    .target = 3,
                    .others = peers.size() > 1 ? peers : std::vector<perf::Contender>{}});
}

const perf::Suite suite([] {
  perf::add("solve/3x3", solve<3>, 9);
  perf::add("solve/6x6", solve<6>, 9);
});

}  // namespace solver_benchmarks
