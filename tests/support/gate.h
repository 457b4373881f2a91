#pragma once

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <aether/exec/stream.h>

#include <atomic>
#include <future>
#include <thread>

/// A test that holds a Gate. Its body may hold a KOKKOS_LAMBDA.
#define GATED_TEST(suite, name)                                        \
  void suite##name##Body();                                            \
  TEST(suite, name) { test::Gate::rehearseAndRun(suite##name##Body); } \
  void suite##name##Body()

namespace test {

/// Holds back all later work on a stream until it is opened or destroyed. If neither happens in
/// time, because the test's thread waits for that stream, it opens and the test fails.
class Gate {
 public:
  explicit Gate(const aether::StreamRef& stream,
                std::chrono::milliseconds timeout = std::chrono::seconds(20)) {
    if (rehearsing) return;
    stream.submitHost([opened = opened_.get_future().share(), timeout] {
      if (opened.wait_for(timeout) == std::future_status::timeout) {
        ADD_FAILURE() << "the gate timed out: something waited for the stream that it holds";
      }
    });
  }
  void open() { opened_.set_value(); }

  /// A GPU may wait for every stream when it first launches a kernel. So there `body` first runs
  /// with its gates open, and with its failures ignored.
  static void rehearseAndRun(void (*body)()) {
    if (aether::detail::gpu_build) {
      testing::TestPartResultArray ignored;
      const testing::ScopedFakeTestPartResultReporter reporter(&ignored);
      rehearsing = true;
      EXPECT_NO_THROW(body());
      rehearsing = false;
    }
    body();
  }

 private:
  static inline bool rehearsing = false;
  std::promise<void> opened_;
};

/// Slow work on a stream, which shows whether a later call has waited for it.
class Delay {
 public:
  explicit Delay(const aether::StreamRef& stream,
                 std::chrono::microseconds length = std::chrono::milliseconds(20)) {
    stream.submitHost([over = over_, length] {
      std::this_thread::sleep_for(length);
      *over = true;
    });
  }
  bool over() const { return *over_; }

 private:
  std::shared_ptr<std::atomic<bool>> over_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace test
