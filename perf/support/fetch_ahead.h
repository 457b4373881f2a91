#pragma once

#include <cstddef>
#include <cstdint>

namespace perf {

/// A rival's prefetch of the block after its own, a few cache lines at each step.
class FetchAhead {
 public:
  FetchAhead(const void* block, std::size_t bytes, std::size_t steps)
      : next_(reinterpret_cast<std::uintptr_t>(block) + bytes),
        end_(next_ + bytes),
        lines_((bytes / line + steps - 1) / steps) {}

  void step() {
    for (std::size_t k = 0; k < lines_ && next_ < end_; ++k, next_ += line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the last block has no successor
      __builtin_prefetch(reinterpret_cast<const void*>(next_), 0, 2);
    }
  }

 private:
  static constexpr std::size_t line = 64;
  std::uintptr_t next_;
  std::uintptr_t end_;
  std::size_t lines_;
};

}  // namespace perf
