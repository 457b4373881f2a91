#include <aether/aether.h>
#include <support/files.h>
#include <support/test.h>

namespace usage_of_files {

TEST(UsageIo, AFileHasTheArraysShape) {
  const test::Folder temporary;
  const std::filesystem::path& folder = temporary.path;
  // [save_npy]
  const aether::Array<double, 3> x(4);
  aether::save_npy(folder / "x.npy", x);                            // of shape (3, 4)
  aether::save_npy(folder / "rows.npy", x, aether::samples_first);  // of shape (4, 3)
  // [save_npy]
  EXPECT_THAT(test::contents_of(folder / "x.npy"), testing::HasSubstr("(3, 4)"));
  EXPECT_THAT(test::contents_of(folder / "rows.npy"), testing::HasSubstr("(4, 3)"));
}

TEST(UsageIo, LoadingResizesAndConverts) {
  const test::Folder temporary;
  const std::filesystem::path& folder = temporary.path;
  // [load_npy]
  aether::Array<int> counts(4);
  counts.fill(2);
  aether::save_npy(folder / "counts.npy", counts);
  aether::Array<double> x;
  aether::load_npy(folder / "counts.npy", x);  // four samples of 2.0
  // [load_npy]
  EXPECT_EQ(x.samples(), 4U);
  EXPECT_EQ(aether::sum(x), 8);
}

TEST(UsageIo, FilesWaitForTheirStream) {
  const test::Folder temporary;
  const std::filesystem::path& folder = temporary.path;
  // [save_npy_stream]
  const aether::Stream stream;
  aether::Array<double> x(4), y;
  x.fill(0.5, stream);
  aether::save_npy(folder / "x.npy", x, stream);  // after the fill
  aether::load_npy(folder / "x.npy", y, stream);  // four samples of 0.5
  // [save_npy_stream]
  EXPECT_EQ(aether::sum(y), 2);
}

TEST(UsageIo, ATensorTakesAnyFile) {
  const test::Folder temporary;
  const std::filesystem::path& folder = temporary.path;
  // [load_npy_tensor]
  aether::save_npy(folder / "x.npy", aether::Array<double, 3>(4));
  const aether::Tensor any = aether::load_npy(folder / "x.npy");  // 3 x 4 doubles
  // [load_npy_tensor]
  EXPECT_EQ((any.hostView<double, 3, 4>()(2, 3)), 0);
}

TEST(UsageIo, OptionsCombine) {
  const test::Folder temporary;
  const std::filesystem::path& folder = temporary.path;
  // [NpyOptions]
  const aether::Array<double, 3> x(4);
  aether::save_npy(folder / "rows.npy", x, aether::samples_first | aether::durable);  // (4, 3)
  // [NpyOptions]
  EXPECT_THAT(test::contents_of(folder / "rows.npy"), testing::HasSubstr("(4, 3)"));
}

}  // namespace usage_of_files
