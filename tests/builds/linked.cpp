#include <support/arrays.h>

#include "kernels.h"

namespace build_tests {

TEST(Builds, FilesWithOtherInstructionsShareArraysAndKeepTheirOwnKernels) {
  for (const auto exponentiate : {plain::exponentiate, special::exponentiate}) {
    aether::Array<double> x(23);
    x = 2.5;
    exponentiate(x);
    test::expect_elements(x, [](index_t) { return 2.5 * std::exp(2.5); });
  }
}

TEST(Builds, OnlyTheFileWithBoundsChecksHasThem) {
  aether::Array<double> x(8);
  x.resize(4);
  EXPECT_THROW(special::element(x, 5), std::out_of_range);
  if (!aether::detail::check_bounds) {
    EXPECT_EQ(plain::element(x, 5), 0);
  }
}

}  // namespace build_tests
