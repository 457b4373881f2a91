#include <support/arrays.h>

namespace accessor_tests {

using namespace aether;

/// Memory holds the negative of each value.
struct Negated {
  struct Reference {
    float* address;
    KOKKOS_FUNCTION operator float() const { return -*address; }
    // NOLINTNEXTLINE(misc-unconventional-assign-operator)
    KOKKOS_FUNCTION void operator=(float value) const { *address = -value; }
  };
  using offset_policy = Negated;
  using element_type = float;
  using reference = Reference;
  using data_handle_type = float*;

  KOKKOS_FUNCTION Reference access(float* data, std::size_t offset) const {
    return {data + offset};
  }
  KOKKOS_FUNCTION float* offset(float* data, std::size_t offset) const { return data + offset; }
};

using NegatedView = View<float, extents<2, dyn>, layout_soa, DeviceSpace, Negated>;

TEST(Accessor, IsKeptByExpressions) {
  Array<float, 2> x(100);
  const NegatedView view = x.deviceView(read_write);
  assign(view, 3.0F);
  EXPECT_EQ(sum(x), -600);
  EXPECT_EQ(sum(view), 600);
  EXPECT_EQ(sum(view * Item<float, 2>{1, 2}), 900);
  EXPECT_EQ(sum(read_only(x.deviceView(aether::read)) + view), 0);
}

KERNEL_TEST(Accessor, IsKeptByLanesAndPacksOfIndices) {
  Array<float, 2> x(100);
  const NegatedView view = x.deviceView(read_write);
  parallel_for(
      "negated", lanes<float>(100), KOKKOS_LAMBDA(Lanes<float> e) {
        view(0, e) = 3.0F;
        view(1, e.indices()) = view(0, e) + 2 * view(0, e.indices());
      });
  test::expect_elements(x, [](index_t c, index_t) { return c == 0 ? -3 : -9; });
}

}  // namespace accessor_tests
