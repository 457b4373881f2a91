#include <aether/exec/chunks.h>
#include <aether/simd/register.h>
#include <aether/simd/short_group.h>

namespace aether::detail {

void FirstError::guard(FunctionRef<> work) noexcept {
  ThreadRole role = thread_role();
  role.inKernel = true;
  const RoleScope scope(role);
  const ShortGroupScope whole_groups({});  // This kernel may run inside another's short group.
  try {
    work();
  } catch (...) {
    if (!taken_.exchange(true)) error_ = std::current_exception();
  }
  fence_streams();
}

void run_alone(const std::string& label, int chunks, FunctionRef<int> work, bool reduces) {
  namespace tools = Kokkos::Tools;
  // A tool may fence around each kernel.
  const bool shown =
      tools::profileLibraryLoaded() && !in_parallel_code() && !thread_role().inCallback;
  std::uint64_t kernel = 0;
  FirstError error;
  if (shown) (reduces ? tools::beginParallelReduce : tools::beginParallelFor)(label, 0, &kernel);
  error.guard([&] {
    for (int chunk = 0; chunk < chunks; ++chunk) work(chunk);
  });
  if (shown) (reduces ? tools::endParallelReduce : tools::endParallelFor)(kernel);
  error.rethrow();
}

void run_in_callback(int chunks, FunctionRef<int> work) {
  const ThreadRole role = thread_role();
  FirstError error;
#ifdef KOKKOS_ENABLE_OPENMP
#pragma omp parallel for num_threads(chunks) if (chunks > 1)
#endif
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const RoleScope scope(role);
    error.guard([&] { work(chunk); });
  }
  error.rethrow();
}

const std::string& label_for_tools(const std::string& label) {
  static const auto& none = *new std::string;
  return Kokkos::Tools::profileLibraryLoaded() ? label : none;
}

template void run_chunks<FunctionRef<int>>(const std::string&, const HostExecutionSpace&, int,
                                           const FunctionRef<int>&);

}  // namespace aether::detail
