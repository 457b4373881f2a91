#include <aether/array/copy.h>

namespace aether::detail {

void launch_copy(const CopyJob& job, const Operand& source, const Operand& destination,
                 const StreamRef& stream) {
  const StridedPlan plan = check_copy("copy", job);
  launch("copy", std::array{source, destination}, stream, [&] { run_copy(job, plan, stream); });
}

}  // namespace aether::detail
