#include <aether/exec/device_launch.h>

#include "../memory/gpu_runtime.h"

namespace aether::detail {

void launch_checked([[maybe_unused]] const std::string& label, FunctionRef<> launch) {
#ifdef AETHER_DETAIL_HAS_GPU
  const int before = GpuRuntime::pendingError();
  launch();
  GpuRuntime::checkLaunch(label, before);
#else
  launch();
#endif
}

}  // namespace aether::detail
