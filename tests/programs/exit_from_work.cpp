// exit_from_work host|kernel|kokkos aether|program: a library calls exit(0) from a stream's host
// work, kernel or plain Kokkos kernel, while other work waits for it. The second argument says who
// started Kokkos.

#include <aether/aether.h>

#include <unistd.h>

#include <future>

#include "expect.h"

int main(int argc, char** argv) {
  expect(argc == 3, "two arguments");
  alarm(120);
  if (std::string_view(argv[2]) == "program") Kokkos::initialize();
  static aether::Array<double> outlives_main(1000);
  static const aether::Stream exiting;
  static const aether::Stream waiting;
  outlives_main.fill(0);  // A GPU may wait for every stream when it first launches a kernel.
  std::promise<void> all_queued;
  exiting.submitHost([queued = all_queued.get_future().share()] { queued.wait(); });
  if (std::string_view(argv[1]) == "host") {
    exiting.submitHost([] { std::exit(0); });
  } else {
#ifndef AETHER_DETAIL_HAS_GPU
    const auto last_one_exits = [](aether::index_t i) {
      if (i == 999) std::exit(0);
    };
    if (std::string_view(argv[1]) == "kernel") {
      aether::parallel_for("exit", 1000, last_one_exits, exiting);
    } else {
      exiting.submit([=](const aether::DeviceExecutionSpace& space) {
        Kokkos::parallel_for("exit", Kokkos::RangePolicy<>(space, 0, 1000), last_one_exits);
      });
    }
#endif
  }
  outlives_main.fill(1, exiting);
  outlives_main.fill(2, waiting);
  // Taken first, since exit may destroy the statics as soon as the work is let go.
  const aether::StreamRef waited_for = waiting;
  all_queued.set_value();
  waited_for.sync();
  expect(false, "the work ends the process");
  return 1;
}
