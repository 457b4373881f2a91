#include <aether/aether.h>
#include <support/test.h>

#include <sstream>

namespace usage_of_copies {

TEST(UsageCopy, ChangesLayoutAndMemorySpace) {
  // [copy]
  const std::vector<double> points{1, 2, 3, 4, 5, 6};  // x, y, z, x, y, z
  aether::Array<double, 3> x(2);
  aether::copy(
      aether::make_view<const double, 3, aether::dyn>(points.data(), aether::layout_left{}, 2), x);
  const double y = x.hostView(aether::read)(1, 1);  // 5
  // [copy]
  EXPECT_EQ(y, 5);
}

TEST(UsageCopy, NamesTheKernel) {
  // [describe_copy]
  const aether::Array<double> from(100);
  aether::Array<double> to(100);
  const aether::CopyDescription description = aether::describe_copy(from, to);
  const bool flat = description.kernel == aether::CopyKernel::flat;  // true
  std::ostringstream report;
  report << description;  // "flat: both sides are one contiguous run; ..."
  // [describe_copy]
  EXPECT_TRUE(flat);
  EXPECT_THAT(report.str(), testing::StartsWith("flat: both sides are one contiguous run; "));
}

TEST(UsageCopy, RepeatsAPlan) {
  // [CopyPlan]
  aether::Array<double, 3> from(10);
  aether::Array<double, 3> to(10);
  aether::CopyPlan plan(from, to);
  plan.tune();  // optional
  for (int step = 1; step <= 3; ++step) {
    from.fill(step);
    plan.run();  // Each element of `to` is now `step`.
  }
  // [CopyPlan]
  EXPECT_EQ(aether::sum(to), 90);
}

}  // namespace usage_of_copies
