#include <aether/copy/device_tiling.h>
#include <support/test.h>

#include <set>

namespace plan_tests {

using namespace aether::detail;

CopyPlan plan_of(std::initializer_list<CopyAxis> axes) {
  AxisList list;
  for (const CopyAxis& axis : axes) list.push(axis);
  return make_plan(list);
}

CopyPlan transposition(index_t x, index_t y) { return plan_of({{x, 1, y}, {y, x, 1}}); }

TEST(Plan, DropsFlipsSortsAndMerges) {
  const CopyPlan plan = plan_of({{4, -5, -5}, {1, 99, 7}, {5, 1, 1}});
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
  EXPECT_EQ(tiling.y.length, 320);
}

TEST(DeviceTiling, AccessesAreWideOnlyWhereAligned) {
  EXPECT_EQ(make_device_tiling(transposition(64, 64), 4, 16, 16).x.vector, 4);
  EXPECT_EQ(make_device_tiling(transposition(64, 64), 4, 2, 16).x.vector, 1);
  EXPECT_EQ(make_device_tiling(transposition(64, 66), 4, 16, 16).y.vector, 1);
}

/// Replays both passes of a tile. The threads that are served together must meet distinct banks.
void expect_no_bank_conflict(const DeviceTiling& tiling, index_t size) {
  const int together = static_cast<int>(128 / slot_bytes(size));
  for (const bool along_x : {true, false}) {
    const auto& side = along_x ? tiling.x : tiling.y;
    const int accesses = tiling.x.length * tiling.y.length / side.vector;
    std::set<int> banks;
    for (int access = 0; access < accesses; ++access) {
      if (access % together == 0) banks.clear();
      const int along = access * side.vector % side.length;
      const int across = access * side.vector / side.length;
      const int slot = along_x ? tiling.slot(along, across) : tiling.slot(across, along);
      ASSERT_TRUE(banks.insert(slot % together).second)
          << tiling.x.length << " x " << tiling.y.length << " of size " << size;
      ASSERT_LT(slot, tiling.slots());
    }
  }
}

TEST(DeviceTiling, NoTileHasABankConflict) {
  for (const index_t size : {1, 2, 4, 8, 16}) {
    for (index_t thin = 2; thin <= 33; ++thin) {
      expect_no_bank_conflict(make_device_tiling(transposition(thin, 4096), size, 16, 16), size);
      expect_no_bank_conflict(make_device_tiling(transposition(4096, thin), size, 16, 16), size);
    }
  }
}

}  // namespace plan_tests
