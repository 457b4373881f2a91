#include <aether/aether.h>
#include <support/events.h>
#include <support/files.h>

namespace region_tests {

using aether::Array;

#define EXPECT_REGION(call, name) EXPECT_EQ(test::regions_of([&] { call; }), "aether::" name "()")

TEST(Regions, EachPublicCallOpensOneWithItsName) {
  const test::MirrorMode two_buffers("separate");
  Array<double> x(9);
  Array<double> y(9);
  Array<int> keys(9);
  Array<index_t> order = aether::argsort(keys);
  EXPECT_REGION(const Array<double> made(9), "Array");
  EXPECT_REGION(x.fill(1), "Array::fill");
  EXPECT_REGION(x.clone(), "Array::clone");
  EXPECT_REGION(x.upload(), "Array::upload");
  EXPECT_REGION(x.reserve(20), "Array::reserve");
  EXPECT_REGION(y.hostView(), "Array");  // Allocates that side.
  EXPECT_REGION(aether::assign(y, x), "assign");
  EXPECT_REGION(y.hostView(aether::read), "Array::hostView");
  EXPECT_REGION(aether::eval(x), "eval");
  EXPECT_REGION(aether::sum(x), "sum");
  EXPECT_REGION(aether::copy(x, y), "copy");
  EXPECT_REGION(aether::gather(x, keys), "gather");
  EXPECT_REGION(aether::scatter(x, order, y), "scatter");
  EXPECT_REGION(aether::scatter_add(x, keys, y), "scatter_add");
  EXPECT_REGION(aether::argsort(keys), "argsort");
  EXPECT_REGION(aether::bin_by_key(keys, 1), "bin_by_key");
  EXPECT_REGION(aether::histogram(keys, 1), "histogram");
  EXPECT_REGION(aether::nonzero(keys), "nonzero");
  EXPECT_REGION(aether::exclusive_scan(keys, keys), "exclusive_scan");
  EXPECT_REGION(aether::zip(x, y).reorder(order), "zip::reorder");
  EXPECT_REGION(aether::zip(x, y).resize(30), "zip::resize");
  y.shrink_to_fit();
  y.hostView(aether::read);
  EXPECT_REGION(y.push_back(1), "Array::push_back");
  const test::Folder folder;
  EXPECT_REGION(aether::save_npy(folder.path / "x.npy", x), "save_npy");
  EXPECT_REGION(aether::load_npy(folder.path / "x.npy", y), "load_npy");
}

TEST(Regions, ACallThatThrowsClosesItsOwn) {
  const Array<int> keys(9);
  EXPECT_REGION(EXPECT_REFUSED(aether::bin_by_key(keys, 0), "bin_by_key"), "bin_by_key");
  EXPECT_REGION(aether::argsort(keys), "argsort");
}

#undef EXPECT_REGION

}  // namespace region_tests
