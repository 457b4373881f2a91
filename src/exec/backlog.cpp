#include <algorithm>

#include "queue.h"

namespace aether::detail {
namespace {

constexpr index_t most_backlog_bytes = index_t{1} << 30;
/// So many allocations may be of any size, since a few large ones should still overlap.
constexpr std::size_t free_allocations = 4;
/// What keeping track of one costs, generously.
constexpr index_t least_backlog_bytes = 4096;

}  // namespace

void Backlog::add(const void* address, index_t bytes, Ticket ticket) {
  const std::lock_guard lock(mutex_);
  Held& held = held_[address];
  bytes_ -= held.bytes;
  held = {std::max(bytes, least_backlog_bytes), ticket};
  bytes_ += held.bytes;
  full_ = bytes_ > most_backlog_bytes && held_.size() > free_allocations;
}

void Backlog::forgetUpTo(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  std::erase_if(held_, [&](const auto& entry) {
    if (entry.second.ticket > ticket) return false;
    bytes_ -= entry.second.bytes;
    return true;
  });
  full_ = false;
}

void Backlog::shrink(Queue& queue) {
  std::vector<Held> newest_first;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : held_) newest_first.push_back(entry.second);
  }
  std::ranges::sort(newest_first, std::greater{}, &Held::ticket);
  index_t later = 0;
  for (std::size_t k = 0; k < newest_first.size(); ++k) {
    later += newest_first[k].bytes;
    if (k < free_allocations || later <= most_backlog_bytes / 2) continue;
    queue.await(newest_first[k].ticket);
    return forgetUpTo(newest_first[k].ticket);
  }
}

}  // namespace aether::detail
