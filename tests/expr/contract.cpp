#include <support/arrays.h>

namespace contract_tests {

using namespace aether;

TEST(Contract, OfAMatrixIsAProduct) {
  const Item<int, 3, 2> a{{1, 2}, {3, 4}, {5, 6}};
  const Item<int, 2, 2> x{{1, 10}, {100, 1000}};
  EXPECT_TRUE(all(contract<0>(a, x) == matmul(a, x)));
  EXPECT_TRUE(all(contract<1>(a, x) == matmul(x, transpose(a))));
  EXPECT_TRUE(all(contract<0>(permute<1, 0>(a), Item<int, 3>{1, 1, 1}) == Item<int, 2>{9, 12}));
}

template <std::size_t Three>
void check_the_middle_axis() {
  test::Random random(76);
  const auto a = test::randomised(Array<double, 4, Three>(4, 3, 19), random);
  const auto x = test::randomised(Array<double, 2, Three, 2>(2, 3, 2, 19), random);
  const auto matrix = a.hostView(aether::read);
  const auto host = x.hostView(aether::read);
  test::expect_elements(eval(contract<1>(a, x)), [&](index_t i, index_t j, index_t k, index_t e) {
    double sum = 0;
    for (index_t m = 0; m < 3; ++m) sum += matrix(j, m, e) * host(i, m, k, e);
    return sum;
  });
}

TEST(Contract, IsLazyForArraysOfStaticAndRunTimeExtents) {
  check_the_middle_axis<3>();
  check_the_middle_axis<dyn>();
  EXPECT_REFUSED(contract<0>(Item<double, 2, 2>(), Array<double, dyn>(3, 5)),
                 "a column for each index of the axis");
}

}  // namespace contract_tests
