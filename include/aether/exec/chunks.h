#pragma once

// Threads a few large pieces of host work through Kokkos. The work is type-erased, so that Kokkos's
// launch code is compiled once and not for every kernel.

#include <aether/core/config.h>

#include <atomic>
#include <exception>
#include <string>

namespace aether::detail {

using HostExecutionSpace = Kokkos::DefaultHostExecutionSpace;

/// Carries the first exception out of a parallel region, which it must not leave by itself.
class FirstError {
 public:
  void capture() noexcept {
    if (!taken_.exchange(true)) error_ = std::current_exception();
  }
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::atomic<bool> taken_ = false;
  std::exception_ptr error_;
};

/// A reference to a callable that takes a chunk's number and `Extra...`.
template <class... Extra>
class ChunkWork {
 public:
  template <class Function>
    requires(!std::is_same_v<Function, ChunkWork>)
  ChunkWork(const Function& function)
      : function_(&function), call_([](const void* erased, int chunk, Extra... extra) {
          (*static_cast<const Function*>(erased))(chunk, extra...);
        }) {}

  ChunkWork reportingTo(FirstError& error) const {
    ChunkWork copy = *this;
    copy.error_ = &error;
    return copy;
  }

  void operator()(int chunk, Extra... extra) const noexcept {
    try {
      call_(function_, chunk, extra...);
    } catch (...) {
      error_->capture();
    }
  }

 private:
  const void* function_;
  void (*call_)(const void*, int, Extra...);
  FirstError* error_ = nullptr;
};

/// Runs one chunk on the calling thread, and shows it to Kokkos Tools as a kernel.
void run_alone(const std::string& label, ChunkWork<> work);

/// Calls `work(chunk)` for every chunk and waits. A single chunk wakes no thread.
template <class Space>
void run_chunks(const std::string& label, const Space& space, int chunks, ChunkWork<> work) {
  if (chunks == 1) return run_alone(label, work);
  FirstError error;
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(space, 0, chunks),
                       work.reportingTo(error));
  error.rethrow();
}
extern template void run_chunks(const std::string&, const HostExecutionSpace&, int, ChunkWork<>);

/// Where part `part` of `parts` nearly equal parts of `total` begins.
constexpr index_t part_begin(index_t total, index_t parts, index_t part) {
  return total / parts * part + (part < total % parts ? part : total % parts);
}

}  // namespace aether::detail
