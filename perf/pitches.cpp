// Packed Arrays at and near a power of two, beside the same work on padded ones.

#include <aether/aether.h>

#include "support/contest.h"

namespace pitch_benchmarks {

using aether::index_t;

struct Operands {
  Operands(index_t n, aether::ArrayOptions options)
      : m(n, options), x(n, options), y(n, options), z(n, options) {
    m.fill(0.5);
    x.fill(1.5);
    y.fill(2.5);
  }

  aether::Array<double, 3, 3> m;
  aether::Array<double, 3> x, y, z;
};

void axpy(Operands& o) { o.z = o.x + 0.25 * o.y; }
void normalise(Operands& o) { o.z = o.x / norm(o.x); }
void crossed(Operands& o) { o.z = cross(o.x, o.y); }
void transform(Operands& o) { o.z = matmul(o.m, o.x); }
void traces(Operands& o) { benchmark::DoNotOptimize(sum(trace(o.m) * dot(o.x, o.y))); }
void kernel(Operands& o) {
  aether::for_each_sample(
      "kernel", aether::reads(o.m), aether::reads(o.x), aether::updates(o.y), aether::writes(o.z),
      AETHER_LAMBDA(auto m, auto x, auto y, auto z) {
        z = matmul(m, x);
        y += 0.25 * x;
      });
}

void add(const std::string& name, void (*work)(Operands&)) {
  for (const index_t n : {1 << 13, 1 << 16, 1 << 22, (1 << 22) + 1, (1 << 22) - 8}) {
    perf::add(
        "pitches/" + name + "/" + std::to_string(n),
        [=](benchmark::State& state) {
          Operands packed(n, {});
          Operands padded(n, aether::padded);
          perf::run(state, {.aether = [&] { work(packed); },
                            .baselines = {{"padded", [&] { work(padded); }}},
                            .target = 0.85,
                            .batch = static_cast<int>(1 + (1 << 20) / n)});
        },
        31);
  }
}

const perf::Suite suite([] {
  add("a + s * b", axpy);
  add("x / norm(x)", normalise);
  add("cross(x, y)", crossed);
  add("matmul(M, v)", transform);
  add("a sum of 15 components", traces);
  add("a kernel of 18 components", kernel);
});

}  // namespace pitch_benchmarks
