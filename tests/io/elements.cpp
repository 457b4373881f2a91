#include "files.h"

namespace npy_element_tests {

using aether::samples_first;

TEST_F(Npy, SavesIndexOrderOrSamplesFirst) {
  aether::Array<std::int16_t, 2> x(3);
  const std::vector<std::int16_t> rows{1, 2, 3, 4, 5, 6};
  aether::copy(aether::make_view<const std::int16_t, 2, 3>(rows.data()), x);
  const auto padded = [](std::string header) { return header.append(117 - header.size(), ' '); };
  aether::save_npy(file, x);
  EXPECT_EQ(test::contents_of(file), bytesOf(padded(headerOf("<i2", "(2, 3)")), raw(rows)));
  aether::save_npy(file, x, samples_first | aether::durable);
  EXPECT_EQ(test::contents_of(file),
            bytesOf(padded(headerOf("<i2", "(3, 2)")), raw<std::int16_t>({1, 4, 2, 5, 3, 6})));
  aether::save_npy(file,
                   aether::make_view<const std::int16_t, 2, 3>(rows.data(), aether::layout_left{}));
  EXPECT_EQ(test::contents_of(file), bytesOf(padded(headerOf("<i2", "(2, 3)", true)), raw(rows)));
  aether::save_npy(file, aether::component<1>(x) * 2);
  EXPECT_EQ(test::contents_of(file),
            bytesOf(padded(headerOf("<i4", "(3,)")), raw<int>({8, 10, 12})));
}

using Sizes = std::array<index_t, 3>;

/// A view with axes in any order, and with gaps and reversals.
auto random_view(test::Random& random, const Sizes& shape, std::vector<int>& memory) {
  Sizes axes{0, 1, 2};
  std::ranges::shuffle(axes, random.engine());
  Sizes strides{};
  index_t span = random.oneIn(4) ? 2 : 1;
  index_t origin = 0;
  for (const index_t axis : axes) {
    const bool reversed = random.oneIn(5) && shape[axis] > 0;
    strides[axis] = reversed ? -span : span;
    origin += reversed ? span * (shape[axis] - 1) : 0;
    span *= std::max<index_t>(shape[axis], 1) + (random.oneIn(3) ? 1 : 0);
  }
  memory = test::counting<int>(span);
  return aether::make_strided_view<int, dyn, dyn, dyn>(memory.data() + origin, shape, strides);
}

/// The elements in the order of a file.
template <class View>
std::vector<int> listed(const View& view, bool first, bool fortran) {
  Sizes axes = first ? Sizes{2, 0, 1} : Sizes{0, 1, 2};
  if (!fortran) std::ranges::reverse(axes);
  Sizes shape{};
  Sizes strides{};
  for (int k = 0; k < 3; ++k) {
    shape[k] = view.extent(axes[k]);
    strides[k] = view.stride(axes[k]);
  }
  std::vector<int> values;
  for (const index_t offset : test::offsets_of(shape, strides))
    values.push_back(view.data()[offset]);
  return values;
}

TEST_F(Npy, MovesRandomLayoutsAsANaiveLoopDoes) {
  test::Random random(16);
  for (int trial = 0; trial < 60; ++trial) {
    Sizes shape{random.integer(trial % 9 == 0 ? 0 : 1, 5), random.integer(1, 9),
                random.integer(1, 200)};
    if (trial % 15 == 1) shape = {3, 5, 90'001};  // Several pieces, and long runs.
    if (trial % 30 == 2) shape = {2, 700, 900};
    std::ranges::shuffle(shape, random.engine());
    const bool first = random.oneIn(2);
    const auto options = first ? samples_first : aether::NpyOptions{};
    std::vector<int> memory;
    const auto source = random_view(random, shape, memory);
    aether::save_npy(file, source, options);
    const std::string saved = test::contents_of(file);
    ASSERT_TRUE(saved.substr(128) == raw(listed(source, first, saved.find("True") < 128))) << trial;

    const bool fortran = random.oneIn(2);
    const bool swapped = random.oneIn(3);
    std::vector<int> values = listed(source, first, fortran);
    for (int& value : values) value = swapped ? Kokkos::byteswap(value) : value;
    const Sizes stored = first ? Sizes{shape[2], shape[0], shape[1]} : shape;
    holding(bytesOf(headerOf(swapped ? ">i4" : "<i4", aether::detail::join({stored}), fortran),
                    raw(values)));
    const std::vector<int> expected = listed(source, false, false);
    std::vector<int> other;
    const auto view = random_view(random, shape, other);
    aether::load_npy(file, view, options);
    ASSERT_TRUE(listed(view, false, false) == expected) << trial;
    aether::Array<int, dyn, dyn> array;
    aether::load_npy(file, array, options);
    ASSERT_TRUE(listed(array.hostView(aether::read), false, false) == expected) << trial;
    const aether::Tensor tensor = aether::load_npy(file, options);
    ASSERT_TRUE(listed(tensor.hostView<int, dyn, dyn, dyn>(), false, false) == expected) << trial;
  }
}

TEST_F(Npy, ConvertsAsCopyDoes) {
  aether::Array<double> x("x", 9, aether::packed);
  aether::load_npy(holding(bytesOf(headerOf("|u1", "(2,)"), "\x07\xff")), x);
  EXPECT_THAT(test::values_of(x), testing::ElementsAre(7, 255));
  EXPECT_EQ(x.label(), "x");
  aether::load_npy(holding(bytesOf(headerOf(">f2", "(1,)"), std::string("\xc1\x00", 2))), x);
  EXPECT_THAT(test::values_of(x), testing::ElementsAre(-2.5));

  holding(bytesOf(headerOf(">c8", "(1,)"), std::string("\x3f\x80\0\0\xc0\0\0\0", 8)));
  EXPECT_REFUSED(aether::load_npy(file, x),
                 "holds complex64 elements, which cannot be assigned to float64");
  aether::Array<Kokkos::complex<float>> z;
  aether::load_npy(file, z);
  EXPECT_EQ(z.hostView(aether::read)(0), Kokkos::complex<float>(1, -2));

  aether::Array<bool> truths;
  aether::load_npy(holding(bytesOf(headerOf("|b1", "(2,)"), std::string("\x02\0", 2))), truths);
  aether::save_npy(file, truths);
  EXPECT_EQ(test::contents_of(file).substr(128), std::string("\x01\0", 2));
}

TEST_F(Npy, TakesTheNewerSideAndWaitsForItsStream) {
  const test::MirrorMode two_buffers("check");
  auto x = test::array_of({1, 2, 3});
  const aether::Stream stream;
  aether::assign(x, x * 10, stream);
  aether::save_npy(file, x, stream);
  x.hostView(aether::read_write)(0) = 5;
  aether::load_npy(file, x, stream);
  EXPECT_THAT(test::values_of(x), testing::ElementsAre(10, 20, 30));
  x.hostView(aether::read_write)(0) = 5;
  aether::save_npy(file, x);
  const Kokkos::View<int*> view("view", 3);
  aether::load_npy(file, view);
  aether::save_npy(file, view);
  aether::save_npy(file, aether::load_npy(file));
  EXPECT_EQ(test::contents_of(file).substr(128), raw<int>({5, 20, 30}));
}

TEST_F(Npy, ResizingIsNoticedByAStoredExpression) {
  auto x = test::array_of({1, 2, 3});
  const auto doubled = 2 * x;
  aether::load_npy(holding(bytesOf(headerOf("<i4", "(1,)"), raw<int>({4}))), x);
  EXPECT_REFUSED(aether::eval(doubled), "was resized or reallocated");
}

TEST_F(Npy, HoldsScalarsAndEmptyArrays) {
  const aether::Tensor scalar =
      aether::load_npy(holding(bytesOf(headerOf("<i4", "()"), raw<int>({7}))));
  EXPECT_EQ(scalar.hostView<int>()(), 7);
  aether::save_npy(file, scalar);
  EXPECT_THAT(test::contents_of(file), testing::HasSubstr("'shape': (), }"));
  aether::Array<float, dyn> x(2, 2);
  aether::load_npy(holding(bytesOf(headerOf("<f4", "(1000000000000, 0)"))), x);
  EXPECT_EQ(x.extents(), (aether::extents<dyn, dyn>(1'000'000'000'000, 0)));
}

TEST_F(Npy, RefusesAShapeThatDoesNotFitAndChangesNothing) {
  aether::Array<int, 3> x(1);
  x.fill(9);
  holding(bytesOf(headerOf("<i4", "(2, 3)"), raw(test::counting<int>(6))));
  EXPECT_REFUSED(aether::load_npy(file, x),
                 "x.npy\" has the shape (2, 3), but the destination needs (3, dyn); its samples "
                 "come first, so pass aether::samples_first");
  EXPECT_REFUSED(aether::load_npy(file, x.deviceView(), samples_first), "needs (1, 3)");
  aether::Array<int, 2> pairs;
  EXPECT_REFUSED(aether::load_npy(file, pairs, samples_first), "leave out samples_first");
  aether::Array<int> flat;
  EXPECT_REFUSED(aether::load_npy(file, flat), "needs (dyn)");
  EXPECT_EQ(sum(x), 27);
}

/// Written by version 0.2. Every later version must open it.
TEST_F(Npy, OpensTheStoredFile) {
  aether::Array<double, 2, 3> x;
  aether::load_npy(std::filesystem::path(AETHER_STORED_FILES) / "array-0.2.npy", x);
  ASSERT_EQ(x.samples(), 4);
  test::expect_elements(
      x, [](index_t r, index_t c, index_t i) { return 100 * r + 10 * c + i + 0.5; }, 0);
}

}  // namespace npy_element_tests
