#include <aether/core/error.h>
#include <aether/memory/disposal.h>
#include <aether/memory/runtime.h>
#include <aether/memory/thread_role.h>

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <thread>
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
  release_foreign_owners();
  force_waiting_memory_free();
}

/// Null, or why this forked child cannot use Kokkos.
const char* spoilt_by_fork = nullptr;

std::unordered_set<Resource*>& live_queues() {
  return registry().live[static_cast<std::size_t>(Resource::Kind::queue)];
}

/// A stream's thread may still be tidying up after work that the caller has waited for.
void before_fork() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  std::unique_lock lock(registry().mutex);
  while (std::ranges::any_of(live_queues(), &Resource::atWork) &&
         std::chrono::steady_clock::now() < deadline) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  lock.release();
}

void after_fork_in_child() {
  if (gpu_build) spoilt_by_fork = "a GPU cannot be used after fork";
  if (std::ranges::any_of(live_queues(), &Resource::atWork)) {
    spoilt_by_fork = "a Stream was at work during fork; sync it beforehand";
  }
  for (Resource* queue : std::exchange(live_queues(), {})) queue->inheritAfterFork();
  continue_after_fork(spoilt_by_fork != nullptr);
  registry().mutex.unlock();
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
  pthread_atfork(before_fork, [] { registry().mutex.unlock(); }, after_fork_in_child);
  Kokkos::push_finalize_hook(release_everything);
}

}  // namespace

void require_kokkos(const char* function) {
  if (Kokkos::is_finalized()) throw_finalized(function);
  if (spoilt_by_fork != nullptr) {
    throw std::logic_error(join({"aether::", function, ": ", spoilt_by_fork}));
  }
  [[maybe_unused]] static const bool started = (start(function), true);
}

bool any_queue_busy() {
  const std::lock_guard lock(registry().mutex);
  return std::ranges::any_of(live_queues(), &Resource::busy);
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
