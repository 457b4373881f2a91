#include <aether/exec/chunks.h>

namespace aether::detail {

void run_alone(const std::string& label, ChunkWork<> work) {
  const bool profiled = Kokkos::Tools::profileLibraryLoaded();
  std::uint64_t kernel = 0;
  FirstError error;
  if (profiled) Kokkos::Tools::beginParallelFor(label, 0, &kernel);
  work.reportingTo(error)(0);
  if (profiled) Kokkos::Tools::endParallelFor(kernel);
  error.rethrow();
}

template void run_chunks(const std::string&, const HostExecutionSpace&, int, ChunkWork<>);

}  // namespace aether::detail
