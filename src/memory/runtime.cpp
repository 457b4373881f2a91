#include <aether/core/error.h>
#include <aether/memory/disposal.h>
#include <aether/memory/runtime.h>
#include <aether/memory/thread_role.h>

#include <dlfcn.h>

#include <algorithm>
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
  if (exiting_from_work()) return skip_teardown_if_stuck();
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
  force_waiting_memory_free();
}

/// Kokkos will call back into this code when it stops, so a plug-in that holds it must stay mapped.
void stay_loaded() {
  Dl_info module{};
  if (dladdr(reinterpret_cast<void*>(&stay_loaded), &module) == 0) return;
  // This fails for the program itself, which needs no help; the second call forgets the failure.
  if (dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) dlerror();
}

void start(const char* function) {
  const bool ours = !Kokkos::is_initialized();
  if (ours && in_parallel_code()) {
    throw std::logic_error(join({"aether::", function, ": Kokkos cannot start inside a parallel ",
                                 "region; call Kokkos::initialize, or Aether, before it"}));
  }
  stay_loaded();
  if (ours) {
    Kokkos::initialize();
    std::atexit([] {
      if (!exiting_from_work() && !Kokkos::is_finalized()) Kokkos::finalize();
    });
  }
  std::atexit([] {
    if (exiting_from_work()) skip_teardown_if_stuck();
  });
  install_exit_watch();
  Kokkos::push_finalize_hook(release_everything);
}

}  // namespace

void require_kokkos(const char* function) {
  if (Kokkos::is_finalized()) throw_finalized(function);
  [[maybe_unused]] static const bool started = (start(function), true);
}

bool any_queue_busy() {
  const std::lock_guard lock(registry().mutex);
  return std::ranges::any_of(registry().live[static_cast<std::size_t>(Resource::Kind::queue)],
                             &Resource::busy);
}

std::string label_at(const volatile void* address) {
  const std::lock_guard lock(registry().mutex);
  for (const Resource* memory : registry().live[static_cast<std::size_t>(Resource::Kind::memory)]) {
    if (std::string label = memory->labelAt(address); !label.empty()) return label;
  }
  return {};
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
