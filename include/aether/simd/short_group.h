#pragma once

// A Pack of indices that a kernel has computed cannot tell its spare lanes from real repeats. So
// the loop that calls the kernel for a short last group says so here.

#include <utility>

namespace aether::detail {

struct ShortGroup {
  /// 0 outside such a call.
  int width = 0;
  int count = 0;
};
extern constinit thread_local ShortGroup short_group;

/// Sets this thread's ShortGroup while it lives.
class ShortGroupScope {
 public:
  explicit ShortGroupScope(ShortGroup group) : outer_(std::exchange(short_group, group)) {}
  ShortGroupScope(const ShortGroupScope&) = delete;
  ShortGroupScope& operator=(const ShortGroupScope&) = delete;
  ~ShortGroupScope() { short_group = outer_; }

 private:
  ShortGroup outer_;
};

/// How many lanes of a Pack of this width stand for samples.
inline int lanes_in_use(int width) {
  return short_group.width == width ? short_group.count : width;
}

}  // namespace aether::detail
