// These values are part of the released interface. The file also runs under fast math.

#include <aether/random/random.h>
#include <support/test.h>

namespace pinned_tests {

using testing::ElementsAre;

std::vector<std::uint32_t> words_of(std::uint64_t key, std::uint64_t low, std::uint64_t high) {
  const auto block = aether::detail::philox(key, low, high);
  return {block.words, block.words + 4};
}

TEST(Philox, GivesItsPublishedAnswers) {
  constexpr std::uint64_t ones = ~std::uint64_t{0};
  EXPECT_THAT(words_of(0, 0, 0), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(words_of(ones, ones, ones),
              ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  EXPECT_THAT(words_of(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e),
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
  // The 10000th value of C++26's std::philox4x32.
  EXPECT_EQ(words_of(20111115, 2499, 0)[3], 1955073260U);
}

struct Pinned {
  std::uint64_t seed;
  index_t id;
  index_t draw;
  double uniformDouble;
  float uniformFloat;
  double normalDouble;
  float normalFloat;
};

// From a separate implementation of docs/reference/formats.md, in Python.
constexpr Pinned pinned[] = {
    {0, 0, 0, 0x1.c2d38b1acc4fcp-1, 0x1.989fap-2F, 0x1.c8032fa901dc2p-5, -0x1.11a6c8p-1F},
    {0, 0, 1, 0x1.3601b7b178af4p-1, 0x1.c2d38ap-1F, 0x1.32e9e155040adp+0, -0x1.70179cp-5F},
    {42, 7, 2, 0x1.4a070d3931e3p-2, 0x1.72067p-4F, -0x1.0f77687677283p+0, 0x1.7a6708p-1F},
    {42, 7, 3, 0x1.5da41dea34834p-1, 0x1.735ba8p-3F, -0x1.71abb7a3d48dap+0, -0x1.097bf8p-5F},
    {42, -1, 5, 0x1.725b1c6a8d34ap-1, 0x1.a20ap-3F, -0x1.4037484fd81b2p-7, 0x1.802ff4p+0F},
    {0x123456789abcdef, 5000000000, 6000000000, 0x1.567d4bbd6a3ep-5, 0x1.d1b58p-1F,
     -0x1.1b0808858239cp+0, 0x1.ee5902p-1F},
};

template <class T>
void expect_pinned(const Pinned& row, T uniform, T normal) {
  const aether::Random<T> random(row.seed);
  const aether::Lanes<T> lanes(row.id);
  EXPECT_EQ(random.uniform(row.id, row.draw), uniform);
  EXPECT_EQ(random.uniform(lanes, row.draw)[0], uniform);
  // A GPU build has its vendor's functions.
  const T tolerance = aether::detail::gpu_build ? 16 * std::numeric_limits<T>::epsilon() : 0;
  EXPECT_NEAR(random.normal(row.id, row.draw), normal, tolerance);
  EXPECT_NEAR(random.normal(lanes, row.draw)[0], normal, tolerance);
}

TEST(Random, GivesItsReleasedValues) {
  for (const Pinned& row : pinned) {
    expect_pinned(row, row.uniformDouble, row.normalDouble);
    expect_pinned(row, row.uniformFloat, row.normalFloat);
  }
}

}  // namespace pinned_tests
