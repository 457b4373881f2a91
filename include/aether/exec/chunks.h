#pragma once

// Threads a few large pieces of host work through Kokkos. The work is type-erased, so that Kokkos's
// launch code is compiled once and not for every kernel.

#include <aether/core/config.h>
#include <aether/core/function_ref.h>
#include <aether/memory/thread_role.h>

#include <atomic>
#include <exception>
#include <string>

namespace aether::detail {

/// Carries the first exception out of a parallel region, which it must not leave by itself.
class FirstError {
 public:
  /// Runs `work` as part of a kernel.
  void guard(FunctionRef<> work) noexcept;
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::atomic<bool> taken_ = false;
  std::exception_ptr error_;
};

/// The functor that Kokkos calls with a chunk's number and `Extra...`.
template <class Work, class... Extra>
struct ChunkKernel {
  Work work;
  FirstError* error;

  void operator()(int chunk, Extra... extra) const noexcept {
    error->guard([&] { work(chunk, extra...); });
  }
};

template <class Space>
using ChunkPolicy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;

/// Whether Kokkos may be asked to run `chunks` chunks. Within a kernel or a parallel region it
/// would hang or abort, unless the user has arranged for nesting and brought an instance of their
/// own.
template <class Space>
bool wakes_threads(const Space& space, int chunks) {
  if (chunks <= 1 || thread_role().alone) return false;
  return !in_parallel_code() || (may_nest_threads() && space != Space());
}

/// Runs every chunk on the calling thread, and shows them to Kokkos Tools as one kernel.
void run_alone(const std::string& label, int chunks, FunctionRef<int> work, bool reduces = false);

/// For a GPU's callback, which must not call Kokkos: runs the chunks on OpenMP's threads, if any.
void run_in_callback(int chunks, FunctionRef<int> work);

/// `label`, or nothing if no tool would see it: Kokkos copies a label at every launch.
const std::string& label_for_tools(const std::string& label);

/// Calls `work(chunk)` for every chunk and waits. A caller that names `Work` has it passed by
/// value, which spares the other threads a cache miss.
template <class Work = FunctionRef<int>, class Space>
void run_chunks(const std::string& label, const Space& space, int chunks,
                const std::type_identity_t<Work>& work) {
  if (!wakes_threads(space, chunks)) return run_alone(label, chunks, work);
  FirstError error;
  Kokkos::parallel_for(label_for_tools(label), ChunkPolicy<Space>(space, 0, chunks),
                       ChunkKernel<Work>{work, &error});
  error.rethrow();
}
extern template void run_chunks<FunctionRef<int>>(const std::string&, const HostExecutionSpace&,
                                                  int, const FunctionRef<int>&);

/// Where part `part` of `parts` nearly equal parts of `total` begins. The longer ones are
/// spread evenly, since a thread may take several neighbours.
constexpr index_t part_begin(index_t total, index_t parts, index_t part) {
  return total / parts * part + total % parts * part / parts;
}

}  // namespace aether::detail
