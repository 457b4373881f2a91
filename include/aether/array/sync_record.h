#pragma once

#include <aether/array/options.h>

#include <atomic>
#include <memory>

namespace aether::detail {

constexpr MirrorState newer(Side side) {
  return side == Side::host ? MirrorState::host_newer : MirrorState::device_newer;
}

/// A record of the newer side that someone else keeps too: an adopted DualView's.
class SharedRecord {
 public:
  virtual ~SharedRecord() = default;
  virtual MirrorState get() const = 0;
  virtual void set(MirrorState state) = 0;
};

/// Which side of an Array is the newer one, and what has been moved between them.
class SyncRecord {
 public:
  explicit SyncRecord(MirrorState state, std::unique_ptr<SharedRecord> shared = nullptr)
      : state_(state), shared_(std::move(shared)) {}

  MirrorState state() const { return shared_ ? shared_->get() : ownState(); }
  bool stale(Side side) const { return state() == newer(other(side)); }
  /// The side to read where either will do.
  Side newest() const { return stale(Side::device) ? Side::host : Side::device; }

  void set(MirrorState state) {
    setOwn(state);
    if (shared_) shared_->set(state);
  }

  /// These need no lock, and do for a record that is not shared.
  MirrorState ownState() const { return state_.load(std::memory_order_acquire); }
  void setOwn(MirrorState state) { state_.store(state, std::memory_order_release); }

  void startOver() {
    set(MirrorState::synced);
    stats_ = {};
  }

  bool shared() const { return shared_ != nullptr; }
  void stopSharing() {
    setOwn(state());
    shared_.reset();
  }

  const TransferStats& stats() const { return stats_; }
  void countTransfer(Side to, std::size_t bytes) {
    (to == Side::device ? stats_.uploads : stats_.downloads) += bytes > 0 ? 1 : 0;
    (to == Side::device ? stats_.bytesUploaded : stats_.bytesDownloaded) += bytes;
  }

 private:
  std::atomic<MirrorState> state_;
  std::unique_ptr<SharedRecord> shared_;
  TransferStats stats_;
};

}  // namespace aether::detail
