#include <aether/aether.h>
#include <aether/interop/protocol_stream.h>
#include <support/gate.h>
#include <support/test.h>

#include <thread>

namespace dlpack_tests {

using namespace aether;

/// A foreign (2, 3) tensor of doubles that counts the calls of its deleter.
struct Foreign {
  Foreign() {
    managed.version = {1, 0};
    managed.manager_ctx = this;
    managed.deleter = [](DLManagedTensorVersioned* self) {
      ++static_cast<Foreign*>(self->manager_ctx)->deletions;
    };
    header() = {data.data(), {kDLCPU, 0}, 2, dtype_of<double>(), shape.data(), nullptr, 0};
  }
  DLTensor& header() { return managed.dl_tensor; }
  Tensor import() { return from_dlpack(&managed); }

  std::vector<double> data = test::counting<double>(64);
  std::array<index_t, 8> shape{2, 3};
  std::array<index_t, 8> strides{};
  DLManagedTensorVersioned managed{};
  int deletions = 0;
};

TEST(Import, HonoursEveryFormOfHeader) {
  Foreign foreign;
  EXPECT_EQ((foreign.import().hostView<double, 2, dyn>()(1, 1)), 4);
  foreign.header().byte_offset = 16;
  foreign.strides = {5, -1};
  foreign.header().strides = foreign.strides.data();
  EXPECT_EQ((foreign.import().hostView<double, 2, 3>()(1, 2)), 5);
  foreign.header().ndim = 0;
  foreign.header().shape = nullptr;
  EXPECT_EQ(foreign.import().hostView<double>()(), 2);
  EXPECT_EQ(foreign.deletions, 3);

  Foreign empty;
  empty.shape = {0, 2};
  empty.header().data = nullptr;
  empty.managed.deleter = nullptr;
  EXPECT_TRUE((empty.import().hostView<double, dyn, 2>().empty()));
}

TEST(Import, RefusesByNameAndStillCallsTheDeleterOnce) {
  const std::pair<void (*)(Foreign&), const char*> faults[] = {
      {[](Foreign& f) { f.managed.version.major = 2; }, "the major version is 2"},
      {[](Foreign& f) { f.header().dtype.lanes = 2; }, "lanes is 2"},
      {[](Foreign& f) { f.header().dtype = {kDLBfloat, 16, 1}; }, "bfloat16 is not supported"},
      {[](Foreign& f) { f.header().device = {kDLVulkan, 0}; }, "is not in this build"},
      {[](Foreign& f) { f.header().ndim = 9; }, "the rank is 9"},
      {[](Foreign& f) { f.header().shape = nullptr; }, "the shape is null"},
      {[](Foreign& f) { f.shape[1] = -3; }, "negative extent"},
      {[](Foreign& f) { f.shape.fill(index_t{1} << 31); }, "overflows"},
      {[](Foreign& f) { f.header().byte_offset = ~std::uint64_t{7}; },
       "overflows the address space"},
      {[](Foreign& f) { f.header().byte_offset = 4; }, "misaligned"},
      {[](Foreign& f) { f.header().data = nullptr; }, "the data is null"}};
  for (const auto& fault : faults) {
    Foreign foreign;
    fault.first(foreign);
    EXPECT_THROWS_WITH(foreign.import(), std::logic_error, fault.second);
    EXPECT_EQ(foreign.deletions, 1) << fault.second;
  }
}

TEST(Import, AViewIsCheckedAgainstTheTensor) {
  Foreign foreign;
  foreign.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  foreign.header().dtype = dtype_of<std::int64_t>();
  const Tensor tensor = foreign.import();
  EXPECT_REFUSED((tensor.hostView<const double, 2, 3>()), "holds int64, not float64");
  EXPECT_REFUSED((tensor.hostView<std::int64_t, 2, 3>()), "read-only");
  EXPECT_REFUSED((tensor.hostView<const std::int64_t, 6>()), "(2, 3), not of rank 1");
  EXPECT_REFUSED((tensor.hostView<const std::int64_t, 3, dyn>()), "static extent 3");
  EXPECT_REFUSED(copy(Array<float, 2>(3), tensor), "read-only");
}

TEST(Import, RandomHeadersAreRefusedOrSafe) {
  test::Random random(40);
  const auto wild = [&](index_t low, index_t high) {
    return random.oneIn(12) ? static_cast<index_t>(random.engine()()) >> random.integer(0, 63)
                            : random.integer(low, high);
  };
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    Foreign foreign;
    DLTensor& header = foreign.header();
    foreign.managed.version.major = static_cast<std::uint32_t>(wild(1, 1));
    header.ndim = static_cast<std::int32_t>(wild(0, 4));
    header.dtype = {static_cast<std::uint8_t>(wild(0, 2)),
                    static_cast<std::uint8_t>(8 * wild(1, 4)),
                    static_cast<std::uint16_t>(wild(1, 1))};
    const auto type = static_cast<std::int32_t>(wild(1, 1));
    std::memcpy(&header.device.device_type, &type, sizeof(type));
    header.byte_offset = static_cast<std::uint64_t>(wild(256, 256));
    for (index_t& extent : foreign.shape) extent = wild(0, 3);
    for (index_t& stride : foreign.strides) stride = wild(-4, 4);
    header.strides = random.oneIn(3) ? nullptr : foreign.strides.data();
    try {
      const Tensor tensor = foreign.import();
      const auto range = detail::byte_range("test", detail::TensorAccess::footprint(tensor));
      // A header cannot say how large its buffer is; read those that stay within this one.
      if (header.byte_offset == 256 && range.begin >= -256 && range.end <= 256 &&
          tensor.size() < 999) {
        EXPECT_EQ(tensor.transpose().clone(Device::host()).size(), tensor.size());
        ++accepted;
      }
    } catch (const std::logic_error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("aether::from_dlpack: "));
    }
    ASSERT_EQ(foreign.deletions, 1);
  }
  EXPECT_GT(accepted, 500);
}

GATED_TEST(Tensor, TransposedRowsBecomeAnArrayInOneCall) {
  Foreign foreign;
  const Stream stream;
  Array<float, 3> x(2);
  test::Gate gate(stream);
  copy(foreign.import().transpose(), x, stream);
  EXPECT_EQ(foreign.deletions, 0);
  gate.open();
  stream.sync();
  EXPECT_EQ(foreign.deletions, 1);
  EXPECT_EQ(x.hostView(aether::read)(2, 1), 5);
  x *= 2;
  copy(x, foreign.import().permute({1, 0}));
  EXPECT_EQ(foreign.data[5], 10);
  EXPECT_EQ(describe_copy(foreign.import().transpose(), x).kernel, CopyKernel::tiled);
}

TEST(Export, KeepsItsStorageAndIsReleasedOnAnyThread) {
  Array<Kokkos::complex<float>, 3> x(2000);
  x.hostView(aether::write)(2, 1999) = Kokkos::complex<float>(1, 2);
  DLManagedTensorVersioned* const frozen = to_dlpack(std::as_const(x));
  EXPECT_EQ(frozen->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  EXPECT_EQ(frozen->dl_tensor.strides[0], x.pitch());
  EXPECT_EQ(frozen->dl_tensor.dtype.code, kDLComplex);
  EXPECT_EQ(Device(frozen->dl_tensor.device), Device::current());
  EXPECT_REFUSED(to_dlpack_legacy(std::as_const(x)), "read-only");
  DLManagedTensor* const legacy = to_dlpack_legacy(x);
  EXPECT_EQ(x.state(), MirrorState::device_newer);
  x.resize(100000);
  x = {};
  std::thread([=] { frozen->deleter(frozen); }).join();
  const Tensor back = from_dlpack(legacy).clone(Device::host());
  EXPECT_EQ((back.hostView<std::complex<float>, 3, dyn>()(2, 1999)), std::complex<float>(1, 2));
}

TEST(Half, EveryValueSurvivesAndTiesGoToEven) {
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const float value = std::bit_cast<Half>(bits);
    const double next =
        bits == 0x7bff ? 65536 : float{std::bit_cast<Half>(std::uint16_t(bits + 1))};
    ASSERT_EQ(std::bit_cast<std::uint16_t>(Half(-value)), bits | 0x8000);
    ASSERT_EQ(std::bit_cast<std::uint16_t>(Half((value + next) / 2)), bits + bits % 2);
  }
  EXPECT_EQ(float{std::bit_cast<Half>(std::uint16_t{0x3c00})}, 1);
  EXPECT_TRUE(std::isnan(float{Half(NAN)}));
}

GATED_TEST(ProtocolStream, EachArgumentNamesTheRightWaiter) {
  using detail::Waiter;
  using detail::waiter_for;
  const auto native = [](std::uintptr_t handle) {
    return Waiter{Waiter::Kind::native_stream, handle};
  };
  const Device cuda(kDLCUDA);
  const Device rocm(kDLROCM);
  EXPECT_EQ(waiter_for(cuda, std::nullopt), native(1));
  EXPECT_EQ(waiter_for(rocm, std::nullopt), native(0));
  for (const int handle : {1, 2, 4096}) EXPECT_EQ(waiter_for(cuda, handle), native(handle));
  EXPECT_EQ(waiter_for(Device(kDLCUDAManaged), 4096), native(4096));
  EXPECT_EQ(waiter_for(cuda, -1).kind, Waiter::Kind::nobody);
  EXPECT_REFUSED(waiter_for(cuda, 0), "stream 0 is not allowed");
  EXPECT_REFUSED(waiter_for(rocm, 2), "stream 2 is not allowed");

  const Stream producer;
  bool written = false;
  test::Gate gate(producer);
  producer.submitHost([&] { written = true; });
  order_after(producer, waiter_for(Device::host(), -1));
  gate.open();
  order_after(producer, waiter_for(Device::host(), std::nullopt));
  EXPECT_TRUE(written);
}

TEST(Export, AViewKeepsTheOwnerThatItWasGiven) {
  auto owner = std::make_shared<std::vector<double>>(test::counting<double>(6));
  const std::weak_ptr<std::vector<double>> alive = owner;
  const auto view = make_view<double, 2, 3>(owner->data());
  DLManagedTensorVersioned* const exported = to_dlpack(to_tensor(view, std::move(owner)));
  EXPECT_FALSE(alive.expired());
  EXPECT_EQ(exported->dl_tensor.data, view.data());
  exported->deleter(exported);
  EXPECT_TRUE(alive.expired());
}

}  // namespace dlpack_tests
