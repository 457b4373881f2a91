#pragma once

#include <aether/array/mirror.h>

namespace aether::detail {

/// Where an Array variable is, for whoever refers to it and must survive its moves.
struct ArrayAnchor {
  /// Null once it has been destroyed.
  void* array = nullptr;
  /// Where it has been moved to, unless it has been assigned to since.
  std::shared_ptr<ArrayAnchor> movedTo;
};

/// An Array's ownership of its Mirror, which the first of several reading threads may allocate.
class MirrorHolder {
 public:
  MirrorHolder() = default;
  MirrorHolder(const MirrorHolder&) = delete;
  MirrorHolder& operator=(const MirrorHolder&) = delete;
  ~MirrorHolder();

  Mirror* get() const { return mirror_.load(std::memory_order_acquire); }
  /// Only after `get` has given one.
  const std::shared_ptr<Mirror>& shared() const { return owner_; }
  /// Keeps the Mirror, and the memory of a side even if the Array grows.
  std::shared_ptr<const void> shareSide(Side side) const;

  void reset(std::shared_ptr<Mirror> mirror) noexcept;
  /// Keeps `mirror`, unless another thread has been quicker.
  void offer(std::shared_ptr<Mirror> mirror);
  /// A move from `other`. In these two, `array` is the Array of which this is a member.
  void take(MirrorHolder& other, void* array) noexcept;
  std::shared_ptr<ArrayAnchor> anchor(void* array);
  /// The Array is in use again, even if it has been moved from.
  void revive() {
    if (anchor_) anchor_->movedTo.reset();
  }

 private:
  std::atomic<Mirror*> mirror_ = nullptr;
  std::shared_ptr<Mirror> owner_;
  std::shared_ptr<ArrayAnchor> anchor_;
};

}  // namespace aether::detail
