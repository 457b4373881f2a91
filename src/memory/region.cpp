#include <aether/core/error.h>
#include <aether/memory/region.h>
#include <aether/memory/thread_role.h>

namespace aether::detail {
namespace {

thread_local bool inside_region = false;

}  // namespace

bool Region::open(const char* function) {
  // A tool keeps one stack of regions, and may fence at each: neither suits a kernel or a queue.
  const ThreadRole& role = thread_role();
  if (inside_region || in_parallel_code() || role.inCallback || role.queue != nullptr) return false;
  Kokkos::Profiling::pushRegion(join({"aether::", function}));
  inside_region = true;
  return true;
}

void Region::close() {
  inside_region = false;
  Kokkos::Profiling::popRegion();
}

}  // namespace aether::detail
