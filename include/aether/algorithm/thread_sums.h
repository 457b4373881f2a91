#pragma once

// Where a CPU's threads put their terms. A thread that has the machine to itself adds in place.
// Otherwise a thread gets a private copy of each block of samples that it keeps adding to, while a
// budget lasts, and adds its other terms to the destination atomically.

#include <aether/core/config.h>
#include <aether/core/function_ref.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace aether::detail {

/// Zeros at first. Each sample's components lie together.
using SumBlock = std::unique_ptr<std::byte[]>;

struct ThreadShare;

/// What a thread remembers of its share of a ThreadSums.
struct ThreadClaim {
  std::uint64_t round = 0;
  /// Null if it adds in place.
  const SumBlock* blocks = nullptr;
  ThreadShare* share = nullptr;
};
inline constexpr std::size_t thread_claim_count = 16;
extern constinit thread_local ThreadClaim thread_claims[thread_claim_count];

/// Whether other ThreadSums may add to the same memory meanwhile. An Array gives all its
/// Accumulators one, but of a view nobody knows.
enum class Rivals { none, any };

class ThreadSums {
 public:
  static constexpr std::uint64_t block_samples = 1024;
  /// All copies together take at most this many bytes, or as many as the destination.
  static constexpr index_t usual_budget = index_t{256} << 20;

  /// `threads` is how many are expected. Any others may add too.
  ThreadSums(index_t samples, index_t sample_bytes, int threads, Rivals rivals,
             index_t budget = usual_budget);
  ThreadSums(const ThreadSums&) = delete;
  ThreadSums& operator=(const ThreadSums&) = delete;
  ~ThreadSums();

  /// The calling thread's copies, or null if it adds in place.
  const SumBlock* blocks() {
    const ThreadClaim& remembered = thread_claims[claim_];
    if (remembered.round != round_) [[unlikely]] {
      claim();
    }
    return remembered.blocks;
  }

  /// After `blocks`, for one that is null. Returns a copy, or null if the term is to be atomic.
  std::byte* request(std::uint64_t block);

  /// Calls `add(first sample, end, copy)` for each copy, never twice at once for a sample, and
  /// begins a new round. No thread may be adding.
  void collect(const HostExecutionSpace& space,
               FunctionRef<index_t, index_t, const std::byte*> add);

  /// Calls `bring_in(alone)` while no rival does. `alone` says that none can be adding either.
  void inTurn(FunctionRef<bool> bring_in) const;

  /// Whether a thread has added in this round.
  bool hasTerms() const { return claimed_ > 0; }

  /// How many copies have been allocated.
  index_t copies() const { return copies_; }

 private:
  void claim();

  std::size_t claim_;
  /// No other ThreadSums has had this number.
  std::uint64_t round_;
  index_t samples_;
  std::size_t blockCount_;
  std::size_t blockBytes_;
  Rivals rivals_;
  bool firstAddsInPlace_;
  index_t mostCopies_;

  alignas(cache_line) std::atomic<bool> exhausted_ = false;
  std::mutex mutex_;
  std::vector<std::shared_ptr<ThreadShare>> shares_;
  std::atomic<std::size_t> claimed_ = 0;
  std::vector<SumBlock> spare_;
  index_t copies_ = 0;
};

}  // namespace aether::detail
