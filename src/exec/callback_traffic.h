#pragma once

// A GPU's runtime may run the host functions of all streams on one thread, so that one of the
// user's holds up all others. This knows which streams would wait for it in any case.

#include <algorithm>
#include <list>

#include "queue.h"

namespace aether::detail {

template <class Runtime>
class CallbackTraffic {
 public:
  /// A queue's work from `ticket` on, or up to it. Several queues may share a native stream.
  struct Place {
    typename Runtime::Stream stream;
    const Queue* queue;
    Ticket ticket;
  };

  /// Enters a host function of the user's, until the result is let go.
  static std::shared_ptr<const void> enter(const Place& place) {
    const std::lock_guard lock(mutex);
    const auto call = calls().insert(calls().end(), Behind{place});
    return {&*call, [call](const void*) {
              const std::lock_guard leaving(mutex);
              calls().erase(call);
            }};
  }

  static void follow(const Place& later, const Place& earlier) {
    const std::lock_guard lock(mutex);
    for (Behind& behind : calls()) {
      if (holds(behind, earlier) && !holds(behind, later)) behind.push_back(later);
    }
  }

  static void followAll(const Place& later) {
    const std::lock_guard lock(mutex);
    for (Behind& behind : calls()) behind.push_back(later);
  }

  /// Whether there are such functions, and the work at `place` comes after none of them.
  static bool onlyElsewhere(const Place& place) {
    const std::lock_guard lock(mutex);
    return !calls().empty() && std::ranges::none_of(calls(), [&](const Behind& behind) {
      return holds(behind, place);
    });
  }

 private:
  /// The work that comes after one host function.
  using Behind = std::vector<Place>;

  static bool holds(const Behind& behind, const Place& place) {
    return std::ranges::any_of(behind, [&](const Place& first) {
      return Runtime::same(first.stream, place.stream) &&
             (first.queue != place.queue || first.ticket <= place.ticket);
    });
  }

  /// Never destroyed, since a host function may end during exit.
  static std::list<Behind>& calls() {
    static auto& unfinished = *new std::list<Behind>;
    return unfinished;
  }

  static inline std::mutex mutex;
};

}  // namespace aether::detail
