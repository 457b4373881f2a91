#pragma once

// Running sums. Kokkos scans on a GPU. On a CPU its floating results would depend on the number of
// threads, so there the terms are cut into blocks of a fixed length.

#include <aether/exec/label.h>
#include <aether/exec/parallel_reduce.h>

#include <vector>

namespace aether::detail {

/// The most terms in one scan on a GPU. Kokkos's SYCL scan allocates a sum for each.
inline constexpr index_t scan_window = index_t{1} << 26;

template <class Terms, class Sum>
struct AddTerms {
  Terms terms;

  AETHER_INLINE void operator()(index_t k, Sum& total) const { total += terms(k); }
};

/// Scans the terms from `first` on, where the earlier ones add up to `start`.
template <class Terms, class Emit, class Sum>
struct ScanTerms {
  using value_type = Sum;
  Terms terms;
  Emit emit;
  index_t first;
  Sum start;

  AETHER_INLINE void operator()(index_t k, Sum& running, bool final) const {
    const Sum before = running;
    running += terms(first + k);
    if (final) emit(first + k, start + before, start + running);
  }
};

/// The sums of `terms(0)` to `terms(count - 1)`. The host waits for each member.
template <class Terms, class Space = DeviceExecutionSpace>
class PrefixSums {
  static constexpr bool on_device = !runs_on_host<Space>;

 public:
  using Sum = decltype(std::declval<const Terms&>()(index_t{}));

  PrefixSums(const std::string& label, const Terms& terms, index_t count, const Space& space)
      : label_(label), terms_(terms), count_(count), space_(space) {
    if constexpr (!on_device) {
      starts_.resize(static_cast<std::size_t>(blocks()) + 1);
      forEachBlock([&](index_t block) {
        starts_[block + 1] = walk(terms_, block, Sum{}, [](index_t, const Sum&, const Sum&) {});
      });
      for (std::size_t k = 1; k < starts_.size(); ++k) starts_[k] += starts_[k - 1];
    }
  }

  Sum total() const {
    if constexpr (on_device) {
      return device_reduce<Sum>(label_, policy(count_), AddTerms<Terms, Sum>{terms_});
    } else {
      return starts_.back();
    }
  }

  /// Calls `emit(k, sum before term k, sum with it)`, which may overwrite that term, for each k.
  /// Returns the total.
  template <class Emit>
  Sum run(const Emit& emit) const {
    if constexpr (on_device) {
      Sum result{};
      for (index_t first = 0; first < count_; first += scan_window) {
        const ScanTerms<Terms, Emit, Sum> scan{terms_, emit, first, result};
        const index_t count = std::min(scan_window, count_ - first);
        result += launch_for_result<Sum>(label_, space_, [&](auto own) {
          Kokkos::parallel_scan(label_, policy(count), scan, own);
        });
      }
      return result;
    } else {
      forEachBlock([&](index_t block) { walk(terms_, block, starts_[block], emit); });
      return total();
    }
  }

 private:
  static constexpr index_t block_length = 4096;

  index_t blocks() const { return (count_ + block_length - 1) / block_length; }
  FlatPolicy<Space> policy(index_t count) const { return {space_, 0, count}; }

  template <class Work>
  void forEachBlock(const Work& work) const {
    const auto chunks = static_cast<int>(std::min<index_t>(space_.concurrency(), blocks()));
    run_chunks(label_, space_, chunks, [&](int chunk) {
      const index_t end = part_begin(blocks(), chunks, chunk + 1);
      for (index_t block = part_begin(blocks(), chunks, chunk); block < end; ++block) work(block);
    });
  }

  /// Returns the block's own sum. With copies of the functors, a store changes none of their
  /// members.
  template <class Emit>
  [[gnu::flatten]] Sum walk(Terms terms, index_t block, Sum start, Emit emit) const {
    index_t k = block * block_length;
    const index_t end = std::min(k + block_length, count_);
    Sum own{};
    // Floating terms are added in short runs, which need not wait for each other. Both passes round
    // alike, so the sums of terms that are not negative never fall.
    constexpr index_t run_length = std::is_floating_point_v<Sum> ? 8 : 1;
    const auto add_run = [&](index_t length) {
      Sum few{};
      Sum before = start + own;
      for (index_t step = 0; step < length; ++step) {
        few += terms(k + step);
        const Sum after = start + (own + few);
        emit(k + step, before, after);
        before = after;
      }
      own += few;
    };
    for (; k + run_length <= end; k += run_length) add_run(run_length);
    add_run(end - k);
    return own;
  }

  const std::string& label_;
  Terms terms_;
  index_t count_;
  const Space& space_;
  std::vector<Sum> starts_;
};

}  // namespace aether::detail
