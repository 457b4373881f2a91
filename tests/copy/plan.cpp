#include <aether/copy/device_tiling.h>
#include <support/test.h>

#include <map>

namespace plan_tests {

using namespace aether::detail;

StridedPlan plan_of(std::initializer_list<CopyAxis> axes) {
  AxisList list;
  for (const CopyAxis& axis : axes) list.push(axis);
  return make_plan(list);
}

StridedPlan transposition(index_t x, index_t y) { return plan_of({{x, 1, y}, {y, x, 1}}); }

TEST(Plan, DropsFlipsSortsAndMerges) {
  const StridedPlan plan = plan_of({{4, -5, -5}, {1, 99, 7}, {5, 1, 1}});
  EXPECT_EQ(plan.kernel, aether::CopyKernel::flat);
  EXPECT_EQ(plan.axes[0].extent, 20);
  EXPECT_EQ(plan.sourceOffset, -15);
  EXPECT_EQ(plan.destinationOffset, -15);
}

TEST(Plan, ShortAxesJoinTheRunThatTheyContinue) {
  const auto groups =
      group_axes(plan_of({{4, 1, 210}, {5, 4, 42}, {6, 20, 7}, {7, 120, 1}}).axes, 16);
  EXPECT_EQ(groups.x.size(), 20);
  EXPECT_EQ(groups.y.size(), 42);
}

TEST(DeviceTiling, AThinTileGrowsAlongItsLongSide) {
  const DeviceTiling tiling = make_device_tiling(transposition(3, 100000), 8);
  EXPECT_EQ(tiling.x.length, 3);
  EXPECT_EQ(tiling.y.length, 512);
  EXPECT_EQ(make_device_tiling(transposition(40, 100000), 4, 1, 1, 32).y.length, 96);
  EXPECT_EQ(make_device_tiling(transposition(40, 100000), 4, 1, 1, 64).y.length, 64);
}

TEST(DeviceTiling, AccessesAreWideOnlyWhereAligned) {
  EXPECT_EQ(make_device_tiling(transposition(64, 64), 4, 16, 16).alongX.vector, 4);
  EXPECT_EQ(make_device_tiling(transposition(64, 64), 4, 2, 16).alongX.vector, 1);
  EXPECT_EQ(make_device_tiling(transposition(64, 66), 4, 16, 16).alongY.vector, 1);
}

TEST(DeviceTiling, OffsetsAreNarrowOnlyWhereATileIsShortEnough) {
  EXPECT_FALSE(make_device_tiling(transposition(3, 300'000'000), 4).hasTables);
  EXPECT_TRUE(make_device_tiling(transposition(3, 1'000'000'000), 4).hasTables);
  EXPECT_TRUE(make_device_tiling(transposition(64, 40'000'000), 4).hasTables);
}

/// Replays a pass, and returns the most requests that one bank gets from threads that are served
/// together.
int worst_bank_conflict(const TilePass& pass, const TileEdge& along, const TileEdge& across,
                        int slots, int together) {
  // The slots that each thread asks for, step by step.
  std::vector<std::vector<int>> steps(pass.threads);
  for (int thread = 0; thread < pass.threads; ++thread) {
    const auto& [forward, sideways] =
        pass.innerIsAlong ? std::pair(pass.inner, pass.outer) : std::pair(pass.outer, pass.inner);
    for (int line = thread / pass.threadsAlong; line < across.length; line += sideways.step) {
      EXPECT_EQ(sideways.slot(line + sideways.step), sideways.slot(line) + sideways.slotStep);
      for (int at = thread % pass.threadsAlong * pass.vector; at < along.length;
           at += forward.step) {
        steps[thread].push_back(forward.slot(at) + sideways.slot(line));
      }
    }
  }
  int worst = 0;
  std::map<std::array<std::size_t, 3>, int> requests;
  for (std::size_t thread = 0; thread < steps.size(); ++thread) {
    for (std::size_t step = 0; step < steps[thread].size(); ++step) {
      const auto bank = static_cast<std::size_t>(steps[thread][step] % together);
      worst = std::max(worst, ++requests[{thread / together, step, bank}]);
      EXPECT_LT(steps[thread][step], slots);
    }
  }
  return worst;
}

TEST(DeviceTiling, OnlySomeEvenLengthsHaveBankConflictsAndOnlyInPairs) {
  for (const index_t size : {1, 4, 8, 16}) {
    const int together = static_cast<int>(128 / slot_bytes(size));
    for (index_t thin = 2; thin <= 65; ++thin) {
      const int allowed = thin <= 8 || thin % 2 == 1 || thin % 16 == 0 ? 1 : 2;
      for (const StridedPlan& plan : {transposition(thin, 4096), transposition(4096, thin)}) {
        const DeviceTiling tiling = make_device_tiling(plan, size, 16, 16);
        EXPECT_LE(
            std::max(
                worst_bank_conflict(tiling.alongX, tiling.x, tiling.y, tiling.slots, together),
                worst_bank_conflict(tiling.alongY, tiling.y, tiling.x, tiling.slots, together)),
            allowed)
            << thin << " of size " << size;
      }
    }
  }
}

}  // namespace plan_tests
