#include <aether/exec/team_shape.h>
#include <support/test.h>

#include <map>

namespace team_shape_tests {

using namespace aether::detail;

constexpr TeamLimits nvidia{32, 39 << 10};
constexpr TeamLimits amd{64, 55 << 10};

TEST(TeamShape, AWarpLoadsOneRunOfMemory) {
  const std::array tiles{TileSize{4, 64}};
  const TeamShape soa = plan_team({tiles, 4}, nvidia);
  EXPECT_EQ(soa.samples, 32);
  EXPECT_FALSE(soa.workersFirst);
  EXPECT_EQ(plan_team({tiles, 4}, amd).samples, 64);

  const std::array whole{TileSize{4, 320}};
  const TeamShape left = plan_team({whole, 4, true}, nvidia);
  EXPECT_GE(left.workers, 32);
  EXPECT_TRUE(left.workersFirst);
}

TEST(TeamShape, LargerScratchMeansFewerSamplesAndThenTheNextLevel) {
  const auto plan = [](std::size_t count) {
    const std::array tiles{TileSize{8, count}};
    const TeamShape shape = plan_team({tiles, 8}, nvidia);
    return std::pair(shape.samples, shape.level);
  };
  EXPECT_EQ(plan(64), std::pair(16, 0));
  EXPECT_EQ(plan(768), std::pair(4, 0));
  EXPECT_EQ(plan(4000), std::pair(1, 0));
  EXPECT_EQ(plan(6000), std::pair(4, 1));
}

TEST(TeamShape, WhatCannotFitIsRefusedWithItsSizes) {
  const std::array tiles{TileSize{8, 1 << 20}};
  const TeamNeeds large{tiles, 8};
  EXPECT_THROWS_WITH(require_team_fits("big", large, plan_team(large, nvidia), 40000, 20 << 20),
                     std::length_error,
                     "in \"big\", a team of 4 samples and 256 threads needs 33554560 bytes of "
                     "scratch, and can have 20971520");
  const TeamNeeds reducing{{}, 8, false, 0, 2000};
  EXPECT_THROWS_WITH(require_team_fits("sum", reducing, plan_team(reducing, nvidia), 40000, 1),
                     std::length_error, "reduce a smaller value");
}

/// Replays the first step of a forEach over a tile. Threads that are served together must not ask
/// one bank for different words.
void expect_no_bank_conflict(const TeamShape& shape, TileSize tile) {
  const int together = tile.elementBytes == 8 ? 16 : 32;
  std::map<std::size_t, std::size_t> word_in_bank;
  for (int thread = 0; thread < shape.threads(); ++thread) {
    if (thread % together == 0) word_in_bank.clear();
    const std::size_t sample = shape.workersFirst ? thread / shape.workers : thread % shape.samples;
    const std::size_t worker = shape.workersFirst ? thread % shape.workers : thread / shape.samples;
    if (worker >= tile.count) continue;
    const std::size_t word = (sample * shape.pitch(tile) + worker * tile.elementBytes) / 4;
    ASSERT_EQ(word_in_bank.emplace(word % 32, word).first->second, word);
  }
}

TEST(TeamShape, EveryPlanFitsAndHasNoBankConflict) {
  test::Random random(74);
  for (int trial = 0; trial < 3000 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    std::vector<TileSize> tiles(random.integer(0, 3));
    for (TileSize& tile : tiles) {
      tile = {std::size_t{1} << random.integer(0, 3),
              static_cast<std::size_t>(random.integer(1, random.oneIn(4) ? 9000 : 200))};
    }
    const TeamLimits limits = random.oneIn(2) ? nvidia : amd;
    const TeamNeeds needs{tiles, std::size_t{1} << random.integer(0, 3), random.oneIn(2),
                          random.oneIn(2) ? 0 : static_cast<int>(random.integer(1, 400)),
                          random.oneIn(2) ? 0 : static_cast<std::size_t>(random.integer(1, 400))};
    const TeamShape shape = plan_team(needs, limits);
    EXPECT_TRUE(std::has_single_bit(static_cast<unsigned>(shape.threads())));
    EXPECT_EQ(shape.threads() % limits.warp, 0);
    EXPECT_LE(shape.threads(), largest_team);
    EXPECT_LE(shape.sharedBytes(needs), limits.sharedBytes);
    for (const TileSize tile : tiles) {
      EXPECT_GE(shape.pitch(tile), tile.elementBytes * tile.count);
      EXPECT_EQ(shape.pitch(tile) % tile.elementBytes, 0);
      expect_no_bank_conflict(shape, tile);
    }
  }
}

}  // namespace team_shape_tests
