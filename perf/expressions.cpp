// Each expression beside a hand-written OpenMP SIMD loop, a Kokkos kernel and Eigen, all on the
// same memory.

#include <aether/aether.h>

#include <Eigen/Core>

#include "support/contest.h"

#ifdef _OPENMP
#define PERF_SIMD_LOOP(...) _Pragma(#__VA_ARGS__)
#else
#define PERF_SIMD_LOOP(...)
#endif

namespace expression_benchmarks {

using aether::dyn;
using aether::index_t;
using Vectors = aether::Array<double, 3>;
using Flat = Kokkos::RangePolicy<Kokkos::IndexType<index_t>>;
using Work = std::function<void()>;

struct Operands {
  explicit Operands(index_t samples) : n(samples), matrices(n) {
    for (Vectors& vectors : x) {
      vectors = Vectors(n);
      vectors.fill(1.5);
    }
    matrices.fill(0.5);
    pitch = static_cast<index_t>(x[0].pitch());
  }

  double* data(int k) { return x.at(k).deviceView().data(); }
  template <int Count>
  auto columns(double* first) const {
    using Columns = Eigen::Array<double, Eigen::Dynamic, Count>;
    return Eigen::Map<Columns, Eigen::Aligned64, Eigen::OuterStride<>>(first, n, Count, pitch);
  }
  auto eigen(int k) { return columns<3>(data(k)); }

  index_t n;
  index_t pitch = 0;
  std::array<Vectors, 6> x;  // the last is the result
  aether::Array<double, 3, 3> matrices;
  double scalar = 0.25;
  double total = 0;
};

struct Versions {
  Work aether;
  std::vector<perf::Contender> byHand;
  Work eigen;
};

/// Both loop orders for an element-wise body, which takes an offset; the faster one counts.
template <class Body>
std::vector<perf::Contender> by_element(const Operands& o, Body body) {
  const index_t n = o.n;
  const index_t pitch = o.pitch;
  const auto openmp = [=] {
    PERF_SIMD_LOOP(omp parallel firstprivate(body))
    for (index_t c = 0; c < 3; ++c) {
      PERF_SIMD_LOOP(omp for simd nowait)
      for (index_t i = 0; i < n; ++i) body(i + c * pitch);
    }
  };
  const auto kernel = KOKKOS_LAMBDA(index_t i) {
    for (index_t c = 0; c < 3; ++c) body(i + c * pitch);
  };
  return {{"Kokkos", [=] { Kokkos::parallel_for("by hand", Flat(0, n), kernel); }},
          {"OpenMP", openmp}};
}

template <class Body>
std::vector<perf::Contender> by_sample(const Operands& o, Body body) {
  const index_t n = o.n;
  const auto openmp = [=] {
    PERF_SIMD_LOOP(omp parallel for simd firstprivate(body))
    for (index_t i = 0; i < n; ++i) body(i);
  };
  return {{"Kokkos", [=] { Kokkos::parallel_for("by hand", Flat(0, n), body); }},
          {"OpenMP", openmp}};
}

Versions axpy(Operands& o) {
  const double* a = o.data(0);
  const double* b = o.data(1);
  double* z = o.data(5);
  const double s = o.scalar;
  return {[&] { o.x[5] = o.x[0] + o.scalar * o.x[1]; },
          by_element(
              o, KOKKOS_LAMBDA(index_t k) { z[k] = a[k] + s * b[k]; }),
          [&] { o.eigen(5) = o.eigen(0) + o.scalar * o.eigen(1); }};
}

Versions five(Operands& o) {
  const double* a = o.data(0);
  const double* b = o.data(1);
  const double* c = o.data(2);
  const double* d = o.data(3);
  const double* e = o.data(4);
  double* z = o.data(5);
  return {[&] { o.x[5] = o.x[0] * o.x[1] + o.x[2] * o.x[3] - o.x[4]; },
          by_element(
              o, KOKKOS_LAMBDA(index_t k) { z[k] = a[k] * b[k] + c[k] * d[k] - e[k]; }),
          [&] { o.eigen(5) = o.eigen(0) * o.eigen(1) + o.eigen(2) * o.eigen(3) - o.eigen(4); }};
}

Versions normalise(Operands& o) {
  const double* x = o.data(0);
  double* z = o.data(5);
  const index_t p = o.pitch;
  const auto body = KOKKOS_LAMBDA(index_t i) {
    const double a = x[i];
    const double b = x[i + p];
    const double c = x[i + 2 * p];
    const double length = Kokkos::sqrt(a * a + b * b + c * c);
    z[i] = a / length;
    z[i + p] = b / length;
    z[i + 2 * p] = c / length;
  };
  return {[&] { o.x[5] = o.x[0] / norm(o.x[0]); }, by_sample(o, body),
          [&] { o.eigen(5) = o.eigen(0).colwise() / o.eigen(0).square().rowwise().sum().sqrt(); }};
}

Versions transform(Operands& o) {
  double* m = o.matrices.deviceView().data();
  const double* x = o.data(0);
  double* z = o.data(5);
  const index_t p = o.pitch;
  const auto body = KOKKOS_LAMBDA(index_t i) {
    const double a = x[i];
    const double b = x[i + p];
    const double c = x[i + 2 * p];
    AETHER_UNROLL
    for (index_t r = 0; r < 3; ++r) {
      z[i + r * p] = m[i + r * p] * a + m[i + (r + 3) * p] * b + m[i + (r + 6) * p] * c;
    }
  };
  return {[&] { o.x[5] = matmul(o.matrices, o.x[0]); }, by_sample(o, body),
          [&o, m] {
            const auto all = o.columns<9>(m);
            const auto v = o.eigen(0);
            for (int r = 0; r < 3; ++r) {
              o.eigen(5).col(r) =
                  all.col(r) * v.col(0) + all.col(r + 3) * v.col(1) + all.col(r + 6) * v.col(2);
            }
          }};
}

Versions inner_product(Operands& o) {
  const double* x = o.data(0);
  const double* y = o.data(1);
  const index_t p = o.pitch;
  const auto body = KOKKOS_LAMBDA(index_t i, double& sum) {
    sum += x[i] * y[i] + x[i + p] * y[i + p] + x[i + 2 * p] * y[i + 2 * p];
  };
  const auto openmp = [&o, body] {
    double sum = 0;
    const index_t n = o.n;
    PERF_SIMD_LOOP(omp parallel for simd reduction(+ : sum) firstprivate(body))
    for (index_t i = 0; i < n; ++i) body(i, sum);
    o.total = sum;
  };
  return {
      [&] { o.total = sum(o.x[0] * o.x[1]); },
      {{"Kokkos", [&o, body] { Kokkos::parallel_reduce("by hand", Flat(0, o.n), body, o.total); }},
       {"OpenMP", openmp}},
      [&] { o.total = (o.eigen(0) * o.eigen(1)).sum(); }};
}

void add(const std::string& name, Versions (*make)(Operands&)) {
  // Eigen has one thread, so it is the baseline when Kokkos has one too.
  const bool alone = aether::DeviceExecutionSpace().concurrency() == 1;
  for (const index_t n : {index_t{1} << 13, index_t{1} << 16, index_t{1} << 24}) {
    const bool cached = n < 1 << 20;
    const auto body = [=](benchmark::State& state) {
      Operands operands(n);
      Versions versions = make(operands);
      if (aether::detail::gpu_build) versions.byHand.resize(1);
      perf::run(state, {.aether = versions.aether,
                        .baselines = alone ? std::vector<perf::Contender>{{"Eigen", versions.eigen}}
                                           : versions.byHand,
                        .target = alone ? 1 : 0.95,
                        .batch = cached ? static_cast<int>((1 << 20) / n) : 1});
    };
    perf::add(
        (alone ? "one thread/" : "expressions/") + name + "/2^" + std::to_string(std::ilogb(n)),
        body, cached ? 101 : 15);
  }
}

void five_axes(benchmark::State& state) {
  static constexpr index_t n = 100;
  aether::Array<double> z(320 * n);
  const aether::Array<double> a(320 * n);
  const aether::Array<double> b(320 * n);
  const auto shaped = [](auto& flat) {
    using Element = std::remove_pointer_t<decltype(flat.deviceView().data())>;
    return aether::make_device_view<Element, 5, 4, 4, 4, dyn>(flat.deviceView().data(),
                                                              aether::layout_left{}, n);
  };
  const auto contender = [](auto to, auto x, auto y) {
    return [=] { aether::assign(to, x + 0.25 * y); };
  };
  perf::run(state,
            {.aether = contender(shaped(z), shaped(a), shaped(b)),
             .baselines = {{"flat", contender(z.deviceView(), a.deviceView(), b.deviceView())}},
             .target = 0.95,
             .batch = 100});
}

const perf::Suite suite([] {
  add("a + s * b", axpy);
  add("five operands", five);
  add("x / norm(x)", normalise);
  add("matmul(M, v)", transform);
  add("sum(x * y)", inner_product);
  perf::add("expressions/five axes against one", five_axes, 101);
});

}  // namespace expression_benchmarks
