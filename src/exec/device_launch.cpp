#include <aether/exec/device_launch.h>

#include "../memory/gpu_runtime.h"

namespace aether::detail {

void check_launch([[maybe_unused]] const std::string& label) {
#ifdef AETHER_DETAIL_HAS_GPU
  GpuRuntime::checkLaunch(label);
#endif
}

}  // namespace aether::detail
