#pragma once

// An Array without its types. It keeps its buffers, the record of the newer side, the checker, the
// log of queued work, that work's failures and its Accumulators' rounds in step. Any number of
// threads may use it to read.

#include <aether/array/failure_record.h>
#include <aether/array/sum_round.h>
#include <aether/array/write_checker.h>
#include <aether/memory/thread_role.h>

namespace aether::detail {

class Mirror {
 public:
  Mirror(std::string label, const StorageFormat& format, index_t samples, ArrayOptions options);

  /// Adopts buffers. `host` and `record` are null, or a DualView's, whose sides may be one memory.
  Mirror(std::string label, const StorageFormat& format, index_t samples, index_t pitch,
         const BufferPtr& device, const BufferPtr& host, std::unique_ptr<SharedRecord> record);

  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  /// Whether an Array still owns this, and not only expressions or views.
  std::atomic<bool> inArray = false;

  /// What must live as long as it does, such as a Grid's layout.
  std::shared_ptr<const void> companion;

  const Buffers& buffers() const { return buffers_; }
  MirrorState state();
  TransferStats stats();
  /// The side to read where either will do.
  Side newest() { return quiet(Side::device) ? record_.newest() : newestSlowly(); }

  /// The side's buffer, allocated if need be. Records nothing.
  const BufferPtr& buffer(Side side) {
    const BufferPtr& held = buffers_.held(side);
    if ((side == Side::host && !hasHost_.load(std::memory_order_acquire)) || held->released())
        [[unlikely]] {
      allocateHost();
    }
    return held;
  }

  /// Adds the work that may have left the values unwritten.
  void listDoubts(Outcomes& doubts) {
    if (!quiet(Side::device)) failures_.list(doubts);
  }

  /// Before work on `stream`: finishes the Accumulators' round, brings the side up to date if the
  /// intent needs that, orders the stream after conflicting work, and records a write.
  void prepare(const char* function, Side side, Intent intent, const StreamRef& stream) {
    if (!markIfQuiet(side, intent, stream)) prepareSlowly(function, side, intent, stream);
  }
  /// After that work has been enqueued.
  void enqueued(Side side, Intent intent, const StreamRef& stream) {
    if (gpu_build || stream.deferred()) enter(useOf(side, intent), stream);
  }
  /// After a write has been enqueued whole, with an outcome unless it cannot fail any more.
  void written(Intent intent, const OutcomePtr& outcome) {
    if (outcome || !quiet(Side::device)) writtenSlowly(intent, outcome);
  }

  /// A view by intent, for work of the user's own on `stream`.
  void lend(Side side, Intent intent, const StreamRef& stream) {
    if (!markIfQuiet(side, intent, stream)) [[unlikely]] {
      lendSlowly(side, intent, stream);
    }
  }

  /// Copies `range` to side `to`, whatever the record says.
  void transfer(const char* function, Side to, Range range, const StreamRef& stream);

  /// Gives the host side the value that the caller has filled the device side with.
  void fillHost(std::span<const std::byte> element, const StreamRef& stream);

  /// These change all the Arrays or, if they throw, none.
  static void reserve(const char* function, std::span<Mirror* const> arrays, index_t capacity);
  static void resize(const char* function, std::span<Mirror* const> arrays, index_t samples);
  /// The part of `resize` that can fail, which changes no sample.
  static void prepareResize(const char* function, std::span<Mirror* const> arrays, index_t samples);
  /// Adds one sample, which the caller writes on the host side.
  void append();
  void shrinkToFit();
  void expectGrowth() { buffers_.setMayHaveSpare(true); }
  /// Drops the samples of an Array that is being replaced.
  void abandon();

  /// Whether it was made under `AETHER_MIRROR=check`.
  bool checked() const { return checker_.active(); }

  /// Whether its memory is a Kokkos::View's or a DualView's of the user's.
  bool adopted() const { return !buffers_.held(Side::device)->allocated; }
  /// Takes the values of an Array of the same format.
  void overwriteWith(Mirror& source);

  /// The same values on each side, and the same record.
  std::shared_ptr<Mirror> clone();

  /// Makes this as a new, uninitialised Array within its capacity for a call on `stream`, unless
  /// that would have to wait for another stream. Nothing else may refer to it.
  bool recycle(index_t samples, const StreamRef& stream);

  /// Waits for the streams that the Array has been used with.
  void drainStreams() { log_.drain(); }

  /// Lets `join` find the terms that a new round can share, or else append its own.
  void joinTerms(FunctionRef<TermsOfArray&> join);
  /// Kernels on `stream` are about to add.
  void openRound(const char* function, SumRound& round, const StreamRef& stream);
  /// They have been enqueued. The last round to close brings in the terms of all.
  void closeRound(const char* function, SumRound& round, const StreamRef& stream);

 private:
  /// Held while the bookkeeping changes. Since a stream's work may read the Array too, whoever has
  /// to wait for a stream does so before.
  class Guard {
   public:
    explicit Guard(Mirror& mirror);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

   private:
    Mirror& mirror_;
    RoleScope role_;
  };

  bool quiet(Side side) const {
    return !gpu_build && quiet_[static_cast<std::size_t>(side)].load(std::memory_order_acquire);
  }

  /// The whole of `prepare`, where that is only to record a write. A thread that transfers ends the
  /// quiet first and sets the state last, so this asks in the other order.
  bool markIfQuiet(Side side, Intent intent, const StreamRef& stream) {
    if (stream.deferred() || record_.ownState() == newer(other(side)) || !quiet(side)) return false;
    if (intent != Intent::read) record_.setOwn(newer(side));
    return true;
  }

  ArrayUse useOf(Side side, Intent intent, Range samples = all_samples_ever) const {
    return {buffers_.separate() ? side : Side::device, intent != Intent::read, samples, side};
  }

  void allocateHost();
  Side newestSlowly();
  void prepareSlowly(const char* function, Side side, Intent intent, const StreamRef& stream);
  void enter(const ArrayUse& use, const StreamRef& stream);
  void writtenSlowly(Intent intent, const OutcomePtr& outcome);
  void lendSlowly(Side side, Intent intent, const StreamRef& stream);
  /// Calls `prepare` for the user's own work, which learns of failures at once or through `stream`.
  void lendAfter(FunctionRef<> prepare, Side side, Intent intent, const StreamRef& stream);
  /// `prepare`, but for the Accumulators.
  void makeCurrent(const char* function, Side side, Intent intent, const StreamRef& stream);
  std::array<ArrayUse, 2> usesOfTransfer(Side to, Range range) const;
  void orderTransfer(Side to, Range range, const StreamRef& stream);
  void move(const char* function, Side to, Range range, const StreamRef& stream);
  void rethrowFailure();

  void finishSums(const char* function, const StreamRef& stream);
  void collectSums(const char* function, bool even_if_open, const StreamRef& stream);
  bool hasUncollectedSums() const;
  bool hasOpenRound() const;
  void endRounds() noexcept;

  void beginGrowth(const char* function);
  /// Gives room for `needed` samples to those that lack it, and to spare if `amortised`.
  static void makeRoom(const char* function, std::span<Mirror* const> arrays, index_t needed,
                       bool amortised);
  void take(Buffers::Reallocation fresh) noexcept;

  Buffers buffers_;
  SyncRecord record_;
  /// By Side: whether using it without a stream concerns nothing but the record.
  std::array<std::atomic<bool>, 2> quiet_{};
  std::atomic<bool> hasHost_ = false;
  std::atomic<bool> hasRounds_ = false;
  WorkLog log_;
  WriteChecker checker_;
  FailureRecord failures_;
  TermsOfArray terms_;
  /// Whether a round has been opened or closed since the terms were last brought in.
  bool uncollected_ = false;
  std::recursive_mutex mutex_;
  int guards_ = 0;
};

/// That of a new Array.
std::shared_ptr<Mirror> make_mirror(std::string label, const StorageFormat& format, index_t samples,
                                    ArrayOptions options);

}  // namespace aether::detail
