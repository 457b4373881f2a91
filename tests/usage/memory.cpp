#include <aether/aether.h>
#include <support/test.h>

namespace usage_of_memory {

TEST(UsageMemory, Device) {
  // [Device]
  const aether::Device gpu(kDLCUDA, 1);
  const std::string name = gpu.name();  // "kDLCUDA:1", from gpu.type() and gpu.id()
  const DLDevice plain = gpu;           // and back, implicitly
  // Each of these is true in every build.
  const bool allocates = aether::Device::host().available();
  const bool for_host = aether::Device::pinned().hostAccessible();
  const bool for_kernels = aether::Device::current().deviceAccessible();
  // [Device]
  EXPECT_EQ(name, "kDLCUDA:1");
  EXPECT_EQ(gpu.type(), kDLCUDA);
  EXPECT_EQ(gpu.id(), 1);
  EXPECT_TRUE(aether::Device(plain) == gpu);
  EXPECT_TRUE(allocates);
  EXPECT_TRUE(for_host);
  EXPECT_TRUE(for_kernels);
}

TEST(UsageMemory, Chunk) {
  // [Chunk]
  auto first = aether::Chunk::allocate(aether::Device::host(), 64);
  const void* const address = first.data();
  const aether::Chunk chunk = std::move(first);     // chunk.data() is that address
  const std::size_t bytes = chunk.size();           // 64
  const bool frees = chunk.owning();                // true
  const std::string where = chunk.device().name();  // "kDLCPU:0"
  // [Chunk]
  EXPECT_EQ(chunk.data(), address);
  EXPECT_EQ(bytes, 64U);
  EXPECT_TRUE(frees);
  EXPECT_EQ(where, "kDLCPU:0");
}

TEST(UsageMemory, Allocate) {
  // [Chunk::allocate]
  const auto chunk = aether::Chunk::allocate(aether::Device::host(), 6 * sizeof(double), "work");
  const auto v = aether::make_view<double, 2, aether::dyn>(chunk, 3);
  v(1, 2) = 7;  // the chunk's last double
  // [Chunk::allocate]
  EXPECT_EQ(static_cast<const double*>(chunk.data())[5], 7);
}

TEST(UsageMemory, Borrow) {
  // [Chunk::borrow]
  double memory[] = {1, 2, 3, 4};
  const auto chunk = aether::Chunk::borrow(aether::Device::host(), memory, sizeof(memory));
  const auto v = aether::make_view<double, aether::dyn>(chunk, 4);  // 5 would be refused
  const double last = v(3);                                         // 4
  // [Chunk::borrow]
  EXPECT_EQ(last, 4);
  EXPECT_REFUSED((aether::make_view<double, aether::dyn>(chunk, 5)), "too small");
}

}  // namespace usage_of_memory
