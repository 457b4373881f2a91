#pragma once

// An ordered queue of work. WorkerQueue is the one for CPUs, and NativeQueue the one for GPUs.

#include <aether/exec/stream.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "backlog.h"
#include "faults.h"

namespace aether::detail {

/// Its work is numbered by tickets that rise. Events and Arrays may hold a Queue after its Stream
/// has ended: it is then closed, and has reached every ticket.
///
/// Where a member takes `space`, that is the instance on which the queue's work runs.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  enum class Role {
    stream,            ///< A Stream owns the instance.
    default_instance,  ///< A GPU's default instance.
    borrowed,          ///< A caller's instance on a GPU, which may end after any call.
  };

  explicit Queue(Role role) : role_(role) {}
  virtual ~Queue() = default;
  Role role() const { return role_; }

  virtual void submit(Work work, const DeviceExecutionSpace& space) = 0;
  virtual void submitHost(std::function<void()> work, const DeviceExecutionSpace& space) = 0;
  /// The same for the library's own host work, which must not wait for that of other queues. Where
  /// it would, this waits a while for the queue, and then does the work on the calling thread.
  virtual void submitOwnHost(std::function<void()> work, const DeviceExecutionSpace& space) {
    submitHost(std::move(work), space);
  }
  /// Calls the brief `check` after the work so far, and before anyone learns that this is done.
  /// Later work need not wait for it. What it throws is the queue's failure.
  virtual void submitCheck(std::function<void()> check, const DeviceExecutionSpace& space) {
    submitHost(std::move(check), space);
  }
  /// Runs the checks up to `ticket`, which another queue's check knows to have been reached.
  virtual void runChecks(Ticket) {}
  /// Makes later work wait until `other` has reached `ticket`, without blocking the caller.
  virtual void wait(Queue& other, Ticket ticket, const DeviceExecutionSpace& space) = 0;
  /// Keeps `object` alive until the work so far has finished.
  virtual void keep(std::shared_ptr<const void> object) = 0;

  /// Comes after all that Aether has enqueued.
  virtual Ticket latest() = 0;
  /// The last work so far of which only its end will show whether it has failed.
  virtual Ticket lastFallible() { return latest(); }
  /// Comes after kernels that were launched on the instance directly, too.
  virtual Ticket record(const DeviceExecutionSpace& space) = 0;
  /// The same on the queue's own instance, so not for a borrowed one.
  virtual Ticket recordOwn() = 0;
  virtual bool reached(Ticket ticket) = 0;
  virtual bool idle() = 0;

  /// These block. They throw std::logic_error where the wait could never end.
  void await(Ticket ticket);
  void drain();

  /// Not for a borrowed or a closed queue.
  virtual DeviceExecutionSpace space() = 0;
  /// The user has the instance, and what they launch on it must follow the queue's work.
  virtual void handOutSpace() {}
  /// Waits for the work and lets go of the instance.
  virtual void close() noexcept = 0;
  virtual bool closed() const = 0;

  /// Whether the calling thread is running this queue's work.
  bool isCurrent() const;

  /// Throws std::logic_error on a thread that must not call the GPU's runtime.
  static void requireOutsideCallback();

  const std::shared_ptr<FaultLog>& faults() const { return faults_; }
  Backlog& backlog() { return backlog_; }

 protected:
  virtual void block(Ticket ticket) = 0;
  virtual void blockUntilIdle() = 0;

  void fail(Ticket ticket, std::exception_ptr error) {
    faults_->add(ticket, std::make_shared<Fault>(std::move(error)));
  }

 private:
  class Wait;

  void requireMayBlock() const;

  Role role_;
  // What this queue's work is blocked on, under Wait's lock.
  Queue* awaited_ = nullptr;
  Ticket awaitedTicket_ = 0;
  std::shared_ptr<FaultLog> faults_ = std::make_shared<FaultLog>();
  Backlog backlog_;
};

/// std::erase_if for a condition that asks a queue, and so may throw: the others then stay whole.
template <class T, class Condition>
void drop_if(std::vector<T>& all, const Condition& drops) {
  auto kept = all.begin();
  for (T& one : all) {
    if (!drops(one)) std::swap(*kept++, one);
  }
  all.erase(kept, all.end());
}

/// The queue of a Stream.
std::shared_ptr<Queue> make_queue(const DeviceExecutionSpace& space);

/// The queue of a bare instance, and that of the default one. Null on a CPU, where instances finish
/// their work before they return.
std::shared_ptr<Queue> queue_of_instance(const DeviceExecutionSpace& space);
Queue* default_queue();

}  // namespace aether::detail
