#pragma once

// One problem in every layout that the kernels take, with the answer of a naive loop.

#include <functional>
#include <random>

#include "kokkos_run_time.h"
#include "kokkos_static.h"
#include "kokkos_tuned.h"

namespace volume {

/// One way to compute the term.
struct Version {
  std::string name;
  std::function<void()> run;
  /// Runs it on a cleared output, and returns its largest error.
  std::function<double()> error;
};

template <std::size_t N>
class Problem {
 public:
  using Matrix = aether::Item<float, N, N>;
  template <class Layout>
  using Field = aether::BasicArray<float, aether::extents<variables, N, N, N, aether::dyn>, Layout>;

  explicit Problem(index_t elements) : u_("u", elements), expected_("expected", elements) {
    std::minstd_rand engine(2);
    const auto random = [&] { return std::uniform_real_distribution<float>(-1, 1)(engine); };
    std::generate_n(d_.data(), d_.size(), random);
    const auto u = u_.hostView();
    forEachNode([&](auto... index) { u(index...) = random(); });
    const auto expected = expected_.hostView();
    forEachNode([&](int v, int i, int j, int k, index_t e) {
      double sum = 0;
      for (int m = 0; m < int{N}; ++m) {
        sum +=
            d_(i, m) * u(v, m, j, k, e) + d_(j, m) * u(v, i, m, k, e) + d_(k, m) * u(v, i, j, m, e);
      }
      expected(v, i, j, k, e) = static_cast<float>(sum);
    });
  }

  /// `kernel(d, u, du)` on Arrays of its own, so that every version has the same kind of pages.
  template <class Layout, class Kernel>
  Version version(const std::string& name, Kernel kernel, aether::ArrayOptions options = {}) const {
    const auto u = std::make_shared<Field<Layout>>("u", u_.samples(), options);
    const auto du = std::make_shared<Field<Layout>>("du", u_.samples(), options);
    aether::copy(u_, *u);
    const auto run = [=, d = d_] { kernel(d, *u, *du); };
    return {name, run, [=, this] {
              du->fill(0);
              run();
              auto result = u_.similar();
              aether::copy(*du, result);
              return largestError(result);
            }};
  }

  Version runTimeFlat() const {
    return version<aether::layout_left>("Kokkos, run-time extents, flat range",
                                        with_flat_range<N, Field<aether::layout_left>>);
  }
  Version runTimeMdRange() const {
    return version<aether::layout_left>("Kokkos, run-time extents, MDRangePolicy",
                                        with_md_range<N, Field<aether::layout_left>>);
  }
  Version staticExtents() const {
    return version<aether::layout_left>("Kokkos, static extents",
                                        with_static_extents<1, N, Field<aether::layout_left>>);
  }
  Version tuned() const {
    return version<TunedLayout>("Kokkos, tuned by hand", with_tuning<N, Field<TunedLayout>>);
  }
  template <class Layout>
  Version plainLoops(const std::string& name, aether::ArrayOptions options = {}) const {
    return version<Layout>(name, with_plain_loops<N, Field<Layout>>, options);
  }
  template <class Layout>
  Version teams(const std::string& name, aether::ArrayOptions options = {}) const {
    return version<Layout>(name, with_teams<N, Field<Layout>>, options);
  }

 private:
  double largestError(const Field<aether::layout_soa>& result) const {
    const auto du = result.hostView();
    const auto expected = expected_.hostView();
    float error = 0;
    forEachNode([&](auto... index) {
      error = aether::max(error, std::abs(du(index...) - expected(index...)));
    });
    return error;
  }

  template <class Function>
  void forEachNode(const Function& function) const {
    constexpr int n = N;
    const index_t elements = u_.extent(4);
    for (int c = 0; c < variables * n * n * n; ++c) {
      const int node = c / variables;
      for (index_t e = 0; e < elements; ++e) {
        function(c % variables, node % n, node / n % n, node / (n * n), e);
      }
    }
  }

  Matrix d_;
  Field<aether::layout_soa> u_;
  Field<aether::layout_soa> expected_;
};

using Blocks = aether::BlockedArray<float>::layout_type;

}  // namespace volume
