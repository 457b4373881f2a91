#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_interchange {

using testing::ElementsAre;

TEST(UsageInterop, AKokkosViewBecomesAView) {
  // [from_kokkos]
  const Kokkos::View<double**, Kokkos::LayoutLeft> theirs("theirs", 3, 4);
  Kokkos::deep_copy(theirs, 0.5);
  const double total = aether::sum(aether::from_kokkos(theirs));  // 6
  // [from_kokkos]
  EXPECT_EQ(total, 6);
}

TEST(UsageInterop, AViewBecomesAKokkosView) {
  // [to_kokkos]
  aether::Array<double> x(3);
  const auto theirs = aether::to_kokkos(x.deviceView(aether::write));
  Kokkos::deep_copy(theirs, 0.5);  // x is 0.5, 0.5, 0.5
  // [to_kokkos]
  EXPECT_EQ(aether::sum(x), 1.5);
}

TEST(UsageInterop, AnMdspanBecomesAView) {
  // [from_mdspan]
  std::array<double, 6> data{1, 2, 3, 4, 5, 6};
  const Kokkos::mdspan<double, Kokkos::extents<int, 2, 3>> span(data.data());
  const auto view = aether::from_mdspan(span);  // in layout_right; view(1, 0) is 4
  // [from_mdspan]
  EXPECT_EQ(view(1, 0), 4);
}

TEST(UsageInterop, ADeviceMdspanBecomesAView) {
  // [from_device_mdspan]
  const Kokkos::View<double*> memory("memory", 6);
  Kokkos::deep_copy(memory, 0.5);
  const Kokkos::mdspan<double, Kokkos::dextents<int, 2>, Kokkos::layout_left> span(memory.data(), 2,
                                                                                   3);
  const double total = aether::sum(aether::from_device_mdspan(span));  // 3
  // [from_device_mdspan]
  EXPECT_EQ(total, 3);
}

TEST(UsageInterop, AViewBecomesAnMdspan) {
  // [to_mdspan]
  aether::Array<double, 3> x(4);
  const auto span = aether::to_mdspan(x.hostView(aether::read));  // 3 x 4, in layout_stride
  // [to_mdspan]
  EXPECT_EQ(span.extent(1), 4);
  EXPECT_EQ(span.data_handle(), x.hostView(aether::read).data());
  static_assert(std::is_same_v<decltype(span)::layout_type, Kokkos::layout_stride>);
}

TEST(UsageInterop, DtypeOfDescribesAType) {
  // [dtype_of]
  constexpr DLDataType type = aether::dtype_of<double>();  // kDLFloat, 64 bits, 1 lane
  static_assert(type.code == kDLFloat && type.bits == 64);
  // [dtype_of]
  EXPECT_EQ(type.lanes, 1);
}

TEST(UsageInterop, TheReceiverOfAnExportDeletesIt) {
  // [to_dlpack]
  aether::Array<double, 3> x(4);
  DLManagedTensorVersioned* const exported = aether::to_dlpack(x);
  const std::int64_t samples = exported->dl_tensor.shape[1];  // 4
  exported->deleter(exported);                                // the receiver's duty
  // [to_dlpack]
  EXPECT_EQ(samples, 4);
}

TEST(UsageInterop, AnImportOwnsItsTensor) {
  // [from_dlpack]
  aether::Array<double, 3> x(4);
  DLManagedTensorVersioned* const foreign = aether::to_dlpack(x);  // or any other library's
  const aether::Tensor tensor = aether::from_dlpack(foreign);      // 3 x 4; it calls the deleter
  // [from_dlpack]
  EXPECT_EQ(tensor.size(), 12U);
  EXPECT_EQ(tensor.data(), x.deviceView().data());
}

TEST(UsageInterop, TheLegacyFormatGoesBothWays) {
  // [to_dlpack_legacy]
  aether::Array<double, 3> x(4);
  DLManagedTensor* const exported = aether::to_dlpack_legacy(x);
  const aether::Tensor tensor = aether::from_dlpack(exported);  // the memory of x
  // [to_dlpack_legacy]
  EXPECT_EQ(tensor.data(), x.deviceView().data());
}

TEST(UsageInterop, ATensorOutlivesItsArray) {
  // [to_tensor]
  aether::Array<double, 3> x(4);
  x.fill(0.5);
  const aether::Tensor tensor = aether::to_tensor(x);
  x = {};  // the Tensor still has the 12 elements
  // [to_tensor]
  EXPECT_EQ(aether::sum(tensor.deviceView<const double, 3, dyn>()), 6);
}

TEST(UsageInterop, ATensorBorrowsAView) {
  // [to_tensor_view]
  const std::array<double, 3> data{1, 2, 3};
  const auto view = aether::make_view<const double, 3>(data.data());
  const aether::Tensor tensor = aether::to_tensor(view);  // read-only, and valid while data lives
  // [to_tensor_view]
  EXPECT_TRUE(tensor.readOnly());
  EXPECT_EQ(tensor.data(), data.data());
}

TEST(UsageInterop, ATensorKeepsAnOwnerAlive) {
  // [to_tensor_owner]
  auto owner = std::make_shared<std::vector<double>>(3, 0.5);
  const auto view = aether::make_view<double, 3>(owner->data());
  const aether::Tensor tensor = aether::to_tensor(view, owner);
  owner.reset();  // the vector lives on with the Tensor
  // [to_tensor_owner]
  EXPECT_EQ((tensor.hostView<double, 3>()(2)), 0.5);
}

TEST(UsageInterop, ATensorTellsItsHeader) {
  // [Tensor]
  const aether::Array<double, 3> x(4);
  const aether::Tensor tensor = aether::to_tensor(x);
  const std::size_t rank = tensor.rank();            // 2
  const std::size_t size = tensor.size();            // 12
  const aether::index_t samples = tensor.extent(1);  // 4
  const aether::index_t step = tensor.stride(1);     // 1
  const int bits = tensor.dtype().bits;              // 64
  const aether::Device device = tensor.device();     // where x has its device side
  const void* const first = tensor.data();           // the start of that side
  const bool frozen = tensor.readOnly();             // true, since x is const
  // [Tensor]
  EXPECT_EQ(rank, 2U);
  EXPECT_EQ(size, 12U);
  EXPECT_EQ(samples, 4);
  EXPECT_EQ(step, 1);
  EXPECT_EQ(bits, 64);
  EXPECT_TRUE(device.deviceAccessible());
  EXPECT_EQ(first, x.deviceView().data());
  EXPECT_TRUE(frozen);
}

TEST(UsageInterop, ATensorReordersItsAxes) {
  // [Tensor::permute]
  aether::Array<double, 2, 3> x(4);
  const aether::Tensor tensor = aether::to_tensor(x);     // (2, 3, 4)
  const aether::Tensor reversed = tensor.transpose();     // (4, 3, 2)
  const aether::Tensor rows = tensor.permute({2, 0, 1});  // (4, 2, 3)
  // [Tensor::permute]
  EXPECT_THAT((std::array{reversed.extent(0), reversed.extent(1), reversed.extent(2)}),
              ElementsAre(4, 3, 2));
  EXPECT_THAT((std::array{rows.extent(0), rows.extent(1), rows.extent(2)}), ElementsAre(4, 2, 3));
}

TEST(UsageInterop, ACloneOnTheHostCanBeRead) {
  // [Tensor::hostView]
  aether::Array<double, 3> x(4);
  x.fill(0.5);
  const aether::Tensor tensor = aether::to_tensor(x).clone(aether::Device::host());
  const auto view = tensor.hostView<const double, 3, aether::dyn>();  // view(2, 3) is 0.5
  // [Tensor::hostView]
  EXPECT_EQ(view(2, 3), 0.5);
}

TEST(UsageInterop, ATensorGivesADeviceView) {
  // [Tensor::deviceView]
  aether::Array<double, 3> x(4);
  x.fill(0.5);
  const aether::Tensor tensor = aether::to_tensor(x);
  const double total = aether::sum(tensor.deviceView<const double, 3, aether::dyn>());  // 6
  // [Tensor::deviceView]
  EXPECT_EQ(total, 6);
}

TEST(UsageInterop, CopyConvertsATensor) {
  // [Tensor::copy]
  aether::Array<int> counts(3);
  counts.fill(2);
  const aether::Tensor tensor = aether::to_tensor(counts);
  aether::Array<double> x(3);
  aether::copy(tensor, x);  // 2.0, 2.0, 2.0
  // [Tensor::copy]
  EXPECT_EQ(aether::sum(x), 6);
}

TEST(UsageInterop, ACopyOfTensorsIsDescribed) {
  // [Tensor::describe_copy]
  aether::Array<double> x(100), y(100);
  const auto description = aether::describe_copy(aether::to_tensor(x), aether::to_tensor(y));
  const bool crosses = description.crossesSpaces;  // false: both are on the device
  // [Tensor::describe_copy]
  EXPECT_FALSE(crosses);
}

}  // namespace usage_of_interchange
