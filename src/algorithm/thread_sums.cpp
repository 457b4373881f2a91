#include <aether/algorithm/thread_sums.h>
#include <aether/exec/chunks.h>
#include <aether/exec/label.h>

#include <algorithm>
#include <cstring>
#include <thread>

namespace aether::detail {

struct ThreadShare {
  std::thread::id owner;
  /// Null where the thread has no copy.
  std::vector<SumBlock> blocks;
  /// How often it has asked for each.
  std::vector<std::uint8_t> requests;
};

constinit thread_local ThreadClaim thread_claims[thread_claim_count];

namespace {

/// Clearing and collecting a copy costs as much as a hundred atomic terms, which a block that sees
/// only a few is spared.
constexpr std::uint8_t requests_for_a_copy = 16;

/// How many ThreadSums use each of a thread's claims. Two that share one are slow in one kernel.
constinit std::atomic<int> claim_users[thread_claim_count];

std::size_t take_least_used_claim() {
  const auto least = std::ranges::min_element(claim_users, {}, [](auto& n) { return n.load(); });
  ++*least;
  return static_cast<std::size_t>(least - claim_users);
}

/// How many ThreadSums have Rivals::any, under the lock.
constinit std::mutex rivals_mutex;
constinit int rivals_alive = 0;

std::uint64_t new_round() {
  static constinit std::atomic<std::uint64_t> latest = 0;
  return ++latest;
}

}  // namespace

ThreadSums::ThreadSums(index_t samples, index_t sample_bytes, int threads, Rivals rivals,
                       index_t budget)
    : claim_(take_least_used_claim()),
      round_(new_round()),
      samples_(samples),
      blockCount_((static_cast<std::size_t>(samples) + block_samples - 1) / block_samples),
      blockBytes_(
          static_cast<std::size_t>(std::min<index_t>(samples, block_samples) * sample_bytes)),
      rivals_(rivals),
      firstAddsInPlace_(threads == 1 && rivals == Rivals::none),
      mostCopies_(static_cast<index_t>(std::max(
          blockCount_, static_cast<std::size_t>(budget) / std::max<std::size_t>(blockBytes_, 1)))) {
  if (rivals_ == Rivals::none) return;
  const std::lock_guard lock(rivals_mutex);
  ++rivals_alive;
}

ThreadSums::~ThreadSums() {
  --claim_users[claim_];
  if (rivals_ == Rivals::none) return;
  const std::lock_guard lock(rivals_mutex);
  --rivals_alive;
}

void ThreadSums::inTurn(FunctionRef<bool> bring_in) const {
  if (rivals_ == Rivals::none) return bring_in(true);
  const std::lock_guard lock(rivals_mutex);
  bring_in(rivals_alive == 1);
}

void ThreadSums::claim() {
  const std::lock_guard lock(mutex_);
  const std::thread::id self = std::this_thread::get_id();
  std::size_t k = 0;
  while (k < claimed_ && shares_[k]->owner != self) ++k;
  const bool in_place = firstAddsInPlace_ && k == 0;
  if (k == shares_.size()) {
    const std::size_t count = in_place ? 0 : blockCount_;
    shares_.push_back(std::make_shared<ThreadShare>(
        ThreadShare{self, std::vector<SumBlock>(count), std::vector<std::uint8_t>(count)}));
  }
  ThreadShare& share = *shares_[k];
  share.owner = self;
  claimed_ = std::max<std::size_t>(claimed_, k + 1);
  thread_claims[claim_] = {round_, in_place ? nullptr : share.blocks.data(), &share};
}

std::byte* ThreadSums::request(std::uint64_t block) {
  ThreadShare& share = *thread_claims[claim_].share;
  // Atomics would race with a thread that adds in place.
  const bool may_refuse = !firstAddsInPlace_;
  if (may_refuse && (exhausted_.load(std::memory_order_relaxed) ||
                     ++share.requests[block] < requests_for_a_copy)) {
    return nullptr;
  }
  SumBlock& copy = share.blocks[block];
  {
    const std::lock_guard lock(mutex_);
    if (!spare_.empty()) {
      copy = std::move(spare_.back());
      spare_.pop_back();
    } else if (may_refuse && copies_ >= mostCopies_) {
      exhausted_ = true;
      return nullptr;
    } else {
      ++copies_;
    }
  }
  if (!copy) copy.reset(new std::byte[blockBytes_]);
  std::memset(copy.get(), 0, blockBytes_);
  return copy.get();
}

void ThreadSums::collect(const HostExecutionSpace& space,
                         FunctionRef<index_t, index_t, const std::byte*> add) {
  spare_.reserve(static_cast<std::size_t>(copies_));
  const std::size_t first_share = firstAddsInPlace_ ? 1 : 0;
  const auto count = static_cast<index_t>(claimed_ > first_share ? blockCount_ : 0);
  const auto chunks = static_cast<int>(std::min<index_t>(space.concurrency(), count));
  run_chunks(label<"Accumulator::finish">(), space, chunks, [&](int chunk) {
    const index_t end = part_begin(count, chunks, chunk + 1);
    for (index_t block = part_begin(count, chunks, chunk); block < end; ++block) {
      const index_t first = block * index_t{block_samples};
      for (std::size_t k = first_share; k < claimed_; ++k) {
        const SumBlock& copy = shares_[k]->blocks[block];
        if (copy) add(first, std::min(samples_, first + index_t{block_samples}), copy.get());
      }
    }
  });
  for (std::size_t k = first_share; k < claimed_; ++k) {
    for (SumBlock& copy : shares_[k]->blocks) {
      if (copy) spare_.push_back(std::move(copy));
    }
    std::ranges::fill(shares_[k]->requests, 0);
  }
  claimed_ = 0;
  exhausted_ = false;
  round_ = new_round();
}

}  // namespace aether::detail
