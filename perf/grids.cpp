// Stencils on periodic Grids with their ghosts, beside loops by hand. Those are for a CPU.

#include "grid_steps.h"
#include "support/contest.h"

#if defined(_OPENMP) && !defined(AETHER_DETAIL_HAS_GPU)

namespace grid_benchmarks {

using aether::index_t;

template <std::size_t Count>
struct Problem {
  Problem(index_t nz, index_t ny, index_t nx)
      : now(perf::uneven<Count>(
            aether::Domain<3>({nz, ny, nx}, aether::periodic(true, true, true)))),
        next(now.similar()) {}

  void step() {
    perf::step(now, next);
    std::swap(now, next);
  }

  perf::Cells<Count> now, next;
};

template <std::size_t Count>
void against_loops(benchmark::State& state, index_t nz, index_t ny, index_t nx, double target) {
  Problem<Count> ours(nz, ny, nx);
  perf::HandGrid<Count> now(nz, ny, nx);
  perf::HandGrid<Count> next(nz, ny, nx);
  aether::copy(ours.now, now.view());
  const auto by_hand = [&](index_t tile) {
    return [&, tile] {
      now.stepWithOpenMp(next, tile);
      std::swap(now, next);
    };
  };
  ours.step();
  by_hand(ny)();
  aether::copy(now.view(), ours.next);
  if (!(max(abs(ours.now - ours.next)) < 1e-13)) throw std::runtime_error("the steps differ");

  perf::Contest contest{[&] { ours.step(); }, {{"OpenMP", by_hand(ny)}}, target};
  if (const index_t cells = nz * ny * nx; cells < 1 << 20) {
    contest.batch = 10;
  } else {
    contest.baselines.push_back({"OpenMP in tiles", by_hand(32)});
    contest.others.push_back({"MDRange", [&] { now.stepWithMdRange(next); }});
  }
  perf::run(state, contest);
}

template <std::size_t Count>
void add(const std::string& name, index_t edge, index_t small_edge) {
  perf::add(
      "grids/" + name,
      [=](benchmark::State& state) {
        against_loops<Count>(state, edge, edge, edge, Count == 1 ? 1.25 : 1.35);
      },
      31);
  perf::add(
      "grids/" + name + ", its ghosts",
      [=](benchmark::State& state) {
        const Problem<Count> ours(edge, edge, edge);
        const perf::HandGrid<Count> theirs(edge, edge, edge);
        perf::run(state, {[&] { perf::fill_ghosts(ours.now); },
                          {{"by hand", [&] { theirs.fillGhosts(); }}},
                          0.67});
      },
      31);
  perf::add(
      "grids/" + name + ", ten times the cells",
      [=](benchmark::State& state) {
        Problem<Count> small(edge, edge, edge);
        Problem<Count> large(5 * edge / 2, 2 * edge, 2 * edge);
        const auto ten_steps = [&] {
          for (int k = 0; k < 10; ++k) small.step();
        };
        perf::run(state, {[&] { large.step(); }, {{"ten small steps", ten_steps}}, 0.9});
      },
      7);
  for (index_t nx = 17; nx <= 130; ++nx) {
    perf::add("rows of " + name + "/" + std::to_string(nx), [=](benchmark::State& state) {
      against_loops<Count>(state, small_edge, small_edge, nx, 0.95);
    });
  }
}

/// One lambda on plain Kokkos Views, under both launches.
void same_lambda(benchmark::State& state, index_t edge) {
  const Kokkos::View<double***> in("in", edge, edge, edge), out("out", edge, edge, edge);
  Kokkos::deep_copy(in, 1);
  const auto stencil = KOKKOS_LAMBDA(index_t i, index_t j, index_t k) {
    out(i, j, k) = in(i - 1, j, k) + in(i + 1, j, k) + in(i, j - 1, k) + in(i, j + 1, k) +
                   in(i, j, k - 1) + in(i, j, k + 1) - 6 * in(i, j, k);
  };
  const auto inner = aether::range(1, edge - 1);
  const Kokkos::MDRangePolicy<Kokkos::Rank<3>> policy({1, 1, 1}, {edge - 1, edge - 1, edge - 1});
  perf::run(
      state,
      {[&] { aether::parallel_for("stencil", aether::indices(inner, inner, inner), stencil); },
       {{"MDRange", [&] { Kokkos::parallel_for("stencil", policy, stencil); }}}});
}

const perf::Suite suite([] {
  for (const index_t edge : {50, 100, 250}) {
    perf::add(
        "the same lambda/" + std::to_string(edge),
        [=](benchmark::State& state) { same_lambda(state, edge); }, 31);
  }
  add<1>("7 points", 256, 32);
  add<19>("D3Q19", 128, 12);
});

}  // namespace grid_benchmarks

#endif
