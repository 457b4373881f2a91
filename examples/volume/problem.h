#pragma once

// One problem in every layout that the kernels take, with the answer of a naive loop.

#include <functional>
#include <random>

#include "baseline.h"

namespace volume {

template <std::size_t N>
class Problem {
 public:
  explicit Problem(index_t elements)
      : u_("u", elements),
        du_("du", elements),
        expected_("expected", elements),
        blockedU_("u", elements),
        blockedDu_("du", elements),
        kokkos_{KokkosMatrix("D", N, N), kokkosField("u", elements), kokkosField("du", elements)} {
    std::minstd_rand engine(2);
    const auto random = [&] { return std::uniform_real_distribution<float>(-1, 1)(engine); };
    std::generate_n(d_.data(), d_.size(), random);
    const auto u = u_.hostView();
    forEachNode([&](auto... index) { u(index...) = random(); });
    u_.upload();

    aether::copy(u_, blockedU_);
    aether::copy(u_, kokkos_.u);
    aether::copy(aether::make_view<float, N, N>(d_.data(), aether::layout_left{}), kokkos_.d);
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

  void teams() { with_teams(d_, aether::read_only(u_.deviceView()), du_.deviceView()); }
  void blockedPlain() {
    with_plain_loops(d_, aether::read_only(blockedU_.deviceView()), blockedDu_.deviceView());
  }
  void blockedTeams() {
    with_prefetch(d_, aether::read_only(blockedU_.deviceView()),
                  aether::write_only(blockedDu_.deviceView()));
  }
  void scalar() { with_scalars(d_, aether::read_only(u_.deviceView()), du_.deviceView()); }
  void leftTeams() {
    with_teams(d_, aether::read_only(left<variables, N, N, N>(kokkos_.u)),
               left<variables, N, N, N>(kokkos_.du));
  }
  void leftStatic() {
    with_static_extents(d_, aether::read_only(left<variables, N, N, N>(kokkos_.u)),
                        left<variables, N, N, N>(kokkos_.du));
  }
  void leftDynamic() {
    with_dynamic_extents(
        aether::make_device_view<float, dyn, dyn>(kokkos_.d.data(), aether::layout_left{}, N, N),
        left<dyn, dyn, dyn, dyn>(kokkos_.u), left<dyn, dyn, dyn, dyn>(kokkos_.du));
  }
  void kokkosFlat() { with_flat_range(kokkos_); }
  void kokkosMdRange() { with_md_range(kokkos_); }

  /// Runs one of the kernels above on a cleared output and returns its largest error.
  double errorOf(void (Problem::*kernel)()) {
    return errorOf([&] {
      aether::copy(du_, kokkos_.du);
      aether::copy(du_, blockedDu_);
      (this->*kernel)();
      // It has written one of the three.
      du_ += blockedDu_ + left<variables, N, N, N>(kokkos_.du);
    });
  }

  /// The same for anything that computes `du()`.
  double errorOf(const std::function<void()>& compute) {
    du_.fill(0);
    compute();
    du_.download();
    const auto du = du_.hostView();
    const auto expected = expected_.hostView();
    float error = 0;
    forEachNode([&](auto... index) {
      error = aether::max(error, std::abs(du(index...) - expected(index...)));
    });
    return error;
  }

  const aether::Item<float, N, N>& d() const { return d_; }
  Field<N>& u() { return u_; }
  Field<N>& du() { return du_; }

 private:
  /// From an Array, so that every kernel has the same kind of pages.
  static KokkosField kokkosField(const char* label, index_t elements) {
    using Left =
        aether::BasicArray<float, aether::extents<dyn, dyn, dyn, dyn, dyn>, aether::layout_left>;
    return Left(label, variables, N, N, N, elements).kokkosView();
  }

  template <std::size_t... Component>
  static auto left(const KokkosField& field) {
    return aether::make_device_view<float, Component..., dyn>(field.data(), aether::layout_left{},
                                                              variables, N, N, N, field.extent(4));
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

  aether::Item<float, N, N> d_;
  Field<N> u_;
  Field<N> du_;
  Field<N> expected_;
  BlockedField<N> blockedU_;
  BlockedField<N> blockedDu_;
  KokkosNode kokkos_;
};

}  // namespace volume
