#pragma once

#include <aether/exec/team_checker.h>
#include <aether/linalg/linalg.h>
#include <support/arrays.h>

namespace solver_tests {

using namespace aether;

/// The largest |a x - b| of the batch, relative to |a| |x| + |b|: the backward error.
template <class A, class X, class B>
double residual(const A& a, const X& x, const B& b) {
  return max(norm(matmul(a, x) - b) / (norm(a) * norm(x) + norm(b)));
}

template <class Matrices>
Matrices identity_like(const Matrices& a) {
  Matrices result = a.similar();
  const auto h = result.hostView(aether::write);
  test::for_each_index(h.extents(), [&](index_t r, index_t c, index_t i) { h(r, c, i) = r == c; });
  return result;
}

/// Random matrices, then Hilbert's, then some whose rows differ by many orders of magnitude.
template <class Matrices>
Matrices awkward(Matrices batch, test::Random& random) {
  batch = test::randomised(std::move(batch), random);
  const auto h = batch.hostView();
  test::for_each_index(h.extents(), [&](index_t r, index_t c, index_t i) {
    if (i == 1) h(r, c, i) = 1.0 / static_cast<double>(1 + r + c);
    if (i % 5 == 2) h(r, c, i) *= std::pow(10.0, (r * 7 + i) % 13 - 6);
  });
  return batch;
}

/// A GPU's teams on the threads of the race checker.
template <class Kernel>
struct InCheckedTeams {
  static constexpr bool in_teams = true;

  static void run(const std::string& label, const Kernel& kernel, const DeviceExecutionSpace&) {
    using T = typename Kernel::T;
    const auto& plan = kernel.plan;
    const detail::TileSize all{sizeof(T),
                               static_cast<std::size_t>(plan.slotSize + plan.stagesSize)};
    detail::run_checked_teams(label, plan.slots, {&all, 1}, sizeof(T), [&](const auto& turn) {
      const detail::SharedCrew<detail::CheckedLink> crew{
          {}, turn.worker, detail::checked_workers, false, turn.exchange, sizeof(T)};
      T* const memory = reinterpret_cast<T*>(turn.scratch);
      kernel.runTeam(crew, turn.team, memory, memory + plan.sharedSize);
    });
  }
};

template <class Kernel>
using InTeams = std::conditional_t<detail::gpu_build, linalg::detail::InDeviceTeams<Kernel>,
                                   InCheckedTeams<Kernel>>;

template <template <class> class>
struct RunWith {};

/// Runs a routine with a team for each matrix, as a GPU does, and with one thread, as a CPU does.
/// The outputs start as copies of `outputs`.
template <class Routine, class Inputs, class... Output>
void expect_teams_agree(const Routine& routine, index_t extra, const Inputs& inputs,
                        const Output&... outputs) {
  const auto run = [&]<template <class> class Runner>(RunWith<Runner>, auto... results) {
    const Array<int> status = std::apply(
        [&](const auto&... input) {
          return linalg::detail::run_batch<Runner>(routine, extra, {}, detail::bind_input(input)...,
                                                   detail::bind_output(results)...);
        },
        inputs);
    std::vector<double> values;
    const auto append = [&](const auto& array) {
      const auto host = array.hostView(aether::read);
      test::for_each_index(host.extents(),
                           [&](auto... index) { values.push_back(host(index...)); });
    };
    append(status);
    (append(results), ...);
    return values;
  };
  const auto shared = run(RunWith<InTeams>{}, outputs.clone()...);
  const auto alone = run(RunWith<linalg::detail::InThreads>{}, outputs.clone()...);
  index_t wrong = 0;
  for (std::size_t k = 0; k < alone.size(); ++k) {
    const bool both_nan = std::isnan(shared.at(k)) && std::isnan(alone[k]);
    if (!both_nan && !(std::abs(shared[k] - alone[k]) <= 1e-9 * (1 + std::abs(alone[k])))) ++wrong;
  }
  EXPECT_EQ(wrong, 0) << Routine::name.text;
}

template <std::size_t N, class Layout = layout_soa>
void check_residuals(index_t n) {
  using Matrices = BasicArray<double, extents<N, N, dyn>, Layout>;
  using Vectors = BasicArray<double, extents<N, dyn>, Layout>;
  constexpr index_t count = 23;
  constexpr double tolerance = 1e-14;
  test::Random random(50);
  const auto a = awkward(Matrices(n, n, count), random);
  const auto before = a.clone();
  const auto b = test::randomised(Vectors(n, count), random);
  const auto one = identity_like(a);
  Vectors x(n, count);
  EXPECT_FALSE(any(linalg::solve(a, b, x)));
  EXPECT_LT(residual(a, x, b), tolerance);
  Matrices m(n, n, count);
  EXPECT_FALSE(any(linalg::inverse(a, m)));
  EXPECT_LT(residual(a, m, one), tolerance);

  auto positive = one.clone();
  const auto root = test::randomised(a.similar(), random);
  linalg::gemm(2, root, eval(transpose(root)), 0.5, positive);
  EXPECT_LT(max(abs(positive - 2 * matmul(root, transpose(root)) - 0.5 * one)), 10 * tolerance);
  EXPECT_FALSE(any(linalg::cholesky(positive, m)));
  EXPECT_LT(residual(m, transpose(m), positive), tolerance);
  EXPECT_FALSE(any(linalg::cholesky_solve(m, b, x)));
  EXPECT_LT(residual(positive, x, b), tolerance);

  Array<double> determinants(count);
  EXPECT_FALSE(any(linalg::det(positive, determinants)));
  const auto l = m.hostView(aether::read);
  test::expect_elements(
      determinants,
      [&](index_t i) {
        double product = 1;
        for (index_t k = 0; k < n; ++k) product *= l(k, k, i) * l(k, k, i);
        return product;
      },
      1e-11);

  x.fill(NAN);
  linalg::gemm(1, a, b, 0, x);
  EXPECT_LT(residual(a, b, x), tolerance);
  EXPECT_TRUE(all(a == before));
}

}  // namespace solver_tests
