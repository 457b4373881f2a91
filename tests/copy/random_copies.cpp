// Random copies against a naive loop, through every instruction set and every route.

#include <aether/array/copy.h>
#include <aether/memory/chunk.h>
#include <support/gate.h>
#include <support/test.h>

#include <set>

namespace aether::detail {
extern const HostKernels wide_portable_kernels;
}

namespace random_copy_tests {

using aether::detail::CopyRoute;
using aether::detail::CopyTuning;
using aether::detail::Isa;
using Sizes = std::array<index_t, 6>;

template <std::size_t Size>
struct Bytes {
  KOKKOS_FUNCTION Bytes(int seed = 0) {
    for (std::size_t k = 0; k < Size; ++k)
      values[k] = static_cast<std::uint8_t>((seed >> k % 3 * 8) + k);
  }
  friend bool operator==(const Bytes&, const Bytes&) = default;
  std::uint8_t values[Size];
};

struct Side {
  Sizes strides{};
  index_t origin = 0;
  index_t span = 1;
};

Sizes random_shape(test::Random& random, index_t most) {
  Sizes shape{1, 1, 1, 1, 1, 1};
  const index_t rank = random.integer(0, 6);
  for (index_t axis = 0; axis < rank; ++axis) {
    const index_t limit = random.oneIn(3) ? most : random.oneIn(2) ? 17 : 70;
    shape[axis] = random.oneIn(200) ? 0 : random.integer(1, std::min(limit, most));
    most /= std::max<index_t>(shape[axis], 1);
  }
  return shape;
}

/// Half are dense, since only those reach the fastest kernels.
Side random_side(test::Random& random, const Sizes& shape, bool may_broadcast) {
  std::array<int, 6> order{0, 1, 2, 3, 4, 5};
  std::shuffle(order.begin() + (random.oneIn(4) ? 1 : 0), order.end(), random.engine());
  const bool dense = random.oneIn(2);
  Side side{{}, random.integer(0, 17)};
  index_t stride = !dense && random.oneIn(5) ? 2 : 1;
  for (const int axis : order) {
    if (shape[axis] <= 1 || (!dense && may_broadcast && random.oneIn(10))) continue;
    const bool reversed = !dense && random.oneIn(5);
    side.strides[axis] = reversed ? -stride : stride;
    if (reversed) side.origin += (shape[axis] - 1) * stride;
    stride = stride * shape[axis] + (!dense && random.oneIn(3) ? random.integer(1, 3) : 0);
  }
  side.span = stride + 17;
  return side;
}

/// Host values mirrored in memory of the given device.
template <class T>
class Memory {
 public:
  Memory(std::vector<T>& values, bool on_device)
      : host_(aether::make_view<T, dyn>(values.data(), values.size())),
        chunk_(
            aether::Chunk::allocate(on_device ? aether::Device::current() : aether::Device::host(),
                                    values.size() * sizeof(T))) {
    aether::copy(host_, whole());
  }
  void fetch() const { aether::copy(whole(), host_); }

  /// The route is forced, so the view's memory space only has to compile.
  auto view(const Sizes& shape, const Side& side) const {
    return aether::make_strided_view<T, dyn, dyn, dyn, dyn, dyn, dyn>(data() + side.origin, shape,
                                                                      side.strides);
  }

 private:
  T* data() const { return static_cast<T*>(chunk_.data()); }
  auto whole() const { return Kokkos::mdspan<T, aether::extents<dyn>>(data(), host_.size()); }

  aether::View<T, aether::extents<dyn>> host_;
  aether::Chunk chunk_;
};

template <class From, class To>
void check_copy(test::Random& random, const Sizes& shape, const Side& in, const Side& out,
                const CopyTuning& tuning, const aether::StreamRef& stream) {
  std::vector<From> source(in.span);
  for (From& value : source) value = From(static_cast<int>(random.engine()() % 1000003));
  std::vector<To> actual(out.span, To(77));
  std::vector<To> expected = actual;
  const auto from = test::offsets_of(shape, in.strides, in.origin);
  const auto to = test::offsets_of(shape, out.strides, out.origin);
  for (std::size_t k = 0; k < from.size(); ++k) expected[to[k]] = source[from[k]];

  const CopyRoute route = tuning.route.value_or(CopyRoute::host);
  const Memory<From> input(source, route == CopyRoute::device || route == CopyRoute::download);
  const Memory<To> output(actual, route == CopyRoute::device || route == CopyRoute::upload);
  auto destination = output.view(shape, out);
  auto job = aether::detail::make_job<true>(input.view(shape, in), destination, true);
  job.tuning = tuning;
  run_copy(job, aether::detail::check_copy("copy", job), stream);
  stream.sync();
  output.fetch();
  ASSERT_TRUE(actual == expected) << sizeof(From) << "-byte elements, shape "
                                  << testing::PrintToString(shape) << ", strides "
                                  << testing::PrintToString(in.strides) << " to "
                                  << testing::PrintToString(out.strides);
}

const std::array checks{check_copy<std::uint8_t, std::uint8_t>,
                        check_copy<std::int16_t, std::int16_t>,
                        check_copy<float, float>,
                        check_copy<double, double>,
                        check_copy<Bytes<3>, Bytes<3>>,
                        check_copy<Bytes<16>, Bytes<16>>,
                        check_copy<Bytes<40>, Bytes<40>>,
                        check_copy<double, float>,
                        check_copy<std::uint8_t, double>,
                        check_copy<int, Bytes<3>>};

void check_random_copies(CopyTuning tuning, int trials) {
  test::Random random(6);
  const aether::Stream stream;
  if (aether::detail::check_bounds) trials /= 3;  // That build is unoptimised.
  for (int trial = 0; trial < trials && !testing::Test::HasFailure(); ++trial) {
    const Sizes shape = random_shape(random, random.oneIn(40) ? 100'000 : 3000);
    tuning.streaming = random.oneIn(2);
    tuning.bytesPerThread = random.oneIn(2) ? 64 : 1 << 20;
    tuning.stagingBytes = random.integer(300, 20000);
    tuning.tiling = {random.integer(1, 4), 256 << random.integer(0, 4),
                     random.oneIn(2),      random.oneIn(2),
                     random.oneIn(2),      random.oneIn(2)};
    const Side in = random_side(random, shape, true);
    const Side out = random_side(random, shape, false);
    checks.at(trial % checks.size())(random, shape, in, out, tuning,
                                     trial % 7 < 2 ? stream : aether::StreamRef());
  }
}

/// Dense transpositions of every thin width, and some that span many tiles.
void check_transpositions(CopyTuning tuning) {
  test::Random random(7);
  for (std::size_t type = 0; type < checks.size(); ++type) {
    for (const index_t a : {2, 3, 4, 5, 6, 7, 8, 9, 13, 15, 16, 17, 64, 420}) {
      const index_t b = a < 4 ? 9001 : a == 64 ? 128 : 421;
      const Side left{{1, a}, a == 64 ? 0 : 3, a * b + 3};
      const Side right{{b, 1}, a == 64 ? 0 : 1, a * b + 3};
      if (a == 420 && type > 3) continue;
      tuning.streaming = random.oneIn(2);
      checks.at(type)(random, {a, b, 1, 1, 1, 1}, left, right, tuning, {});
      checks.at(type)(random, {a, b, 1, 1, 1, 1}, right, left, tuning, {});
    }
  }
}

/// Runs of under 16 bytes, with gaps on either side, and transposed.
void check_short_runs(CopyTuning tuning) {
  test::Random random(8);
  for (index_t run = 1; run < 16; ++run) {
    for (int trial = 0; trial < 6; ++trial) {
      tuning.streaming = random.oneIn(2);
      const index_t a = random.integer(60, 900);
      const index_t from = random.integer(run, 17);
      const index_t to = random.oneIn(2) ? run : random.integer(run, 17);
      // Each buffer ends with its last element, so that a sanitizer sees any excess.
      checks[0](random, {run, a, 1, 1, 1, 1}, {{1, from}, 0, (a - 1) * from + run},
                {{1, to}, 0, (a - 1) * to + run}, tuning, {});
      const index_t x = random.integer(6, trial == 0 ? 300 : 40);
      const index_t y = random.integer(16, trial == 0 ? 300 : 40);
      checks[0](random, {run, x, y, 1, 1, 1}, {{1, run, run * x}, 0, run * x * y},
                {{1, run * y, run}, 0, run * x * y}, tuning, {});
    }
  }
}

/// Many matrices, each transposed: one after the other, or with their rows side by side.
void check_small_matrices(CopyTuning tuning) {
  test::Random random(9);
  for (int trial = 0; trial < 400; ++trial) {
    const index_t longest = trial % 5 == 0 ? 33 : 17 >> trial % 4;
    const index_t x = random.integer(2, longest), y = random.integer(2, longest);
    const index_t n = random.integer(2, 40), gap = random.oneIn(4) ? 1 : 0;
    const auto side = [&](index_t along, index_t rows, bool swapped) {
      const bool whole = random.oneIn(2);
      const index_t row = whole ? along : along * n, step = whole ? along * rows + gap : along;
      return Side{{swapped ? row : 1, swapped ? 1 : row, step},
                  0,
                  (n - 1) * step + (rows - 1) * row + along};
    };
    const Side in = side(x, y, false), out = side(y, x, true);
    tuning.streaming = random.oneIn(2);
    checks.at(trial % 4)(random, {x, y, n, 1, 1, 1}, in, out, tuning, {});
  }
}

CopyTuning forcing(CopyRoute route) {
  CopyTuning tuning;
  tuning.route = route;
  return tuning;
}

void check_host_kernels(CopyTuning tuning) {
  check_random_copies(tuning, 1200);
  check_transpositions(tuning);
  check_short_runs(tuning);
  check_small_matrices(tuning);
  tuning.tiling = {.lines = 1, .wholeRegisters = false, .fetchesEarly = true};
  check_transpositions(tuning);
}

class OnTheHost : public testing::TestWithParam<Isa> {};

TEST_P(OnTheHost, CopiesMatchANaiveLoop) {
  if (!isa_supported(GetParam())) GTEST_SKIP() << "this CPU lacks the instructions";
  check_host_kernels({.isa = GetParam()});
}
INSTANTIATE_TEST_SUITE_P(Isa, OnTheHost, testing::Values(Isa::portable, Isa::avx2, Isa::avx512));

TEST(WideRegisters, CopiesMatchANaiveLoopOnAnyCpu) {
  check_host_kernels({.kernels = &aether::detail::wide_portable_kernels});
}

TEST(DeviceKernel, CopiesMatchANaiveLoop) {
  check_random_copies(forcing(CopyRoute::device), 600);
  check_transpositions(forcing(CopyRoute::device));
}

TEST(Staging, CopiesMatchANaiveLoop) {
  check_random_copies(forcing(CopyRoute::upload), 300);
  check_random_copies(forcing(CopyRoute::download), 300);
}

GATED_TEST(Staging, IsBoundedAndReusedByPendingCopies) {
  constexpr index_t n = 300;
  auto values = test::counting<int>(n * n);
  std::vector<int> result(2 * n * n);
  const Memory<int> output(result, true);
  auto destination = output.view({n, n, 1, 1, 1, 1}, {{2, 2 * n}});
  auto job = aether::detail::make_job<true>(
      aether::make_view<int, n, n>(values.data(), aether::layout_right{}), destination, true);
  job.tuning = forcing(CopyRoute::upload);
  // Two boxes a copy. On SYCL, Kokkos would wait once more than ten of their kernels were queued.
  job.tuning.stagingBytes = 1 << 19;

  const index_t before = aether::detail::staging_bytes_held();
  const aether::Stream stream;
  test::Gate gate(stream);
  for (int k = 0; k < 5; ++k) run_copy(job, aether::detail::check_copy("copy", job), stream);
  EXPECT_THAT(aether::detail::staging_bytes_held(),
              testing::AllOf(testing::Gt(0), testing::Le(before + 2 * job.tuning.stagingBytes)));
  gate.open();
  stream.sync();
  output.fetch();
  EXPECT_EQ(result[2 * 7 + 2 * n * 299], 7 * n + 299);
}

/// The device's share of a copy is held back at its first box. The host must get ahead of it.
TEST(Staging, PacksTheNextBoxWhileOneTravels) {
  if (aether::detail::gpu_build) GTEST_SKIP() << "only a CPU's kernel can be held back";
  static std::atomic<index_t> packed;
  static std::atomic<index_t> packed_before_unpacking;
  packed = 0;
  packed_before_unpacking = -1;
  std::vector<int> from(4000);
  std::vector<float> to(4000);
  auto destination = aether::make_view<float, dyn>(to.data(), to.size());
  auto job = aether::detail::make_job<true>(aether::make_view<int, dyn>(from.data(), from.size()),
                                            destination, true);
  aether::detail::Movers movers = *job.movers;
  movers.pack = {
      aether::detail::Mover::Kind::numeric, 4, 4,
      [](const void*, const void*, const aether::detail::RowSpan& row) { packed += row.count; }};
  movers.unpack.device = [](const void*, const void*, const aether::detail::StridedPlan&,
                            const aether::DeviceExecutionSpace&) {
    for (int wait = 0; wait < 10000 && packed < 3000; ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    index_t none = -1;
    packed_before_unpacking.compare_exchange_strong(none, packed);
  };
  job.movers = &movers;
  job.tuning = forcing(CopyRoute::upload);
  job.tuning.stagingBytes = 8000;
  const aether::Stream stream;
  run_copy(job, aether::detail::check_copy("copy", job), stream);
  stream.sync();
  // One box has arrived, and both halves of the host's buffer are full again.
  EXPECT_EQ(packed_before_unpacking, 3000);
}

TEST(HostCopy, KeepsItsThreadsInACallback) {
  static std::mutex mutex;
  static std::set<std::thread::id> threads;
  struct Recorder {
    Recorder& operator=(int) {
      const std::lock_guard lock(mutex);
      threads.insert(std::this_thread::get_id());
      return *this;
    }
  };
  std::vector<int> from(1 << 14);
  std::vector<Recorder> to(from.size());
  auto destination = aether::make_view<Recorder, dyn>(to.data(), to.size());
  auto job = aether::detail::make_job(aether::make_view<int, dyn>(from.data(), from.size()),
                                      destination, true);
  job.tuning.bytesPerThread = 1;
  const aether::detail::RoleScope callback({.alone = true, .inCallback = true});
  run_copy(job, aether::detail::check_copy("copy", job), {});
  EXPECT_EQ(threads.size(), Kokkos::DefaultHostExecutionSpace().concurrency());
}

}  // namespace random_copy_tests
