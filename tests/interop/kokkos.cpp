#include <aether/aether.h>
#include <support/test.h>

namespace kokkos_tests {

using namespace aether;

TEST(KokkosInterop, KeepsSpaceConstnessAndStaticExtents) {
  const Kokkos::View<double* [3], Kokkos::LayoutLeft> owner("owner", 7);
  const Kokkos::View<const double* [3], Kokkos::LayoutLeft> source = owner;
  const auto view = from_kokkos<layout_left>(source);
  static_assert(
      std::is_same_v<decltype(view),
                     const View<const double, extents<dyn, 3>, layout_left, DeviceSpace>>);
  const auto back = to_kokkos(view);
  static_assert(std::is_same_v<decltype(back)::data_type, const double* [3]>);
  static_assert(std::is_same_v<decltype(back)::memory_space, DeviceSpace>);
  // Where kernels would misread it, only a host view becomes an mdspan.
  using Spanned = View<const double, extents<dyn, 3>, layout_left,
                       std::conditional_t<detail::kernels_misread_mdspan, HostSpace, DeviceSpace>>;
  static_assert(std::is_same_v<decltype(from_mdspan(to_mdspan(Spanned()))), Spanned>);
  EXPECT_EQ(back.data(), owner.data());
  EXPECT_EQ(back.extent(0), 7U);
}

template <class Source>
void expect_same_elements(const Source& view) {
  const auto kokkos = to_kokkos(view);
  const auto span = to_mdspan(view);
  for (index_t i = 0; i < view.extent(0); ++i) {
    for (index_t j = 0; j < view.extent(1); ++j) {
      EXPECT_EQ(&kokkos(i, j), &view(i, j));
      EXPECT_EQ(span.data_handle() + span.mapping()(i, j), &view(i, j));
      EXPECT_EQ(&from_kokkos(kokkos)(i, j), &view(i, j));
      EXPECT_EQ(&from_mdspan(span)(i, j), &view(i, j));
    }
  }
}

TEST(KokkosInterop, EveryLayoutMakesARoundTrip) {
  std::vector<int> data(40);
  expect_same_elements(make_view<int, 3, dyn>(data.data(), layout_left{}, 5));
  expect_same_elements(make_view<int, dyn, 3>(data.data(), layout_right{}, 5));
  expect_same_elements(slice(make_view<int, 3, dyn>(data.data(), 8), full_extent, range(1, 6)));
  expect_same_elements(make_strided_view<int, 3, 4>(data.data(), {3, 4}, {2, 9}));
}

TEST(KokkosInterop, TakesBackTheViewsOfAnArrayOfAnySize) {
  for (const index_t n : {500, 1024, 2048}) {
    Array<int, 3> x(n, padded);
    const auto whole = x.kokkosHostView(padded);
    EXPECT_EQ(&from_kokkos(whole)(7, 2), &x.hostView()(2, 7));
    const auto part = Kokkos::subview(whole, std::pair(5, 9), std::pair(1, 3));
    EXPECT_EQ(&from_kokkos(part)(2, 1), &x.hostView()(2, 7));
#if KOKKOS_VERSION >= 50000
    EXPECT_EQ(&from_mdspan(whole.to_mdspan())(7, 2), &x.hostView()(2, 7));
#endif
  }
}

TEST(KokkosInterop, RefusesStridesThatItCannotKeep) {
  Array<int, 3> x(2048, padded);
  EXPECT_REFUSED(from_kokkos<layout_left>(x.kokkosHostView(padded)), "layout_stride");
  const auto reversed = slice(x.hostView(), 0, range(5, -1, -1));
  EXPECT_REFUSED(to_kokkos(reversed), "the strides (-1) are not all positive");
  EXPECT_REFUSED(to_mdspan(reversed), "not all positive");
}

}  // namespace kokkos_tests
