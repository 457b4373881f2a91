#pragma once

// What the calling thread is in the middle of, which decides whether it may wake threads, wait or
// free memory.

namespace aether::detail {

class Queue;

struct ThreadRole {
  /// It runs a chunk of one of Aether's host kernels.
  bool inKernel = false;
  /// Host kernels stay on this thread.
  bool alone = false;
  /// It was called back by a GPU's runtime, and must call neither that nor Kokkos.
  bool inCallback = false;
  /// It holds an Array's lock, which a stream's work may need.
  bool holdsArray = false;
  /// The queue whose work it runs.
  Queue* queue = nullptr;
};

const ThreadRole& thread_role();

/// Gives the calling thread a role while it lives.
class RoleScope {
 public:
  explicit RoleScope(const ThreadRole& role);
  RoleScope(const RoleScope&) = delete;
  RoleScope& operator=(const RoleScope&) = delete;
  ~RoleScope();

 private:
  ThreadRole outer_;
};

/// Whether this is one of Aether's kernels or any OpenMP region, which may be a kernel of Kokkos's.
bool in_parallel_code();

/// Whether this is the program's own thread, on which no work of Aether's can be waiting.
bool is_free_caller();

/// For the thread that a forked child is left with. OpenMP's threads are gone, so it works alone.
/// If work was cut off, it must wait for nothing, as after an `exit` from work.
void continue_after_fork(bool work_was_cut_off);

/// Whether this is an outermost OpenMP region of the user's, in which they have allowed nesting.
bool may_nest_threads();

/// Lets `exiting_from_work` see an `exit` on any of this thread's OpenMP team of `threads`, even
/// from a plain Kokkos kernel.
void watch_team_for_exit(int threads);

/// Call this once, after registering the exit handlers that use the two functions below.
void install_exit_watch();

/// Whether this thread has called `exit` from a kernel or from a stream's work. That work will
/// never finish, so from then on the thread must wait for nothing.
bool exiting_from_work();

/// After such an `exit`, ends the process with its status if the destructors of Kokkos or of the
/// GPU's runtime would wait for the unfinished work.
void skip_teardown_if_stuck();

}  // namespace aether::detail
