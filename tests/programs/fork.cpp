// After fork, a call works or throws.

#include <aether/aether.h>

#include <sys/wait.h>
#include <unistd.h>

#include <future>

#include "expect.h"

// In a child, what the parent's other threads hold would count as leaked.
bool is_child = false;
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return is_child ? 1 : 0; }

namespace fork_tests {

template <class Work>
bool throws(const Work& work) {
  try {
    work();
    return false;
  } catch (const std::logic_error& error) {
    return std::string_view(error.what()).find("fork") != std::string_view::npos;
  }
}

/// The child leaves through `exit`, so that its handlers run too.
template <class Work>
void in_child(const Work& work, const char* what) {
  const pid_t child = fork();
  if (child == 0) {
    is_child = true;
    alarm(60);
    work();
    std::exit(0);
  }
  int status = 1;
  waitpid(child, &status, 0);
  expect(status == 0, what);
}

}  // namespace fork_tests

int main() {
  using namespace fork_tests;
  constexpr int n = 100'000;
  aether::Array<int> x(n);
  const aether::Stream stream;
  aether::assign(x, 1, stream);
  expect(sum(x) == n, "the parent has started its threads");
  stream.sync();

  if (!aether::detail::gpu_build) {
    in_child(
        [&] {
          x += 1;
          expect(sum(x) == 2 * n, "the child computes");
          aether::Array<int> offsets(n);
          expect(aether::exclusive_scan(x, offsets) == 2 * n, "the child scans");
          expect(max(aether::argsort(offsets)) == n - 1, "the child sorts");
          expect(throws([&] { aether::assign(x, 3, stream); }), "an old Stream throws");
        },
        "a child of an idle parent works");
  }

  std::promise<void> opened;
  stream.submitHost([open = opened.get_future().share()] { open.wait(); });
  aether::assign(x, 5, stream);
  in_child(
      [&] { expect(throws([&] { static_cast<void>(sum(x)); }), "queued work is not awaited"); },
      "a child of a busy parent throws");
  opened.set_value();
  expect(sum(x) == 5 * n, "the parent goes on");
  return 0;
}
