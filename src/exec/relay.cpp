#include <aether/exec/relay.h>
#include <aether/simd/register.h>

#include <algorithm>
#include <vector>

namespace aether::detail {
namespace {

/// A row's run is too short for the CPU to foresee the next.
constexpr index_t rows_ahead = 8;
/// Long runs matter more than a buffer that fits the inner caches.
constexpr index_t buffer_bytes = 4 << 20;
constexpr index_t longest_run = 512;

struct alignas(cache_line) RelayLine {
  std::byte bytes[cache_line];
};

index_t components_of(const Footprint& view) {
  index_t count = 1;
  for (const index_t extent : view.shape().first(view.rank - 1)) count *= extent;
  return count;
}

/// Appends where each component begins, the first axis fastest.
void list_rows(const Footprint& view, std::vector<std::byte*>& rows) {
  const std::size_t first = rows.size();
  rows.push_back(static_cast<std::byte*>(const_cast<void*>(view.data)));
  for (std::size_t axis = 0; axis + 1 < view.rank; ++axis) {
    const std::size_t inner = rows.size() - first;
    for (std::size_t row = 0; row < inner * (view.extents[axis] - 1); ++row)
      rows.push_back(rows[first + row] + view.strides[axis] * view.elementSize);
  }
}

/// Copies `bytes` in pieces, which lie `to_step` and `from_step` apart.
template <class Size>
void copy_pieces(std::byte* to, index_t to_step, const std::byte* from, index_t from_step,
                 index_t bytes, Size piece) {
  for (; bytes >= piece; bytes -= piece, to += to_step, from += from_step)
    std::memcpy(to, from, piece);
  if (bytes > 0) std::memcpy(to, from, bytes);
}

void copy_run(std::byte* to, index_t to_step, const std::byte* from, index_t from_step,
              index_t bytes, index_t piece) {
  const auto copy = [&](auto size) { copy_pieces(to, to_step, from, from_step, bytes, size); };
  if (piece == 64) return copy(std::integral_constant<index_t, 64>{});
  if (piece == 32) return copy(std::integral_constant<index_t, 32>{});
  if (piece == 16) return copy(std::integral_constant<index_t, 16>{});
  copy(piece);
}

/// Only whole lines go past the cache. Those of the source lie `step` bytes apart.
void stream_run(std::byte* to, const std::byte* from, index_t step, index_t bytes) {
  for (; bytes >= cache_line; bytes -= cache_line, to += cache_line, from += step) {
    Registers<std::int64_t, cache_line / 8>::type line;
    std::memcpy(&line, from, cache_line);
    if (!stream_register(to, line)) std::memcpy(to, from, cache_line);
  }
  if (bytes > 0) std::memcpy(to, from, bytes);
}

/// One view's buffer. A row is one component's samples, in pieces that lie `step` bytes apart.
struct Buffered {
  Buffered(const Footprint& of, int block, index_t samples)
      : view(of),
        piece(block > 0 ? block * of.elementSize : cache_line),
        // An odd number of lines spreads the rows over the cache's sets.
        rowStep(block > 0 ? piece : (samples * of.elementSize / cache_line | 1) * cache_line),
        step(block > 0 ? piece * components_of(of) : piece),
        lines((block > 0 ? step * (samples / block) : rowStep * components_of(of)) / cache_line +
              1),
        blocked(block > 0) {}

  /// The buffer as a view in which its first sample has the number `first`.
  Footprint from(index_t first) const {
    Footprint result = view;
    index_t stride = rowStep / view.elementSize;
    for (std::size_t axis = 0; axis + 1 < view.rank; stride *= view.extents[axis++])
      result.strides[axis] = stride;
    if (blocked) result.blocks = {piece / view.elementSize, stride};
    const index_t skipped = first * view.elementSize * (blocked ? components_of(view) : 1);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it lies outside the buffer
    result.data = reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(data) - skipped);
    return result;
  }

  void load(index_t row, Range samples) const {
    const index_t skipped = samples.begin * view.elementSize;
    const index_t bytes = (samples.end - samples.begin) * view.elementSize;
    if (row + rows_ahead < count) {
      for (index_t at = 0; at < bytes + cache_line - 1; at += cache_line)
        __builtin_prefetch(rows[row + rows_ahead] + skipped + at, 0, 2);
    }
    copy_run(data + row * rowStep, step, rows[row] + skipped, piece, bytes, piece);
  }

  /// `spare` has room for one row.
  void store(index_t row, Range samples, bool streams, std::byte* spare) const {
    const index_t bytes = (samples.end - samples.begin) * view.elementSize;
    std::byte* const to = rows[row] + samples.begin * view.elementSize;
    const std::byte* const own = data + row * rowStep;
    if (!streams) return copy_run(to, piece, own, step, bytes, piece);
    const index_t head =
        std::min<index_t>(bytes, -reinterpret_cast<std::uintptr_t>(to) % cache_line);
    if (head == 0 && piece == cache_line) return stream_run(to, own, step, bytes);
    copy_run(spare, piece, own, step, bytes, piece);
    std::memcpy(to, spare, head);
    stream_run(to + head, spare + head, cache_line, bytes - head);
  }

  const Footprint& view;
  index_t piece;
  index_t rowStep;
  index_t step;
  index_t lines;
  bool blocked;
  index_t count = components_of(view);
  std::byte* data = nullptr;
  std::byte* const* rows = nullptr;
};

/// What a thread keeps from one kernel to the next.
struct RelayRoom {
  std::vector<RelayLine> lines;
  std::vector<std::byte*> rows;
  std::vector<Buffered> buffers;
  std::vector<Footprint> views;
};

}  // namespace

void Relay::run(Range steps, FunctionRef<Range, const Footprint*> work) const {
  const auto is_relayed = [&](std::size_t k) { return uses[k].loads || uses[k].stores; };
  index_t sample_bytes = 1;
  index_t widest = 1;
  index_t total = 0;
  for (std::size_t k = 0; k < views.size(); ++k) {
    if (!is_relayed(k)) continue;
    sample_bytes += components_of(views[k]) * views[k].elementSize;
    widest = std::max(widest, views[k].elementSize);
    total = views[k].shape().back();
  }
  const index_t samples =
      std::clamp<index_t>(buffer_bytes / sample_bytes, 64, longest_run) / 64 * 64;

  thread_local RelayRoom kept;
  RelayRoom room = std::move(kept);  // The kernel may start another.
  room.buffers.clear();
  room.rows.clear();
  room.views.assign(views.begin(), views.end());
  index_t lines = samples * widest / cache_line;
  for (std::size_t k = 0; k < views.size(); ++k) {
    room.buffers.emplace_back(views[k], uses[k].block, samples);
    if (!is_relayed(k)) continue;
    lines += room.buffers[k].lines;
    list_rows(views[k], room.rows);
  }
  if (std::ssize(room.lines) < lines) room.lines.resize(lines);
  RelayLine* next = room.lines.data();
  std::byte* const* rows = room.rows.data();
  index_t rows_of_largest = 0;
  for (std::size_t k = 0; k < views.size(); ++k) {
    if (!is_relayed(k)) continue;
    Buffered& buffer = room.buffers[k];
    buffer.data = std::exchange(next, next + buffer.lines)->bytes;
    buffer.rows = std::exchange(rows, rows + buffer.count);
    rows_of_largest = std::max(rows_of_largest, buffer.count);
  }

  // Results leave while the next samples arrive, so that memory is read and written at once.
  const index_t last = std::min(total, steps.end * width);
  Range done{0, 0};
  for (index_t first = steps.begin * width;; first = done.end) {
    const Range part{first, std::min(last, first + samples)};
    for (index_t row = 0; row < rows_of_largest; ++row) {
      for (std::size_t k = 0; k < views.size(); ++k) {
        const Buffered& buffer = room.buffers[k];
        if (row >= buffer.count) continue;
        if (uses[k].stores) buffer.store(row, done, uses[k].streams, next->bytes);
        if (uses[k].loads) buffer.load(row, part);
      }
    }
    if (first >= last) break;
    for (std::size_t k = 0; k < views.size(); ++k)
      if (is_relayed(k)) room.views[k] = room.buffers[k].from(first);
    work({first / width, (part.end + width - 1) / width}, room.views.data());
    done = part;
  }
  kept = std::move(room);
}

index_t crowded_components(const Footprint& view) {
  constexpr index_t way = 4096;
  if (view.rank < 2 || view.blocks.width > 0 || view.strides[view.rank - 1] != 1) return 0;
  const index_t pitch = std::abs(view.strides[0]) * view.elementSize;
  return pitch >= way - cache_line && (pitch + cache_line) % way <= 2 * cache_line
             ? components_of(view)
             : 0;
}

bool needs_relay(index_t crowded, index_t bytes) {
  // Below that, the copies cost more than the misses that they save.
  return crowded >= 32 && bytes > (1 << 20);
}

bool outgrows_cache(index_t bytes) {
  // Machines with many cores have some megabytes of their last level for each.
  return bytes > std::max(32, 4 * HostExecutionSpace().concurrency()) * (index_t{1} << 20);
}

}  // namespace aether::detail
