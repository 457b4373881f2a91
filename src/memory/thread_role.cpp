#include <aether/core/config.h>
#include <aether/memory/thread_role.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace aether::detail {
namespace {

struct ThreadState {
  ThreadRole role;
  bool watched = false;
  bool exiting = false;
  /// The thread or the process is ending, and OpenMP has not been asked whether inside a region.
  bool ending = false;
  int exitStatus = EXIT_FAILURE;
};

constinit thread_local ThreadState thread_state;

bool stranded_by_fork = false;

void notice_exit() {
  thread_state.exiting = in_parallel_code() || thread_state.role.queue != nullptr;
  thread_state.ending = false;
}

/// `exit` destroys the calling thread's objects before anything else, and without unwinding it. So
/// does the plain end of a pool's thread, where a call to LLVM's or Intel's OpenMP would crash.
struct ExitWatch {
  ~ExitWatch() {
    thread_state.exiting = thread_state.role.inKernel || thread_state.role.queue != nullptr;
    thread_state.ending = !thread_state.exiting;
  }
};

int openmp_level() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_level();
#else
  return 0;
#endif
}

}  // namespace

const ThreadRole& thread_role() { return thread_state.role; }

RoleScope::RoleScope(const ThreadRole& role) : outer_(std::exchange(thread_state.role, role)) {
  if (!std::exchange(thread_state.watched, true)) {
    thread_local const ExitWatch watch;
  }
}

RoleScope::~RoleScope() { thread_state.role = outer_; }

bool in_parallel_code() { return thread_state.role.inKernel || openmp_level() > 0; }

bool is_free_caller() {
  const ThreadRole& role = thread_state.role;
  return role.queue == nullptr && !role.inKernel && !role.holdsArray;
}

void continue_after_fork(bool work_was_cut_off) {
  thread_state.role.alone = true;
  stranded_by_fork = work_was_cut_off;
}

bool may_nest_threads() {
#ifdef KOKKOS_ENABLE_OPENMP
  return !thread_state.role.inKernel && omp_get_level() == 1 && omp_get_max_active_levels() > 1;
#else
  return false;
#endif
}

void watch_team_for_exit([[maybe_unused]] int threads) {
#ifdef KOKKOS_ENABLE_OPENMP
#pragma omp parallel num_threads(threads)
  {
    const RoleScope watched(thread_role());
  }
#endif
}

void install_exit_watch() {
#ifdef __GLIBC__
  on_exit([](int status, void*) { thread_state.exitStatus = status; }, nullptr);
#endif
  std::atexit(notice_exit);
}

bool exiting_from_work() {
  return thread_state.exiting || stranded_by_fork ||
         (thread_state.ending && !thread_state.role.inKernel && openmp_level() > 0);
}

void skip_teardown_if_stuck() {
  if (!stranded_by_fork && !in_parallel_code() && !thread_state.role.inCallback) return;
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(thread_state.exitStatus);
}

}  // namespace aether::detail
