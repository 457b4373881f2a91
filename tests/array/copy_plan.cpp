#include <support/arrays.h>

namespace copy_plan_tests {

using Rows = aether::BasicArray<float, aether::extents<dyn, dyn>, aether::layout_left>;

TEST(CopyPlan, FollowsTheNewerSideOfItsArrays) {
  const test::MirrorMode two_buffers("check");
  aether::Array<int, dyn> from(3, 50);
  Rows to(3, 50);
  const aether::CopyPlan plan(from, to);
  const aether::Stream stream;
  for (int round = 1; round <= 4; ++round) {
    if (round % 2 == 0) {
      from = round;
    } else {
      aether::assign(from.hostView(aether::write), round);
    }
    plan.run(round > 2 ? aether::StreamRef(stream) : aether::StreamRef());
    test::expect_elements(to, [&](auto...) { return round; });
  }
  from.resize(51);
  EXPECT_REFUSED(plan.run(), "was resized or reallocated after this plan was made");
}

TEST(CopyPlan, ChecksOnceAndWritesNothingUntilItRuns) {
  auto x = test::array_of({1, 2, 3});
  aether::Array<int> y(3);
  EXPECT_REFUSED(aether::CopyPlan(x, aether::Array<int>(4)), "aether::CopyPlan: sizes differ");
  EXPECT_REFUSED(aether::CopyPlan(x.deviceView(), x.deviceView()), "overlap");
  const aether::CopyPlan kept(test::array_of({7, 8, 9}), y);
  EXPECT_EQ(sum(y), 0);
  kept.run();
  EXPECT_THAT(test::values_of(y), testing::ElementsAre(7, 8, 9));
}

TEST(CopyPlan, CopiesTheSameValuesOnceTuned) {
  test::Random random(1);
  const auto from = test::randomised(aether::Array<float, dyn>(301, 403), random);
  Rows to(301, 403);
  aether::CopyPlan plan(from.hostView(aether::read), to.hostView(aether::write));
  plan.tune();
  test::expect_elements(to, from.hostView(aether::read), 0);
  aether::assign(to.hostView(aether::write), 0.0F);
  plan.run();
  test::expect_elements(to, from.hostView(aether::read), 0);
}

}  // namespace copy_plan_tests
