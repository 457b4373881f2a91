#pragma once

// How a GPU's team divides its threads among samples, and where it keeps their scratch. All of it
// is known when the kernel is compiled, so that the loops of forEach have constant bounds.

#include <aether/exec/device_launch.h>

#include <algorithm>
#include <bit>
#include <span>

namespace aether::detail {

/// One sample's part of one scratch.
struct TileSize {
  std::size_t elementBytes;
  std::size_t count;
};

struct TeamNeeds {
  std::span<const TileSize> tiles;
  /// The size of the numbers that the kernel mostly loads.
  std::size_t numberBytes;
  /// Whether the components of a sample lie side by side in memory, and not the samples.
  bool samplesAreContiguous = false;
  /// The workers that the user asked for, or 0.
  int workers = 0;
  /// The size of parallel_reduce's accumulator, or 0.
  std::size_t reducedBytes = 0;
};

/// The room in which one worker passes a number to the others.
inline constexpr std::size_t exchange_bytes = 8;

struct TeamShape {
  int samples;
  int workers;
  /// Whether neighbouring threads work for one sample, or else for neighbouring samples.
  bool workersFirst;
  /// Kokkos's level for the tiles: 0 is shared memory, and 1 the device's.
  int level = 0;

  constexpr int threads() const { return samples * workers; }

  /// The bytes from one sample's tile to the next one's. Threads that use neighbouring elements of
  /// a tile cover a run of banks, and an odd number of runs puts each sample's on other banks.
  constexpr std::size_t pitch(TileSize tile) const {
    constexpr std::size_t banks = 32;
    constexpr std::size_t bank_bytes = 4;
    const std::size_t together = banks * bank_bytes / std::max(tile.elementBytes, bank_bytes);
    const std::size_t neighbours = workersFirst ? std::min<std::size_t>(workers, together)
                                                : std::max<std::size_t>(together / samples, 1);
    const std::size_t run = std::max(neighbours * tile.elementBytes, bank_bytes);
    const std::size_t runs = (tile.count * tile.elementBytes + run - 1) / run;
    return run * (samples > 1 ? runs | 1U : runs);
  }

  /// The bytes that `tiles` take for all samples, which is also where the next tile begins.
  constexpr std::size_t bytesOf(std::span<const TileSize> tiles) const {
    std::size_t bytes = 0;
    for (const TileSize tile : tiles) bytes += (samples * pitch(tile) + 7) / 8 * 8;
    return bytes;
  }

  /// The scratch to ask Kokkos for at one level.
  constexpr std::size_t scratchBytes(const TeamNeeds& needs, int at_level) const {
    return (at_level == level ? bytesOf(needs.tiles) : 0) +
           (at_level == 0 ? threads() * exchange_bytes : 0);
  }

  /// With what Kokkos adds for a reduction.
  constexpr std::size_t sharedBytes(const TeamNeeds& needs) const {
    return scratchBytes(needs, 0) + (threads() + 2) * needs.reducedBytes;
  }
};

/// Both counts are powers of two, and the threads fill whole warps.
constexpr TeamShape plan_team(const TeamNeeds& needs, const TeamLimits& limits) {
  // With more scratch than this, too few teams share a multiprocessor to hide its waits.
  constexpr std::size_t roomy_bytes = 16 << 10;

  std::size_t sample_bytes = 0;
  std::size_t longest = needs.tiles.empty() ? largest_team : 1;
  for (const TileSize tile : needs.tiles) {
    sample_bytes += tile.elementBytes * tile.count;
    longest = std::max(longest, tile.count);
  }
  int most_threads = largest_team;
  while (most_threads > limits.warp && most_threads * needs.reducedBytes > roomy_bytes) {
    most_threads /= 2;
  }

  // A worker with a few elements has several loads under way.
  const std::size_t useful = needs.workers > 0 ? needs.workers : (longest + 3) / 4;
  const auto wanted = static_cast<int>(std::bit_ceil(std::min<std::size_t>(useful, most_threads)));
  const int fewest_samples = needs.samplesAreContiguous ? 1 : sector_bytes / needs.numberBytes;
  int samples = most_threads / wanted;
  if (!needs.samplesAreContiguous) {
    // A warp loads one word for each of its threads, from one run of samples.
    const auto run =
        static_cast<int>(limits.warp * 4 / std::max<std::size_t>(needs.numberBytes, 4));
    samples = std::max(samples, needs.workers > 0 ? fewest_samples : run);
  }
  while (samples > fewest_samples && samples * sample_bytes > roomy_bytes) samples /= 2;

  const auto shape_for = [&](int count, int level) {
    const int workers = std::clamp(wanted, std::max(limits.warp / count, 1), most_threads / count);
    return TeamShape{count, workers, needs.samplesAreContiguous, level};
  };
  for (int count = samples; count > 0; count /= 2) {
    if (shape_for(count, 0).sharedBytes(needs) <= limits.sharedBytes) return shape_for(count, 0);
  }
  return shape_for(samples, 1);
}

/// Throws std::length_error, with the sizes, unless a team of `shape` can be launched.
void require_team_fits(const std::string& label, const TeamNeeds& needs, const TeamShape& shape,
                       std::size_t shared_limit, std::size_t device_limit);

}  // namespace aether::detail
