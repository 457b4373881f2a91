// Transpositions that time several tilings on pieces of themselves.

#include <aether/array/copy.h>
#include <support/test.h>

namespace race_tests {

using aether::dyn;

int launches = 0;

/// Reverses the axes of a dense source, and returns how many kernels that took.
int reverse_axes(const std::array<index_t, 3>& shape) {
  const auto [x, y, z] = shape;
  auto source = test::counting<int>(x * y * z);
  std::vector<int> result(source.size() + 2, -1);
  auto destination = aether::make_view<int, dyn, dyn, dyn>(result.data() + 1, shape,
                                                           std::array<index_t, 3>{y * z, z, 1});
  auto job =
      aether::detail::make_job<true>(aether::make_view<int, dyn, dyn, dyn>(
                                         source.data(), shape, std::array<index_t, 3>{1, x, x * y}),
                                     destination, true);
  job.tuning = {.streaming = true, .bytesPerTrial = 1024};

  launches = 0;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char*, std::uint32_t, std::uint64_t*) { ++launches; });
  run_copy(job, aether::detail::check_copy("copy", job), {});
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);

  std::vector<int> expected(result.size(), -1);
  for (index_t k = 0; k < x * y * z; ++k)
    expected[1 + k % x * y * z + k / x % y * z + k / x / y] = source[k];
  EXPECT_TRUE(result == expected) << testing::PrintToString(shape);
  return launches;
}

TEST(Race, CopiesEveryElementAndThenRemembers) {
  for (const std::array<index_t, 3> shape :
       {std::array<index_t, 3>{800, 24, 131}, {129, 26, 801}}) {
    aether::detail::forget_races();
    std::array<int, 4> counts{};
    for (int& count : counts) count = reverse_axes(shape);
    EXPECT_GT(counts.front(), 5);
    EXPECT_EQ(counts.back(), 1);
  }
}

TEST(Race, IsSkippedWhereItsPiecesWouldBeTooSmall) { EXPECT_EQ(reverse_axes({40, 3, 200}), 1); }

}  // namespace race_tests
