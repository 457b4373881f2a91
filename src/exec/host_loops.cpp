#include <aether/exec/host_loops.h>

#include <limits>

namespace aether::detail {

int divide_among_threads(std::span<const index_t> shape, unsigned divisible, int threads,
                         std::span<int> parts) {
  std::ranges::fill(parts, 1);
  if (std::ranges::find(shape, 0) != shape.end()) return 0;
  int chunks = 1;
  while (chunks * 2 <= threads) {
    const index_t wanted = threads / chunks;
    // With this many steps a thread, an uneven division costs little.
    const auto merit = [&](std::size_t axis) { return std::min(shape[axis], 16 * wanted); };
    std::size_t best = shape.size();
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if ((divisible >> axis & 1U) == 0) continue;
      if (best == shape.size() || merit(axis) > merit(best)) best = axis;
    }
    if (best == shape.size()) break;
    parts[best] = static_cast<int>(std::min(shape[best], wanted));
    chunks *= parts[best];
    divisible &= ~(1U << best);
  }
  return chunks;
}

index_t cache_block(std::span<const index_t> shape, int width) {
  index_t components = 1;
  for (const index_t extent : shape.first(shape.size() - 1)) components *= extent;
  // A sample this large is a grid, whose rows are best left whole.
  if (components > 4096) return std::numeric_limits<index_t>::max();
  const index_t samples = std::max<index_t>(2048, 16384 / components / 64 * 64);
  return samples / width;
}

}  // namespace aether::detail
