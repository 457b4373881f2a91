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
  int exitStatus = EXIT_FAILURE;
};

constinit thread_local ThreadState thread_state;

void notice_exit() {
  thread_state.exiting = in_parallel_code() || thread_state.role.queue != nullptr;
}

/// `exit` destroys the calling thread's objects before anything else, and without unwinding it.
struct ExitWatch {
  ~ExitWatch() { notice_exit(); }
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

bool exiting_from_work() { return thread_state.exiting; }

void skip_teardown_if_stuck() {
  if (!in_parallel_code() && !thread_state.role.inCallback) return;
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(thread_state.exitStatus);
}

}  // namespace aether::detail
