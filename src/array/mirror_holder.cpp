#include <aether/array/mirror_holder.h>

namespace aether::detail {
namespace {

/// Threads may be the first to read one Array, or to make an Accumulator for it, at once.
std::mutex first_use_mutex;

}  // namespace

MirrorHolder::~MirrorHolder() {
  if (anchor_) anchor_->array = nullptr;
  if (owner_) owner_->inArray = false;
}

std::shared_ptr<const void> MirrorHolder::shareSide(Side side) const {
  return share(new std::pair(owner_->buffer(side), owner_));
}

void MirrorHolder::reset(std::shared_ptr<Mirror> mirror) noexcept {
  if (owner_) owner_->inArray = false;
  owner_ = std::move(mirror);
  if (owner_) owner_->inArray = true;
  mirror_.store(owner_.get(), std::memory_order_release);
}

void MirrorHolder::offer(std::shared_ptr<Mirror> mirror) {
  const std::lock_guard lock(first_use_mutex);
  if (get() == nullptr) reset(std::move(mirror));
}

void MirrorHolder::take(MirrorHolder& other, void* array) noexcept {
  if (&other == this) return;
  other.mirror_.store(nullptr, std::memory_order_relaxed);
  reset(std::move(other.owner_));
  revive();
  if (other.anchor_.use_count() > 1) other.anchor_->movedTo = anchor(array);
}

std::shared_ptr<ArrayAnchor> MirrorHolder::anchor(void* array) {
  const std::lock_guard lock(first_use_mutex);
  if (!anchor_) anchor_ = std::make_shared<ArrayAnchor>(ArrayAnchor{array, nullptr});
  return anchor_;
}

}  // namespace aether::detail
