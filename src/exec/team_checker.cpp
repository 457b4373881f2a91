#include <aether/core/error.h>
#include <aether/exec/chunks.h>
#include <aether/exec/team_checker.h>

#include <barrier>
#include <cstring>
#include <future>
#include <memory>
#include <vector>

namespace aether::detail {
namespace {

/// Who touches scratch: an index of a forEach from 1 up, or a worker outside one from -1 down.
using Toucher = int;
constexpr Toucher nobody = 0;

/// Unwinds a worker whose team has failed.
struct TeamStopped {};

class TeamChecker {
 public:
  TeamChecker(const std::string& label, std::span<const TileSize> tiles, std::size_t room_bytes)
      : label_(label),
        bytes_(packed_bytes(tiles)),
        lines_((bytes_ + checked_workers * room_bytes) / cache_line + 1),
        before_(bytes_) {
    for (std::size_t k = 0; k < tiles.size(); ++k) {
      tiles_.push_back(
          {tiles[k], packed_bytes(tiles.first(k)), std::vector<Touches>(tiles[k].count)});
    }
    poison();
  }

  std::byte* scratch() { return reinterpret_cast<std::byte*>(lines_.data()); }
  std::byte* exchange() { return scratch() + bytes_; }

  /// Runs one worker to its end. One that fails leaves the barrier, so that none waits for it.
  void run(FunctionRef<> work) {
    error_.guard([&] {
      try {
        work();
      } catch (const TeamStopped&) {
        barrier_.arrive_and_drop();
      } catch (...) {
        failed_ = true;
        barrier_.arrive_and_drop();
        throw;
      }
    });
  }

  /// Lets the others go on without a worker that could not be started.
  void abandonWorker() {
    failed_ = true;
    barrier_.arrive_and_drop();
  }

  /// Waits for all workers. Returns whether any of them passed `vote`.
  bool meet(bool finished, bool vote = false) {
    finishers_ += finished ? 1 : 0;
    if (vote) votes_ = true;
    barrier_.arrive_and_wait();
    if (stopped_) throw TeamStopped{};
    return verdict_;
  }

  void touch(const void* element, Toucher toucher) {
    const auto at = static_cast<std::size_t>(static_cast<const std::byte*>(element) - scratch());
    for (Tile& tile : tiles_) {
      const std::size_t index = (at - tile.offset) / tile.size.elementBytes;
      if (at < tile.offset || index >= tile.size.count) continue;
      Toucher first = nobody;
      if (!tile.touches[index].first.compare_exchange_strong(first, toucher) && first != toucher) {
        tile.touches[index].second = toucher;
      }
      return;
    }
    fail("an index lies outside its scratch");
  }

  [[noreturn]] void fail(const std::string& fault) const {
    throw std::logic_error(join({"aether::Team: in \"", label_, "\", ", fault}));
  }

  void rethrow() const {
    error_.rethrow();
    if (mismatched_) {
      fail("some workers reach a barrier that others do not; all must make the same calls");
    }
    if (race_.first == nobody) return;
    const std::string element = join({"element ", race_.element, " of scratch<", race_.tile, ">"});
    if (race_.first > 0 && race_.second > 0) {
      fail(join({"steps ", race_.first - 1, " and ", race_.second - 1, " of one forEach use ",
                 element, ", and one of them writes it; split the forEach in two"}));
    }
    fail(join({element,
               " is used outside forEach and written, with no barrier between; write it "
               "in forEach or once, and call barrier() after reading it"}));
  }

 private:
  struct alignas(cache_line) Line {
    std::byte bytes[cache_line];
  };
  struct Touches {
    std::atomic<Toucher> first = nobody;
    std::atomic<Toucher> second = nobody;
  };
  struct Tile {
    TileSize size;
    std::size_t offset;
    std::vector<Touches> touches;
  };
  struct Race {
    std::size_t tile = 0;
    std::size_t element = 0;
    Toucher first = nobody;
    Toucher second = nobody;
  };
  struct AtBarrier {
    TeamChecker* checker;
    void operator()() const noexcept { checker->endPhase(); }
  };

  /// All bits set is a NaN in every floating type.
  void poison() {
    std::fill_n(scratch(), bytes_, std::byte{0xff});
    std::ranges::fill(before_, std::byte{0xff});
  }

  /// Runs while every worker waits.
  void endPhase() noexcept {
    const int finishers = finishers_.exchange(0);
    verdict_ = votes_.exchange(false);
    if (!failed_ && !stopped_) {
      mismatched_ = finishers != 0 && finishers != checked_workers;
      findRace();
    }
    stopped_ = failed_ || mismatched_ || race_.first != nobody;
    if (finishers == checked_workers) return poison();
    std::copy_n(scratch(), bytes_, before_.begin());
  }

  void findRace() {
    for (std::size_t k = 0; k < tiles_.size(); ++k) {
      auto& [size, offset, touches] = tiles_[k];
      for (std::size_t element = 0; element < size.count; ++element) {
        const Toucher first = touches[element].first.load(std::memory_order_relaxed);
        const Toucher second = touches[element].second.load(std::memory_order_relaxed);
        touches[element].first.store(nobody, std::memory_order_relaxed);
        touches[element].second.store(nobody, std::memory_order_relaxed);
        const std::size_t at = offset + element * size.elementBytes;
        if (second != nobody && std::memcmp(scratch() + at, &before_[at], size.elementBytes) != 0) {
          race_ = {k, element, std::min(first, second), std::max(first, second)};
          return;
        }
      }
    }
  }

  const std::string& label_;
  std::size_t bytes_;
  std::vector<Line> lines_;
  /// The scratch as it was at the last barrier.
  std::vector<std::byte> before_;
  std::vector<Tile> tiles_;
  std::barrier<AtBarrier> barrier_{checked_workers, AtBarrier{this}};
  FirstError error_;
  std::atomic<bool> failed_ = false;
  std::atomic<int> finishers_ = 0;
  std::atomic<bool> votes_ = false;
  // Only endPhase writes these.
  bool verdict_ = false;
  bool stopped_ = false;
  bool mismatched_ = false;
  Race race_;
};

struct CheckedWorker {
  TeamChecker* checker = nullptr;
  int number = 0;
  Toucher toucher = nobody;

  void requireOutside() const {
    if (toucher > 0) checker->fail("a call that all workers must make is made inside forEach");
  }
};
thread_local CheckedWorker this_worker;

}  // namespace

void CheckedLink::barrier() { any(false); }

bool CheckedLink::any(bool value) {
  this_worker.requireOutside();
  return this_worker.checker->meet(false, value);
}

void CheckedLink::enter(int flat) {
  this_worker.requireOutside();
  this_worker.toucher = flat + 1;
}

void CheckedLink::leave() { this_worker.toucher = -1 - this_worker.number; }

void CheckedLink::touch(const void* element) {
  this_worker.checker->touch(element, this_worker.toucher);
}

void run_checked_teams(const std::string& label, index_t teams, std::span<const TileSize> tiles,
                       std::size_t room_bytes, FunctionRef<const CheckedTurn&> work) {
  if (teams == 0) return;
  TeamChecker checker(label, tiles, room_bytes);
  const auto run_worker = [&](int worker) {
    this_worker = {&checker, worker, -1 - worker};
    checker.run([&] {
      for (index_t team = 0; team < teams; ++team) {
        work({team, worker, checker.scratch(), checker.exchange()});
        checker.meet(true);
      }
    });
  };
  {
    std::array<std::future<void>, checked_workers> workers;  // Each waits when it ends.
    int started = 0;
    try {
      for (; started < checked_workers; ++started)
        workers[started] = std::async(std::launch::async, run_worker, started);
    } catch (...) {
      for (; started < checked_workers; ++started) checker.abandonWorker();
      throw;
    }
  }
  checker.rethrow();
}

}  // namespace aether::detail
