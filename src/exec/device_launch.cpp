#include <aether/exec/device_launch.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "../memory/gpu_runtime.h"

namespace aether::detail {

#ifdef AETHER_DETAIL_HAS_GPU

namespace {

/// Keeps other threads from launching on one instance. A launch may block, so instances share no
/// lock.
class LaunchTurn {
 public:
  explicit LaunchTurn(const DeviceExecutionSpace& space)
      : instance_(Kokkos::Tools::Experimental::device_id(space)) {
    std::unique_lock lock(turns().mutex);
    turns().ended.wait(lock, [&] { return std::ranges::count(turns().taken, instance_) == 0; });
    turns().taken.push_back(instance_);
  }
  LaunchTurn(const LaunchTurn&) = delete;
  ~LaunchTurn() {
    const std::lock_guard lock(turns().mutex);
    std::erase(turns().taken, instance_);
    turns().ended.notify_all();
  }

 private:
  struct Turns {
    std::mutex mutex;
    std::condition_variable ended;
    std::vector<std::uint32_t> taken;
  };

  /// Never destroyed, since an object with static storage may launch during exit.
  static Turns& turns() {
    static auto* const all = new Turns;
    return *all;
  }

  std::uint32_t instance_;
};

}  // namespace

void launch_checked(const std::string& label, const DeviceExecutionSpace& space,
                    FunctionRef<> launch) {
  const LaunchTurn turn(space);
  const int before = GpuRuntime::pendingError();
  launch();
  GpuRuntime::checkLaunch(label, before);
}

#else

void launch_checked(const std::string&, const DeviceExecutionSpace&, FunctionRef<> launch) {
  launch();
}

#endif

}  // namespace aether::detail
