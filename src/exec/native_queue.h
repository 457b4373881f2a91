#pragma once

// A queue on a GPU: the native stream orders the work, and events tell how far it has come.

#include <aether/memory/disposal.h>
#include <aether/memory/runtime.h>
#include <aether/memory/thread_role.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>
#include <vector>

#include "callback_traffic.h"
#include "queue.h"

namespace aether::detail {

/// Every event that outlives a call is recorded on a stream that this queue keeps alive, and is
/// destroyed before that stream. For a borrowed instance that is a stream of its own, which does
/// nothing but follow the caller's.
template <class Runtime>
class NativeQueue final : public Queue, Resource {
  using NativeStream = typename Runtime::Stream;
  using NativeEvent = std::shared_ptr<typename Runtime::Event>;
  using Traffic = CallbackTraffic<Runtime>;

 public:
  NativeQueue(Role role, const DeviceExecutionSpace& space)
      : Queue(role), Resource(Kind::queue), given_(Runtime::streamOf(space)), own_(given_) {
    if (role == Role::borrowed) {
      own_ = Runtime::createBeside(*given_);
    } else {
      space_ = space;
    }
    enlist();
  }
  ~NativeQueue() override { close(); }

  bool serves(const DeviceExecutionSpace& space) const {
    return given_ && Runtime::same(*given_, Runtime::streamOf(space));
  }

  void submit(Work work, const DeviceExecutionSpace& space) override {
    reap();
    recordIfBehind();
    auto kept = std::make_shared<Work>(std::move(work));
    std::exception_ptr error;
    try {
      (*kept)(space);
    } catch (...) {
      error = std::current_exception();
    }
    std::unique_lock lock(mutex_);
    if (error) fail(lastFallible_ = issued_ + 1, error);
    addPoint(&space, std::move(kept));
    lock.unlock();
    // A bare instance has no `sync` to report to.
    if (role() != Role::stream) faults()->rethrow();
  }

  void submitHost(std::function<void()> work, const DeviceExecutionSpace& space) override {
    reap();
    recordIfBehind();
    callBack(std::move(work), space, Traffic::enter(next(space)));
  }

  void submitOwnHost(std::function<void()> work, const DeviceExecutionSpace& space) override {
    reap();
    recordIfBehind();
    if (!Traffic::onlyElsewhere(next(space))) return callBack(std::move(work), space, nullptr);
    const Ticket ticket = record(space);
    // The user may have tied the streams together with the runtime's own calls, and the host work
    // may in turn wait for this thread.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (!reached(ticket)) {
      if (std::chrono::steady_clock::now() > deadline) Traffic::followAll(next(space));
      if (!Traffic::onlyElsewhere(next(space))) return callBack(std::move(work), space, nullptr);
      std::this_thread::yield();
    }
    const auto call = std::make_shared<HostCall>(HostCall{std::move(work), this, ticket});
    HostCall::run(call.get());
    dispose_of_captures(call);
  }

  void submitCheck(std::function<void()> check, const DeviceExecutionSpace& space) override {
    reap();
    const std::lock_guard lock(mutex_);
    {
      const std::lock_guard checking(checksMutex());
      checks_.push_back({std::move(check), this, lastFallible_ = issued_ + 1});
      hasChecks_ = true;
    }
    addPoint(&space, nullptr);
  }

  /// Under its lock, so that no thread sees a ticket reached before its failure is known.
  void runChecks(Ticket reached) override {
    if (!hasChecks_) return;
    const std::lock_guard checking(checksMutex());
    for (; !checks_.empty() && checks_.front().ticket <= reached; checks_.pop_front()) {
      HostCall::run(&checks_.front());
    }
    hasChecks_ = !checks_.empty();
  }

  void wait(Queue& other, Ticket ticket, const DeviceExecutionSpace& space) override {
    auto& earlier = static_cast<NativeQueue&>(other);
    // The default instance may see no other call that would recycle its events.
    earlier.reap();
    reap();
    const NativeEvent event = earlier.eventFor(ticket);
    if (!event) return;
    recordIfBehind();
    event->holdUp(Runtime::streamOf(space));
    if (const auto awaited = earlier.placeOf(ticket)) Traffic::follow(next(space), *awaited);
    if (role() != Role::default_instance) record(space);
  }

  void keep(std::shared_ptr<const void> object) override {
    const std::lock_guard lock(mutex_);
    if (points_.empty() || (!thread_role().inCallback && !points_.back().event->pending())) return;
    points_.back().kept.push_back(std::move(object));
  }

  /// Calls without a stream launch on the default instance directly. Their event is recorded only
  /// if someone asks for it.
  Ticket latest() override {
    const std::lock_guard lock(mutex_);
    return role() == Role::default_instance ? ++issued_ : issued_;
  }

  Ticket lastFallible() override { return lastFallible_; }

  Ticket record(const DeviceExecutionSpace& space) override {
    reap();
    const std::lock_guard lock(mutex_);
    return addPoint(&space, nullptr);
  }

  Ticket recordOwn() override {
    reap();
    const std::lock_guard lock(mutex_);
    return own_ ? addPoint(nullptr, nullptr) : issued_;
  }

  bool reached(Ticket ticket) override { return eventFor(ticket) == nullptr; }

  bool idle() override {
    reap();
    const std::lock_guard lock(mutex_);
    return !own_ || Runtime::idle(*own_);
  }

  DeviceExecutionSpace space() override { return space_.value(); }

  void close() noexcept override {
    delist();
    if (closed()) return;
    if (exiting_from_work()) return abandon();
    try {
      blockUntilIdle();
    } catch (...) {
      fail(0, std::current_exception());
    }
    faults()->printLost();
    std::deque<Point> left;  // Destroyed after the lock is gone, as is the instance.
    std::optional<DeviceExecutionSpace> last;
    const std::lock_guard lock(mutex_);
    left.swap(points_);
    for (Point& point : left) point.event.reset();
    spare_.clear();
    if (role() == Role::borrowed) Runtime::destroy(*own_);
    own_.reset();
    given_.reset();
    last.swap(space_);
  }

  bool closed() const override {
    const std::lock_guard lock(mutex_);
    return !own_;
  }

 private:
  using Objects = std::vector<std::shared_ptr<const void>>;

  struct Point {
    Ticket ticket;
    NativeEvent event;
    Objects kept;
  };

  struct HostCall {
    std::function<void()> work;
    NativeQueue* queue;
    Ticket ticket;
    std::shared_ptr<const void> traffic = nullptr;

    static void run(void* erased) noexcept {
      auto& call = *static_cast<HostCall*>(erased);
      const RoleScope role({.alone = true, .inCallback = true, .queue = call.queue});
      try {
        call.work();
      } catch (...) {
        call.queue->fail(call.ticket, std::current_exception());
      }
      call.traffic.reset();
    }
  };

  void callBack(std::function<void()> work, const DeviceExecutionSpace& space,
                std::shared_ptr<const void> traffic) {
    const std::lock_guard lock(mutex_);
    // Retained like any work: freeing memory inside the callback would call the runtime.
    const auto call = std::make_shared<HostCall>(
        HostCall{std::move(work), this, issued_ + 1, std::move(traffic)});
    Runtime::callHost(Runtime::streamOf(space), &HostCall::run, call.get());
    addPoint(&space, call);
  }

  typename Traffic::Place next(const DeviceExecutionSpace& space) const {
    const std::lock_guard lock(mutex_);
    return {Runtime::streamOf(space), this, issued_ + 1};
  }

  /// Nothing once the queue is closed.
  std::optional<typename Traffic::Place> placeOf(Ticket ticket) const {
    const std::lock_guard lock(mutex_);
    if (!given_) return std::nullopt;
    return typename Traffic::Place{*given_, this, ticket};
  }

  /// Needs the lock. `space` may be null unless the queue is borrowed.
  Ticket addPoint(const DeviceExecutionSpace* space, std::shared_ptr<const void> kept) {
    if (kept) unrecorded_.push_back(std::move(kept));
    if (role() == Role::borrowed) {
      typename Runtime::Event passing(*own_);
      passing.record(Runtime::streamOf(*space));
      passing.holdUp(*own_);
    }
    if (spare_.empty()) spare_.push_back(std::make_shared<typename Runtime::Event>(*own_));
    spare_.back()->record(*own_);
    points_.push_back({++issued_, std::move(spare_.back()), std::exchange(unrecorded_, {})});
    spare_.pop_back();
    return recorded_ = issued_;
  }

  /// Gives the tickets so far their event now, so that they do not come to stand for later work.
  void recordIfBehind() {
    const std::lock_guard lock(mutex_);
    if (recorded_ < issued_) addPoint(nullptr, nullptr);
  }

  /// Null if the ticket has been reached.
  NativeEvent eventFor(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    if (!own_ || ticket <= reaped_) return nullptr;
    requireOutsideCallback();
    if (ticket > recorded_) addPoint(nullptr, nullptr);
    const NativeEvent& event = std::ranges::lower_bound(points_, ticket, {}, &Point::ticket)->event;
    if (!event->ready()) return event;
    runChecks(ticket);
    return nullptr;
  }

  /// One for all queues, since a check runs those that it depends on.
  static std::recursive_mutex& checksMutex() {
    static auto& mutex = *new std::recursive_mutex;
    return mutex;
  }

  /// Lets go of what finished work captured.
  void reap() {
    requireOutsideCallback();
    Objects finished;
    std::unique_lock lock(mutex_);
    for (; !points_.empty() && points_.front().event->ready(); points_.pop_front()) {
      Point& point = points_.front();
      reaped_ = point.ticket;
      std::ranges::move(point.kept, std::back_inserter(finished));
      if (point.event.use_count() == 1) spare_.push_back(std::move(point.event));
    }
    runChecks(reaped_);
    lock.unlock();
    for (auto& object : finished) dispose_of_captures(std::move(object));
  }

  void block(Ticket ticket) override {
    if (const NativeEvent event = eventFor(ticket)) event->sync();
    reap();
  }

  void blockUntilIdle() override {
    std::unique_lock lock(mutex_);
    const std::optional<DeviceExecutionSpace> space = space_;
    const Ticket last = recorded_;
    lock.unlock();
    if (space) space->fence("aether::Stream::sync");
    block(last);
  }

  void release() noexcept override { close(); }

  /// The end of the instance, or of what the work captured, would wait for work that never ends.
  void abandon() {
    static auto& abandoned = *new std::vector<std::shared_ptr<Queue>>;
    abandoned.push_back(weak_from_this().lock());
  }

  bool busy() const override {
    const std::lock_guard lock(mutex_);
    return !points_.empty() && points_.back().event->pending();
  }

  mutable std::mutex mutex_;
  std::optional<DeviceExecutionSpace> space_;
  std::optional<NativeStream> given_;  // Only ever compared.
  std::optional<NativeStream> own_;
  Ticket issued_ = 0;
  Ticket recorded_ = 0;
  Ticket reaped_ = 0;
  std::deque<Point> points_;
  std::deque<HostCall> checks_;
  std::atomic<bool> hasChecks_ = false;
  std::atomic<Ticket> lastFallible_ = 0;
  /// What enqueued work uses, until its event has been recorded, which can fail.
  Objects unrecorded_;
  std::vector<NativeEvent> spare_;
};

}  // namespace aether::detail
