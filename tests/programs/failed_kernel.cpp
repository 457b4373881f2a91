// After a kernel has failed on a GPU, no wait for it may return as if its results had arrived.

#include <aether/aether.h>

#include <thread>

#include "expect.h"

namespace failed_kernel {

inline void fail_while_writing(aether::Array<double>& x, const aether::Stream& stream) {
  const auto view = x.deviceView(aether::write, stream);
  aether::parallel_for(
      "fails", x.samples(),
      KOKKOS_LAMBDA(aether::index_t i) {
        if (i == 2) Kokkos::abort("as intended");
        view(i) = 1;
      },
      stream);
}

template <class Call>
bool throws(const Call& call) {
  try {
    call();
  } catch (const std::runtime_error&) {
    return true;
  }
  return false;
}

}  // namespace failed_kernel

int main() {
  using failed_kernel::throws;
  aether::Array<double> x(4, aether::pinned);
  const aether::Stream stream;
  aether::Event done;
  // The failure may already reach a call that enqueues.
  const bool early = throws([&] {
    failed_kernel::fail_while_writing(x, stream);
    done = stream.record();
  });
  expect(early || throws([&] {
           while (!done.ready()) std::this_thread::yield();
         }),
         "polling throws");
  expect(early || throws([&] { done.sync(); }), "Event::sync throws");
  expect(throws([&] { stream.ready(); }), "Stream::ready throws");
  std::_Exit(0);  // Kokkos cannot stop on such a device.
}
