// A GPU's kernels against naive loops, on whichever back end this is.

#include <support/arrays.h>

namespace device_kernel_tests {

using namespace aether;
using test::randomised;

template <class Destination, class Source>
void assign_as_on_a_gpu(const Destination& destination, const Source& source) {
  detail::assign_expression<true>(destination, nullptr, Intent::write, source, {});
}

/// Random boxes of (3, 5, n), of which about half start their rows with a whole word.
template <class Owner, class Other>
void check_boxes(unsigned seed) {
  test::Random random(seed);
  for (int trial = 0; trial < 25; ++trial) {
    const index_t n = 4 * random.integer(1, trial % 5 == 0 ? 700 : 40);
    const auto x = randomised(Other(n), random, -99, 99);
    auto z = randomised(Owner(n), random, -99, 99);
    const auto before = z.clone();
    const index_t first = random.oneIn(2) ? 0 : random.integer(0, n);
    const Range samples{first, random.integer(first, n)};
    const Range columns{0, random.integer(1, 5)};
    const auto box = [&](const auto& view) { return slice(view, full_extent, columns, samples); };
    const auto target = box(z.deviceView(read_write));
    assign_as_on_a_gpu(target, target - box(x.deviceView(aether::read)));

    const auto old = before.hostView(aether::read);
    const auto other = x.hostView(aether::read);
    const auto expected = [&](index_t r, index_t c, index_t i) {
      const bool inside = c < columns.end && i >= samples.begin && i < samples.end;
      return inside ? old(r, c, i) - other(r, c, i) : old(r, c, i);
    };
    test::expect_elements(z, expected, 0);
    const auto sums = detail::reduce<"test", detail::SumReducer, true, true>(z + 0, {});
    test::for_each_index(sums.extents(), [&](index_t r, index_t c) {
      double total = 0;
      for (index_t i = 0; i < n; ++i) total += expected(r, c, i);
      EXPECT_NEAR(sums(r, c), total, 1e-9);
    });
  }
}

template <class T, class Layout>
using Matrices = BasicArray<T, extents<3, 5, dyn>, Layout>;

TEST(DeviceKernels, TakeEachElementOfABoxOnce) {
  check_boxes<Matrices<double, layout_soa>, Matrices<double, layout_soa>>(1);
  check_boxes<Matrices<int, layout_left>, Matrices<std::int8_t, layout_soa>>(2);
  check_boxes<Matrices<int, layout_blocked<8>>, Matrices<int, layout_blocked<8>>>(3);
}

TEST(DeviceKernels, ReadLargeSamplesBeforeTheyOverwriteThem) {
  test::Random random(4);
  auto x = randomised(Array<double, 9, 9>(70), random);
  const auto before = x.clone();
  const auto old = before.hostView(aether::read);
  const auto view = x.deviceView(read_write);
  assign_as_on_a_gpu(view, permute<1, 0, 2>(view) * trace(view));
  const auto expected = [&](index_t r, index_t c, index_t i) {
    double diagonal = 0;
    for (index_t k = 0; k < 9; ++k) diagonal += old(k, k, i);
    return old(c, r, i) * diagonal;
  };
  test::expect_elements(x, expected);

  const auto most = detail::reduce<"test", detail::ElementReducer<detail::Fold::max>, true, true>(
      transpose(before) * trace(before), {});
  test::for_each_index(most.extents(), [&](index_t r, index_t c) {
    double largest = -1e9;
    for (index_t i = 0; i < 70; ++i) largest = std::max(largest, expected(r, c, i));
    EXPECT_NEAR(most(r, c), largest, 1e-13);
  });
}

}  // namespace device_kernel_tests
