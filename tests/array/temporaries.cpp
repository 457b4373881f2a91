// What outlives the Array that it came from.

#include <support/arrays.h>
#include <support/gate.h>

namespace temporary_tests {

using namespace aether;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

/// An Array on memory of which `whole` counts the owners.
struct Counted {
  Kokkos::View<int*, Kokkos::LayoutLeft> whole{"counted", 4};

  Array<int> array() const {
    auto result = Array<int>::adopt(whole);
    result.fill(5);
    return result;
  }
  bool isHeld() const {
    Stream().sync();  // Frees what waits.
    return whole.use_count() > 1;
  }
};

template <class Derive>
void expect_ownership(const Derive& derive) {
  const Counted counted;
  {
    const auto kept = derive(counted.array().deviceView());
    EXPECT_TRUE(counted.isHeld());
    EXPECT_EQ(max(kept), 5);
  }
  EXPECT_FALSE(counted.isHeld());
}

TEST(Temporaries, TheirViewsOwnAndSoDoesAllThatIsMadeOfThose) {
  expect_ownership([](const auto& view) { return view; });
  expect_ownership([](const auto& view) { return slice(view, range(1, 3)); });
  expect_ownership([](const auto& view) { return permute<0>(with_extents<4>(view)); });
  expect_ownership([](const auto& view) { return component<1>(reshape<2, 2>(view)); });
  expect_ownership([](const auto& view) { return read_only(broadcast<2, 4>(view)); });
  expect_ownership([](const auto& view) { return write_only(view); });
  expect_ownership([](const auto& view) { return 2 * view - 5; });
  expect_ownership(
      [](const auto& view) { return to_tensor(view).template deviceView<int, dyn>(); });
}

TEST(Temporaries, AHostViewOwnsToo) {
  const auto order = argsort(array_of({3, 1, 2})).hostView(aether::read);
  const Array<index_t> next(3);
  EXPECT_THAT((std::array{order(0), order(1), order(2)}), ElementsAre(1, 2, 0));
}

TEST(Temporaries, TheTypeOfTheirViewsTakesAnOrdinaryOne) {
  Array<int> x = array_of({1, 2});
  decltype(std::declval<const Array<int>>().deviceView()) view;
  view = x.deviceView();
  const decltype(view) other = std::as_const(x).deviceView();
  EXPECT_EQ(sum(view + other), 6);
}

KERNEL_TEST(Temporaries, QueuedWorkKeepsTheirViews) {
  const Stream stream;
  Array<int> copied(3), assigned(3), gathered(3), computed(3);
  const test::Delay busy(stream);
  aether::copy(array_of({1, 2, 3}).deviceView(aether::read), copied, stream);
  assign(assigned, 2 * array_of({1, 2, 3}).deviceView(aether::read), stream);
  gather(array_of({4, 5, 6}).deviceView(aether::read), array_of({2, 1, 0}), gathered, stream);
  {
    const auto from = array_of({7, 8, 9}).deviceView(aether::read);
    const auto to = computed.deviceView(aether::write, stream);
    parallel_for("use", 3, KOKKOS_LAMBDA(index_t i) { to(i) = from(i); }, stream);
  }
  const Array<int> next = array_of({0, 0, 0});
  EXPECT_THAT(values_of(copied), ElementsAre(1, 2, 3));
  EXPECT_THAT(values_of(assigned), ElementsAre(2, 4, 6));
  EXPECT_THAT(values_of(gathered), ElementsAre(6, 5, 4));
  EXPECT_THAT(values_of(computed), ElementsAre(7, 8, 9));
}

template <class Source>
struct Store {
  Source source;
  Array<int>::device_view_type to;
  KOKKOS_FUNCTION void operator()(index_t i) const { to(i) = source[i]; }
};

TEST(Captures, SeeTheArrayAsItIsAtTheLaunch) {
  Array<int> x(2), y(2);
  const Store<decltype(2 * x)> kernel{2 * x, y.deviceView()};
  x.hostView()(1) = 4;
  parallel_for("store", 2, kernel);
  EXPECT_THAT(test::peek(kernel.to), ElementsAre(0, 8));

  const Stream writer;
  const test::Delay busy(writer);
  assign(x, 5, writer);
  Kokkos::parallel_for("store", 2, kernel);
  EXPECT_THAT(test::peek(kernel.to), ElementsAre(10, 10));

  const Stream reader;
  const test::Delay slow(reader);
  parallel_for("store", 2, kernel, reader);
  x = 6;
  reader.sync();
  EXPECT_THAT(test::peek(kernel.to), ElementsAre(10, 10));

  x.reserve(100);
  EXPECT_REFUSED(parallel_for("store", 2, kernel), "resized or reallocated");
  EXPECT_REFUSED(parallel_for("store", 2, kernel, reader), "resized or reallocated");
}

TEST(ForeignOwners, EndOnACallersThread) {
  const Stream stream;
  const std::array values{1, 2, 3};
  std::optional<std::thread::id> ended_on;
  Array<int> x(3);
  const test::Delay busy(stream);
  std::shared_ptr<const void> owner(&values,
                                    [&](const void*) { ended_on = std::this_thread::get_id(); });
  aether::copy(to_tensor(make_view<const int, 3>(values.data()), std::move(owner)), x, stream);
  EXPECT_THAT(values_of(x), ElementsAre(1, 2, 3));
  stream.sync();
  EXPECT_EQ(ended_on, std::this_thread::get_id());
}

}  // namespace temporary_tests
