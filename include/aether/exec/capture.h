#pragma once

// Expressions and an Accumulator's views make their Arrays ready when a kernel captures them, which
// they can tell only by being copied.

#include <aether/exec/stream.h>

namespace aether::detail {

/// While it lives, what this thread copies is for one kernel on `stream`.
class Capture {
 public:
  explicit Capture(const StreamRef& stream);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  /// Whether a copy has to make its Array ready: not within a kernel or a stream's work, nor twice
  /// for one Capture. `last` is the copy's own note of that.
  static bool isNew(std::uint32_t& last);
  /// The stream of the thread's Capture, if it has one.
  static const StreamRef& streamOr(const StreamRef& otherwise);

 private:
  const Capture* outer_;
  const StreamRef& stream_;
  std::uint32_t number_;
};

struct NoCapture {
  explicit NoCapture(const StreamRef&) {}
};
template <class Function>
using CaptureFor = std::conditional_t<std::is_trivially_copyable_v<Function>, NoCapture, Capture>;

/// Whether the thread runs a kernel or a stream's work, whose captures are ready already.
bool captures_are_ready();

/// Host loops take their function by reference, so they copy it for the sake of such captures.
template <class Function>
void ready_captures([[maybe_unused]] const Function& function) {
  if constexpr (std::is_copy_constructible_v<Function> && !std::is_trivially_copyable_v<Function>) {
    if (!captures_are_ready()) static_cast<void>(Function(function));
  }
}

}  // namespace aether::detail
