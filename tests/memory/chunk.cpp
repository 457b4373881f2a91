#include <aether/memory/chunk.h>
#include <support/test.h>

namespace chunk_tests {

using aether::Chunk;
using aether::Device;
using aether::make_view;

TEST(Chunk, AllocatesOnEveryDeviceOfTheBuild) {
  for (const Device device : {Device::host(), Device::pinned(), Device::current()}) {
    const Chunk chunk = Chunk::allocate(device, 96);
    EXPECT_EQ(chunk.device(), device);
    EXPECT_EQ(chunk.size(), 96U);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(chunk.data()) % 64, 0U);
  }
}

TEST(Chunk, BorrowsWithoutOwning) {
  auto data = test::counting<int>(6);
  const auto view = make_view<int, 2, dyn>(Chunk::borrow(Device(kDLCPU), data.data(), 24), 3);
  EXPECT_EQ(&view(1, 2), &data[5]);
  EXPECT_REFUSED(Chunk::borrow(Device(kDLCPU), nullptr, 8), "data is null");
}

TEST(Chunk, MovesItsMemory) {
  Chunk first = Chunk::allocate(Device::host(), 8);
  const void* data = first.data();
  const Chunk second = std::move(first);
  EXPECT_EQ(second.data(), data);
  EXPECT_EQ(first.size(), 0U);  // NOLINT(bugprone-use-after-move)
}

TEST(Chunk, RefusesADeviceThatTheBuildLacks) {
  const Device absent(Device::current().type() == kDLCUDA ? kDLROCM : kDLCUDA);
  EXPECT_REFUSED(Chunk::allocate(absent, 8), absent.name() + " is not in this build");
  EXPECT_REFUSED(Chunk::borrow(Device(kDLVulkan), nullptr, 0), "DLDeviceType(7)");
}

TEST(Chunk, RefusesViewsThatDoNotFit) {
  const Chunk chunk = Chunk::allocate(Device::host(), 95);
  EXPECT_REFUSED((make_view<double, 3, dyn>(chunk, 4)),
                 "it has 95 bytes, and a view of (3, 4) needs 96");
  EXPECT_REFUSED((aether::make_strided_view<int, dyn>(chunk, {2}, {-1})), "reach before the chunk");
  const Chunk odd = Chunk::borrow(Device::host(), static_cast<char*>(chunk.data()) + 1, 16);
  EXPECT_REFUSED((make_view<int, 2>(odd)), "not aligned to 4 bytes");
  EXPECT_REFUSED((make_view<int, 2>(Chunk::allocate(Device::host(), 8))), "temporary");
}

TEST(Chunk, AHostViewOfDeviceMemoryIsRefused) {
  EXPECT_REFUSED(aether::detail::require_accessible("make_view", Device(kDLCUDA), true),
                 "a host view cannot reach kDLCUDA:0 memory");
  const Chunk chunk = Chunk::allocate(Device::current(), 8);
  EXPECT_EQ((aether::make_device_view<int, 2>(chunk).data()), chunk.data());
  if (aether::detail::gpu_build) {
    EXPECT_REFUSED((make_view<int, 2>(chunk)), "a host view cannot reach");
  }
}

TEST(Device, MemoryIsKnownByItsSpaceAndNotByWhoCanReachIt) {
  using aether::detail::device_of_space;
  using aether::detail::memory_kind;
  using aether::detail::MemoryKind;
  constexpr bool gpu = aether::detail::gpu_build;
  // As on a machine whose GPU memory the host can reach.
  static_assert(memory_kind<Kokkos::SharedSpace, Kokkos::SharedSpace> ==
                (gpu ? MemoryKind::device : MemoryKind::host));
  static_assert(memory_kind<Kokkos::SharedSpace> == (gpu ? MemoryKind::shared : MemoryKind::host));
  static_assert(aether::detail::belongs_to_device(aether::detail::kind_of(Device(kDLCUDAManaged))));

  const Device shared = device_of_space<Kokkos::SharedSpace>();
  EXPECT_TRUE(shared.available() && shared.hostAccessible() && shared.deviceAccessible());
  for (const Device device : {Device::host(), Device::pinned(), Device::current(), shared}) {
    EXPECT_EQ(aether::detail::device_of_pointer(Chunk::allocate(device, 8).data()), device);
  }
#ifdef KOKKOS_ENABLE_CUDA
  EXPECT_EQ(shared.type(), kDLCUDAManaged);
#elif defined(KOKKOS_ENABLE_SYCL)
  EXPECT_EQ(Device::current().type(), kDLOneAPI);
#endif
}

TEST(Chunk, ReportsImpossibleSizes) {
  EXPECT_THROW(Chunk::allocate(Device::host(), std::size_t{1} << 60), std::bad_alloc);
  EXPECT_THROW(Chunk::allocate(Device::host(), ~std::size_t{0}), std::length_error);
}

}  // namespace chunk_tests
