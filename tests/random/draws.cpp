#include <support/arrays.h>

#include <numbers>

namespace draw_tests {

using aether::Array;

/// The mapping of docs/reference/formats.md, with the C library's functions in long double.
template <class T>
long double plain_normal(std::uint64_t seed, std::uint64_t id, std::uint64_t draw) {
  const auto block = aether::detail::philox(seed, id, draw / (16 / sizeof(T)) | 1ULL << 63);
  const auto word = [&](std::uint64_t k) { return block.words[k] & 0xffffffff; };
  long double u = 1 - 0x1p-52L * ((word(1) << 32 | word(0)) >> 12);
  long double turns = 0x1p-52L * ((word(3) << 32 | word(2)) >> 12);
  if (sizeof(T) == 4) {
    u = 0x1p-31L * static_cast<float>(word(draw & 2) >> 1 | 1);
    turns = 0x1p-24L * (word((draw & 2) + 1) >> 8);
  }
  const long double angle = 2 * std::numbers::pi_v<long double> * turns;
  return std::sqrt(-2 * std::log(u)) * (draw % 2 == 0 ? std::cos(angle) : std::sin(angle));
}

/// Each way to draw for the ids from -500 on must give what the host gets for plain numbers.
template <class T>
void compare_paths() {
  constexpr index_t n = 2003;
  const aether::Random<T> random(99);
  Array<T, 5> filled(n);
  Array<T, 5> by_lanes(n);
  Array<T, 5> by_packs(n);
  Array<T, 5> by_numbers(n);
  const auto lanes = by_lanes.deviceView(aether::write);
  const auto packs = by_packs.deviceView(aether::write);
  const auto numbers = by_numbers.deviceView(aether::write);
  aether::parallel_for(
      "normal", aether::lanes<T>(lanes.extents()), KOKKOS_LAMBDA(int c, aether::Lanes<T> e) {
        lanes(c, e) = random.normal(e - 500, c + 3);
        packs(c, e) =
            random.normal(aether::Pack<int, aether::Lanes<T>::width>(e.indices()) - 500, c + 3);
        for (int k = 0; k < e.count(); ++k) numbers(c, e[k]) = random.normal(e[k] - 500, c + 3);
      });
  random.fillNormal(filled, {.id = -500, .draw = filled.rank() + 1}, aether::Stream());
  EXPECT_TRUE(all(filled == by_numbers && by_lanes == by_numbers && by_packs == by_numbers));
  test::expect_elements(
      filled, [](int c, index_t i) { return plain_normal<T>(99, i - 500, c + 3); },
      4 * std::numeric_limits<T>::epsilon());

  aether::BasicArray<T, aether::extents<dyn, 3, dyn>, aether::layout_left> grid(2, n);
  random.fillUniform(grid);
  test::expect_elements(
      grid, [&](int r, int c, index_t i) { return random.uniform(i, r + 2 * c); }, 0);
  Array<T> none;
  random.fillUniform(none);
}

TEST(Random, DoublesDependOnlyOnSeedIdAndDraw) { compare_paths<double>(); }
TEST(Random, FloatsDependOnlyOnSeedIdAndDraw) { compare_paths<float>(); }

#ifndef AETHER_DETAIL_HAS_GPU
template <class T, int... Width>
void compare_widths() {
  const aether::Random<T> random(5);
  const auto compare = [&](auto lanes) {
    const auto uniform = random.uniform(lanes, 7);
    const auto normal = random.normal(lanes, 7);
    for (int k = 0; k < lanes.width; ++k) {
      EXPECT_EQ(uniform[k], random.uniform(lanes[k], 7));
      EXPECT_EQ(normal[k], random.normal(lanes[k], 7));
    }
  };
  (compare(aether::Lanes<T, Width>((index_t{1} << 32) - 3)), ...);
}

TEST(Random, IsTheSameAtEveryPackWidth) {
  compare_widths<double, 1, 2, 4, 8, 16>();
  compare_widths<float, 1, 2, 4, 8, 16>();
}
#endif

template <class T>
void check_moments() {
  constexpr double n = 400'000;
  const aether::Random<T> random(1);
  Array<T, 2> uniform(400'000);
  Array<T, 2> normal(400'000);
  random.fillUniform(uniform);
  random.fillNormal(normal);
  EXPECT_GE(min(uniform), 0);
  EXPECT_LT(max(uniform), 1);
  const auto u = uniform.hostView(aether::read);
  const auto z = normal.hostView(aether::read);
  // Each of these has the mean 0, and a variance of at most 1.
  std::array<double, 7> sums{};
  for (index_t i = 0; i < uniform.extent(1); ++i) {
    const double a = 2 * u(0, i) - 1;
    const double b = z(0, i);
    const std::array terms{
        a,           a * a - 1.0 / 3, b, (b * b - 1) / 2, (b * b * b * b - 3) / 10,
        b * z(1, i), a * (b * b - 1)};
    std::ranges::transform(sums, terms, sums.begin(), std::plus());
  }
  for (const double sum : sums) EXPECT_LT(std::abs(sum), 4 * std::sqrt(n));
}

TEST(Random, HasTheRightMomentsAndNoCorrelation) {
  check_moments<double>();
  check_moments<float>();
}

}  // namespace draw_tests
