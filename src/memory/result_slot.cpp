#include <aether/memory/buffer.h>
#include <aether/memory/result_slot.h>

#include <mutex>
#include <vector>

namespace aether::detail {
namespace {

struct SlotPool {
  std::mutex mutex;
  std::vector<BufferPtr> pages;
  /// Has room for all, so that giving one back cannot fail.
  std::vector<void*> idle;
};

/// Never destroyed, since an object with static storage may reduce during exit.
SlotPool& slot_pool() {
  static auto* const pool = new SlotPool;
  return *pool;
}

}  // namespace

void GiveBackSlot::operator()(void* slot) const noexcept {
  const std::lock_guard lock(slot_pool().mutex);
  slot_pool().idle.push_back(slot);
}

ResultSlot take_result_slot() {
  // A GPU's stream takes about so many launches before it makes the host wait.
  constexpr std::size_t slots_in_page = 1024;
  auto& [mutex, pages, idle] = slot_pool();
  std::unique_lock lock(mutex);
  if (idle.empty()) {
    lock.unlock();
    const BufferPtr page = allocate_bytes("reduce", Device::pinned(),
                                          slots_in_page * result_slot_bytes, "aether::results");
    lock.lock();
    pages.push_back(page);
    idle.reserve(pages.size() * slots_in_page);
    for (std::size_t k = 0; k < slots_in_page; ++k) {
      idle.push_back(page->data() + k * result_slot_bytes);
    }
  }
  ResultSlot slot(idle.back());
  idle.pop_back();
  return slot;
}

}  // namespace aether::detail
