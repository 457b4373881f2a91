#include <aether/exec/capture.h>
#include <aether/memory/thread_role.h>

#include <atomic>

namespace aether::detail {
namespace {

constinit thread_local const Capture* current_capture = nullptr;
constinit std::atomic<std::uint32_t> captures_so_far = 0;

}  // namespace

// A number is odd, so that it differs from the zero of a copy that has seen none.
Capture::Capture(const StreamRef& stream)
    : outer_(std::exchange(current_capture, this)),
      stream_(stream),
      number_(captures_so_far.fetch_add(2, std::memory_order_relaxed) + 1) {}

Capture::~Capture() { current_capture = outer_; }

bool Capture::isNew(std::uint32_t& last) {
  if (captures_are_ready()) return false;
  return current_capture == nullptr ||
         std::exchange(last, current_capture->number_) != current_capture->number_;
}

const StreamRef& Capture::streamOr(const StreamRef& otherwise) {
  return current_capture != nullptr ? current_capture->stream_ : otherwise;
}

bool captures_are_ready() { return thread_role().queue != nullptr || in_parallel_code(); }

}  // namespace aether::detail
