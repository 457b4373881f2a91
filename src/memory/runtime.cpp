#include <aether/core/error.h>
#include <aether/memory/runtime.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <unordered_set>

namespace aether::detail {
namespace {

struct Registry {
  std::mutex mutex;
  std::array<std::unordered_set<Resource*>, 2> live;  // by Resource::Kind
};

/// Never destroyed, since resources with static storage may leave it at any time during exit.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

void release_everything() {
  for (auto& resources : registry().live) {
    while (true) {
      // Releasing one resource can destroy others, so the lock is not held meanwhile.
      std::unique_lock lock(registry().mutex);
      if (resources.empty()) break;
      Resource* const resource = resources.extract(resources.begin()).value();
      lock.unlock();
      resource->release();
    }
  }
}

void start() {
  if (!Kokkos::is_initialized()) {
    Kokkos::initialize();
    std::atexit([] {
      if (!Kokkos::is_finalized()) Kokkos::finalize();
    });
  }
  Kokkos::push_finalize_hook(release_everything);
}

}  // namespace

void require_kokkos(const char* function) {
  if (Kokkos::is_finalized()) throw_finalized(function);
  [[maybe_unused]] static const bool started = (start(), true);
}

void throw_finalized(const char* function) {
  throw std::logic_error(join({"aether::", function, ": Kokkos has been finalized"}));
}

void Resource::enlist() {
  const std::lock_guard lock(registry().mutex);
  registry().live[static_cast<std::size_t>(kind_)].insert(this);
}

void Resource::delist() noexcept {
  const std::lock_guard lock(registry().mutex);
  registry().live[static_cast<std::size_t>(kind_)].erase(this);
}

}  // namespace aether::detail
