#include <support/arrays.h>

namespace integer_tests {

using namespace aether;

KERNEL_TEST(Integers, NarrowOnesArePromotedUnderLanesToo) {
  using Byte = std::uint8_t;
  Array<Byte, 2> p(70);
  p = 200;
  Array<Byte, 2> means(70);
  Array<int> dots(70);
  const auto mean = (p + p) / 2;
  const auto squares = dot(p, p);
  const auto in = p.deviceView(aether::read);
  const auto mean_out = means.deviceView();
  const auto dot_out = dots.deviceView();
  index_t total = 0;
  parallel_reduce(
      "narrow", lanes<Byte>(70),
      KOKKOS_LAMBDA(Lanes<Byte> e, index_t & sum) {
        mean_out[e] = mean[e];
        mean_out(1, e) /= 300;
        dot_out(e) = squares[e];
        sum += e.sum(in(0, e));
      },
      total);
  test::expect_elements(means, [](index_t c, index_t) { return c == 0 ? 200 : 0; });
  EXPECT_TRUE(all(dots == 80000));
  EXPECT_EQ(total, 200 * 70);
}

TEST(Integers, MinMaxAndClampGoByValue) {
  Array<int> a(4);
  Array<unsigned> b(4);
  a = -1;
  b = 1U;
  EXPECT_EQ(max(max(a, b)), 1U);
  EXPECT_EQ(max(min(a, b)), -1);
  EXPECT_EQ(max(clamp(b, -5, 5)), 1U);
  const Array<unsigned> still_unsigned = eval(min(5U, b));
  EXPECT_EQ(max(still_unsigned), 1U);
  EXPECT_EQ(max(min(5, b)), 1);
  EXPECT_EQ(max(min(b, -1)), aether::min(1U, -1));
  EXPECT_EQ(max(clamp(b, -5, -2)), -2);
}

TEST(Integers, HaveBitOperationsAndCompoundForms) {
  Array<int, 2> x(9);
  x = 0b1100;
  EXPECT_TRUE(all(((x & 0b1010) | 1) == 0b1001 && (x ^ 0b110) == 0b1010 && ~x == -13));
  EXPECT_TRUE(all(x << 32 == 0 && -x >> 40 == -1 && x >> -1 == 0 && 1 << x == 4096));
  x <<= 2;
  x |= 3;
  x %= 50;
  EXPECT_TRUE(all(x == 1));
  static_assert(std::is_same_v<decltype((x > 0) ^ (x > 1))::value_type, bool>);
  Item<int, 2> item{5, 6};
  item &= 3;
  EXPECT_TRUE(all(item == Item<int, 2>{1, 2}));
}

KERNEL_TEST(Truths, AnyByteButZeroIsTrue) {
  constexpr index_t n = 70;
  Array<std::uint8_t, 2> bytes(n);
  const auto host = bytes.hostView(aether::write);
  test::for_each_index(host.extents(),
                       [&](index_t c, index_t i) { host(c, i) = i % 2 * (i * 3 + c); });
  const auto raw = bytes.deviceView(aether::read);
  const View<const bool, extents<2, dyn>, layout_soa, DeviceSpace> truths(
      reinterpret_cast<const bool*>(raw.data()), raw.mapping());
  const auto odd = [](index_t, index_t i) { return i % 2; };
  EXPECT_EQ(sum(truths), n);
  EXPECT_EQ(sum(!truths), n);
  EXPECT_EQ(sum_samples(truths)(1), n / 2);
  Array<int, 2> ints(n);
  aether::copy(truths, ints);
  test::expect_elements(ints, odd);
  const auto out = ints.deviceView();
  parallel_for(
      "lanes", lanes<int>(n),
      KOKKOS_LAMBDA(Lanes<int> e) { out(0, e) = select(!truths(0, e), 0, sum(truths[e]) / 2); });
  parallel_for("samples", n, KOKKOS_LAMBDA(index_t i) { out(1, i) = sum(truths[i]) / 2; });
  test::expect_elements(ints, odd);
}

TEST(Truths, OfATensorBecomeOneOnTheirWayIn) {
  std::uint8_t bytes[] = {0, 255, 2, 1};
  std::int64_t count = 4;
  DLManagedTensorVersioned managed{};
  managed.version = {1, 0};
  managed.dl_tensor = {bytes, {kDLCPU, 0}, 1, dtype_of<bool>(), &count, nullptr, 0};
  Array<bool> truths(4);
  Array<float> floats(4);
  const Tensor tensor = from_dlpack(&managed);
  aether::copy(tensor, truths);
  aether::copy(tensor, floats);
  EXPECT_EQ(std::memcmp(truths.hostView(aether::read).data(), "\0\1\1\1", 4), 0);
  EXPECT_EQ(sum(floats), 3);
}

}  // namespace integer_tests
