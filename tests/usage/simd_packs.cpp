#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_packs {

TEST(UsageSimd, Pack) {
  // [Pack]
  aether::Pack<double> p = 1.5;  // in every lane
  p.set(0, 4.0);
  const aether::Pack<double> q = -p * 2;
  const double first = q[0];  // -8; any other lane holds -3
  // [Pack]
  EXPECT_EQ(first, -8);
  for (int lane = 1; lane < q.width; ++lane) EXPECT_EQ(q[lane], -3);
}

TEST(UsageSimd, PackGenerate) {
  // [Pack::generate]
  const auto p = aether::Pack<int>::generate([](int lane) { return 10 + lane; });  // 10, 11, ...
  // [Pack::generate]
  for (int lane = 0; lane < p.width; ++lane) EXPECT_EQ(p[lane], 10 + lane);
}

TEST(UsageSimd, PackLoad) {
  // [Pack::load]
  std::vector<double> values(aether::Pack<double>::width, 1.5);
  const auto p = aether::Pack<double>::load(values.data());
  (p + p).store(values.data());  // all 3
  // [Pack::load]
  EXPECT_THAT(values, testing::Each(3));
}

TEST(UsageSimd, PackNative) {
  // [Pack::native]
  const aether::Pack<double> p = 3.0;
  const aether::Pack<double>::native_type raw = p.native();
  const auto square = aether::Pack<double>::fromNative(raw * raw);  // all 9
  // [Pack::native]
  EXPECT_TRUE(aether::all(square == 9));
}

TEST(UsageSimd, PackArithmetic) {
  // [Pack::arithmetic]
  const aether::Pack<double> a = 3.0;
  aether::Pack<double> b = (a * a - 1) / 2;  // all 4
  b += a;                                    // all 7
  // [Pack::arithmetic]
  EXPECT_TRUE(aether::all(b == 7));
}

TEST(UsageSimd, PackIntegers) {
  // [Pack::integers]
  const aether::Pack<int> a = 14;
  const aether::Pack<int> b = 4;
  aether::Pack<int> c = (a % b) | (a & b);  // all 6
  c ^= 1;                                   // all 7
  // [Pack::integers]
  EXPECT_TRUE(aether::all(c == 7));
}

TEST(UsageSimd, Mixed) {
  // [simd::mixed]
  using Ints = aether::Pack<int, aether::Pack<double>::width>;
  const aether::Pack<double> x = 2.5;
  const Ints n(x);                               // all 2
  const aether::Pack<double> y = n * x + x / n;  // all 6.25
  // [simd::mixed]
  EXPECT_TRUE(aether::all(n == 2));
  EXPECT_TRUE(aether::all(y == 6.25));
}

TEST(UsageSimd, Division) {
  // [simd::division]
  const aether::Pack<int> cell = 23;
  const aether::Pack<int> row = cell / 10;     // all 2
  const aether::Pack<int> column = cell % 10;  // all 3
  // [simd::division]
  EXPECT_TRUE(aether::all(row == 2 && column == 3));
}

TEST(UsageSimd, Comparison) {
  // [simd::comparison]
  const aether::Pack<int> a = -1;
  const aether::Pack<unsigned> b = 1;
  const bool below = aether::all(a < b);   // true, unlike -1 < 1U
  const bool above = aether::all(b > -5);  // true
  // [simd::comparison]
  EXPECT_TRUE(below);
  EXPECT_TRUE(above);
}

TEST(UsageSimd, Shift) {
  // [simd::shift]
  aether::Pack<int> a = 3;
  a <<= 4;                                 // all 48
  const aether::Pack<int> b = a >> 1;      // all 24
  const aether::Pack<int> none = a << 99;  // all 0
  // [simd::shift]
  EXPECT_TRUE(aether::all(a == 48 && b == 24 && none == 0));
}

TEST(UsageSimd, Mask) {
  // [Mask]
  const aether::Pack<double> x = 0.5;
  aether::Mask<double> inside = x > 0 && x < 1;  // true in every lane
  inside.set(0, false);
  const bool outside = (!inside)[0];  // true
  // [Mask]
  EXPECT_TRUE(outside);
  for (int lane = 1; lane < x.width; ++lane) EXPECT_TRUE(inside[lane]);
}

TEST(UsageSimd, MaskNative) {
  // [Mask::native]
  const aether::Pack<double> a = 1.0;
  const aether::Pack<double> b = 2.0;
  const auto less = aether::Mask<double>::fromNative(a.native() < b.native());  // all true
  const auto smaller = aether::Pack<double>::fromNative(less.native() ? a.native() : b.native());
  // [Mask::native]
  EXPECT_TRUE(aether::all(less && smaller == 1));
}

TEST(UsageSimd, Select) {
  // [simd::select]
  const aether::Pack<double> x = -2.0;
  const aether::Pack<double> y = aether::select(x < 0, x * x, 1.0);  // all 4
  const double z = aether::select(x[0] > 0, x[0], 1.0);              // 1
  // [simd::select]
  EXPECT_TRUE(aether::all(y == 4));
  EXPECT_EQ(z, 1);
}

TEST(UsageSimd, AnyAndAll) {
  // [simd::any]
  aether::Pack<double> x = 1.0;
  x.set(0, -1.0);
  const bool some = aether::any(x < 0);      // true
  const bool every = aether::all(x > 0);     // false
  const bool plain = aether::any(x[0] < 0);  // true
  // [simd::any]
  EXPECT_TRUE(some);
  EXPECT_FALSE(every);
  EXPECT_TRUE(plain);
}

KERNEL_TEST(UsageSimd, Lanes) {
  // [Lanes]
  aether::Array<double> x(10);
  const auto out = x.deviceView(aether::write);
  aether::parallel_for(
      "halves", aether::lanes<double>(10), KOKKOS_LAMBDA(aether::Lanes<double> e) {
        out(e) = 0.5 * aether::cast<double>(e.indices());  // 0, 0.5, ..., 4.5
      });
  // [Lanes]
  const auto host = x.hostView(aether::read);
  for (int k = 0; k < 10; ++k) EXPECT_EQ(host(k), 0.5 * k);
}

TEST(UsageSimd, LanesFirst) {
  // [Lanes::first]
  const aether::Lanes<double> e(8, 1);                // sample 8 alone
  const aether::index_t end = e.first() + e.count();  // 9
  const aether::index_t last = e[e.width - 1];        // 8
  // [Lanes::first]
  EXPECT_EQ(end, 9);
  EXPECT_EQ(last, 8);
}

KERNEL_TEST(UsageSimd, LanesNeighbours) {
  // [Lanes::neighbours]
  aether::Array<double> x(10);
  aether::Array<double> slope(10);
  x.hostView(aether::read_write)(4) = 1;
  const auto in = x.deviceView(aether::read);
  const auto out = slope.deviceView(aether::read_write);
  aether::parallel_for(
      "slope", aether::lanes<double>(aether::range(1, 9)), KOKKOS_LAMBDA(aether::Lanes<double> e) {
        out(e) = in(e + 1) - in(e - 1);  // 1 at sample 3, and -1 at sample 5
      });
  // [Lanes::neighbours]
  const auto host = slope.hostView(aether::read);
  for (int k = 0; k < 10; ++k) EXPECT_EQ(host(k), int{k == 3} - int{k == 5});
}

KERNEL_TEST(UsageSimd, LanesSum) {
  // [Lanes::sum]
  int total = 0, least = 0, most = 0;
  aether::parallel_reduce(
      "numbers", aether::lanes<int>(aether::range(1, 11)),
      KOKKOS_LAMBDA(aether::Lanes<int> e, int& sum, int& low, int& high) {
        const aether::Pack<int> number(e.indices());
        sum += e.sum(number);
        low = aether::min(low, e.min(number));
        high = aether::max(high, e.max(number));
      },
      total, Kokkos::Min<int>(least), Kokkos::Max<int>(most));  // 55, 1 and 10
  // [Lanes::sum]
  EXPECT_EQ(total, 55);
  EXPECT_EQ(least, 1);
  EXPECT_EQ(most, 10);
}

}  // namespace usage_of_packs
