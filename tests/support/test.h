#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <aether/core/make_view.h>

#include <numeric>
#include <random>
#include <vector>

using aether::dyn;
using aether::index_t;

/// A test whose body may hold a KOKKOS_LAMBDA, which nvcc refuses in TEST's private member.
#define KERNEL_TEST(suite, name)             \
  void suite##name##Body();                  \
  TEST(suite, name) { suite##name##Body(); } \
  void suite##name##Body()

#define EXPECT_THROWS_WITH(statement, Exception, text) \
  EXPECT_THAT([&] { statement; }, testing::ThrowsMessage<Exception>(testing::HasSubstr(text)))

#define EXPECT_REFUSED(statement, text) EXPECT_THROWS_WITH(statement, std::invalid_argument, text)

namespace test {

template <class T>
std::vector<T> counting(std::size_t size, std::size_t first = 0) {
  std::vector<T> values(size);
  for (std::size_t k = 0; k < size; ++k) values[k] = static_cast<T>(first + k);
  return values;
}

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  /// From `low` to `high`, both included.
  index_t integer(index_t low, index_t high) {
    return std::uniform_int_distribution<index_t>(low, high)(engine_);
  }
  double real(double low = -1, double high = 1) {
    return std::uniform_real_distribution<double>(low, high)(engine_);
  }
  bool oneIn(index_t n) { return integer(1, n) == 1; }
  std::mt19937_64& engine() { return engine_; }

 private:
  std::mt19937_64 engine_;
};

/// Sets AETHER_MIRROR for the Arrays that are made while it lives.
class MirrorMode {
 public:
  explicit MirrorMode(const char* mode) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, mode, 1);
  }
  MirrorMode(const MirrorMode&) = delete;
  ~MirrorMode() { setenv(name, before_.c_str(), 1); }

 private:
  static constexpr const char* name = "AETHER_MIRROR";
  std::string before_;
};

/// The offset of every element of a strided array, the first index fastest.
template <class Sizes>
std::vector<index_t> offsets_of(const Sizes& shape, const Sizes& strides, index_t origin = 0) {
  std::vector<index_t> offsets{origin};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<index_t> longer;
    longer.reserve(offsets.size() * shape[axis]);
    for (index_t k = 0; k < shape[axis]; ++k) {
      for (const index_t offset : offsets) longer.push_back(offset + k * strides[axis]);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

}  // namespace test
