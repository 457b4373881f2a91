// ensembles FOLDER: saves random inputs, and what Aether makes of them, for test_ensembles.py.

#include <aether/aether.h>
#include <aether/linalg/linalg.h>

#include <fstream>

#include "../ensemble/dual.h"

namespace ensemble_results {

using namespace aether;
constexpr index_t count = 5003;

struct Folder {
  template <class Values>
  void save(const std::string& name, const Values& values) const {
    if constexpr (detail::is_item<Values>) {
      save(name, Array<typename Values::value_type>(std::span(values.data(), values.size())));
    } else {
      save_npy(path / (name + ".npy"), eval(values), samples_first);
    }
  }

  template <std::size_t... Extent>
  Array<double, Extent...> input(const std::string& name) {
    Array<double, Extent...> values(count);
    Random<double>(++seed).fillNormal(values);
    save(name, values);
    return values;
  }

  std::filesystem::path path;
  std::uint64_t seed = 0;
};

void solvers(Folder& folder) {
  const auto a = folder.input<4, 4>("a");
  const auto b = folder.input<4>("b");
  const auto factors = linalg::lu(a);
  auto x = b.similar();
  Array<double> det(count);
  Array<double, 3> fit(count);
  folder.save("status", factors.solveTransposed(b, x) + factors.det(det) +
                            linalg::lstsq(folder.input<4, 3>("tall"), b, fit));
  folder.save("transposed", x);
  folder.save("det", det);
  folder.save("fit", fit);

  Array<double, 4> slope(count);
  Array<double, 8> parts(count);
  for_each_sample(
      "own numbers", reads(a), reads(folder.input<4, 4>("change")), reads(b), writes(slope),
      writes(parts),
      AETHER_LAMBDA(auto matrix, auto change, auto right, auto derivative, auto solution) {
        using Real = decltype(right(0));
        Item<test::Dual<Real>, 4, 4> dual;
        Item<Kokkos::complex<Real>, 4, 4> complex;
        for (int k = 0; k < 16; ++k) {
          dual(k / 4, k % 4) = {matrix(k / 4, k % 4), change(k / 4, k % 4)};
          complex(k / 4, k % 4) = {matrix(k / 4, k % 4), change(k / 4, k % 4)};
        }
        const auto of_dual = linalg::lu(dual).solve(right);
        const auto of_complex = linalg::lu(complex).solve(right);
        for (int k = 0; k < 4; ++k) {
          derivative(k) = of_dual(k).slope;
          solution(2 * k) = of_complex(k).real();
          solution(2 * k + 1) = of_complex(k).imag();
        }
      });
  folder.save("slope", slope);
  folder.save("parts", parts);
}

void samples(Folder& folder) {
  const auto p = folder.input<4>("p");
  const auto v = folder.input<3>("v");
  folder.save("product", quaternion_product(p, quaternion_inverse(folder.input<4>("q"))));
  folder.save("turned", quaternion_rotate(p, v));
  folder.save("matrix", rotation_matrix(p));
  folder.save("unit", quaternion_of(rotation_matrix(p)));
  const auto x = component<0>(v);
  const auto y = component<1>(v);
  folder.save("functions", concat(sign(x), rint(4 * x), exp10(x), fmin(x, sqrt(y)), remainder(x, y),
                                  wrap(x, -0.5, 0.25)));

  const std::array knots{-2.0, -0.5, 0.0, 1.5};
  const Table<double> line(knots, {3, -1, 4, 0});
  const Table<double, 2> plane(
      knots, knots, Array<double, 4>{{1, 2, 3, 4}, {0, 5, 1, 2}, {7, 1, 0, 3}, {2, 2, 9, 1}},
      Outside::extrapolate);
  folder.save("tables", concat(map(line.view(), x), map(plane.view(), x, y)));

  const auto mask = eval(x > -1);
  folder.save("mean", mean_samples(v, mask));
  folder.save("covariance", covariance_samples(v + 1e6, mask));
  folder.save("quantiles", Array<double, 3>(quantile_samples(v, {0.05, 0.5, 0.999}, mask)));
  folder.save("places", concat(argmin_samples(v, mask), argmax_samples(v)));
  const auto keys = eval(cast<int>(abs(x)));
  folder.save("sums", sum_by_key(y, keys, 8));
  folder.save("segments", sum_by_segment(y, Array<index_t>(std::array<index_t, 3>{0, 70, count}),
                                         deterministic));
}

void kernels(Folder& folder) {
  const Random<double> random(9);
  Array<double, 4> draws(count);
  for_each_sample(
      "draw", sample_index, writes(draws), AETHER_LAMBDA(auto id, auto out) {
        out = concat(random.exponential(0, id), random.lognormal(id, 0, 1, 0.5),
                     cast<double>(random.integer(id, 0, -3, 4)),
                     cast<double>(random.bernoulli(id, 0, 0.3)));
      });
  folder.save("draws", draws);

  auto x = folder.input<>("start");
  Array<double> events;
  Array<double> least(1);
  iterate(
      "grow", updates(x), sample_index, appends(events, 1), adds_to(least, minimum),
      AETHER_LAMBDA(auto own, auto id, auto out, auto lowest) {
        own *= 2;
        lowest(0 * id).include(own);
        out.appendIf(own > 100, own);
        return abs(own) <= 100;
      });
  folder.save("grown", x);
  folder.save("events", events);
  folder.save("least", least);
}

void texts(const Folder& folder) {
  std::ofstream file(folder.path / "texts.txt");
  for (const index_t samples : {2, 40, 200}) {
    Array<int, 7, 2> x(samples);
    for_each_sample(
        "number", sample_index, writes(x),
        AETHER_LAMBDA(auto id, auto out) { out = cast<int>(id * id - 5); });
    file << x << ";";
  }
}

}  // namespace ensemble_results

int main(int, char** argv) {
  ensemble_results::Folder folder{argv[1]};
  ensemble_results::solvers(folder);
  ensemble_results::samples(folder);
  ensemble_results::kernels(folder);
  ensemble_results::texts(folder);
  return 0;
}
