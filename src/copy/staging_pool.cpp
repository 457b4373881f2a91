#include "staging_pool.h"

#include <aether/copy/job.h>

#include <algorithm>
#include <mutex>

namespace aether::detail {
namespace {

struct StagingPool {
  std::mutex mutex;
  std::vector<Staging> idle;
};

StagingPool& staging_pool() {
  static auto* const pool = new StagingPool;
  return *pool;
}

const Queue* user_of(const StreamRef& stream) {
  return stream.deferred() ? StreamAccess::queue(stream) : nullptr;
}

Staging take_idle(const Queue* user) {
  auto& [mutex, idle] = staging_pool();
  const std::lock_guard lock(mutex);
  auto found = user == nullptr ? idle.end() : std::ranges::find(idle, user, &Staging::user);
  if (found == idle.end()) {
    found = std::ranges::find_if(idle, [](const Staging& other) { return other.lastUse.ready(); });
  }
  if (found == idle.end()) return {};
  Staging staging = std::move(*found);
  idle.erase(found);
  return staging;
}

}  // namespace

Staging take_staging(const StreamRef& stream, index_t box_bytes) {
  Staging staging = take_idle(user_of(stream));
  if (staging.boxBytes < box_bytes) {
    const auto size = static_cast<std::size_t>(box_bytes);
    staging.host = allocate_bytes("copy", Device::pinned(), 2 * size, "aether::copy::staging");
    staging.device = allocate_bytes("copy", Device::current(), size, "aether::copy::staging");
    staging.boxBytes = box_bytes;
  }
  return staging;
}

void give_back(Staging staging, const StreamRef& stream) {
  staging.user = user_of(stream);
  staging.lastUse = stream.record();
  const std::lock_guard lock(staging_pool().mutex);
  staging_pool().idle.push_back(std::move(staging));
}

index_t staging_bytes_held() {
  const std::lock_guard lock(staging_pool().mutex);
  index_t total = 0;
  for (const Staging& staging : staging_pool().idle) total += 3 * staging.boxBytes;
  return total;
}

}  // namespace aether::detail
