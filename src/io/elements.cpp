#include <aether/exec/chunks.h>
#include <aether/exec/label.h>
#include <aether/io/elements.h>
#include <aether/memory/buffer.h>

#include <numeric>

namespace aether::detail {
namespace {

/// A piece that is read stays in the cache. Writes cost the system more, and so do short runs.
constexpr index_t small_piece = index_t{2} << 20;
constexpr index_t large_piece = index_t{8} << 20;
/// For the pieces of all threads.
constexpr index_t most_buffered = index_t{32} << 20;
/// A piece takes whole cache lines from memory, and enough of them for the prefetcher.
constexpr index_t least_memory_run = 2048;
/// Shorter runs would spend more on system calls than the buffer costs.
constexpr index_t least_direct_run = index_t{256} << 10;
/// What a File is given at once.
constexpr index_t most_listed_bytes = index_t{1} << 30;
constexpr std::size_t most_listed_runs = 1 << 16;

using Sizes = Shape<max_rank>;

/// The axes by the magnitude of their strides, the smallest first.
std::vector<std::size_t> fastest_first(const Sizes& strides, std::size_t rank) {
  std::vector<std::size_t> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::sort(axes, {},
                    [&](std::size_t axis) { return std::pair(std::abs(strides[axis]), axis); });
  return axes;
}

index_t offset_at(const Sizes& index, const Sizes& strides) {
  return std::inner_product(index.begin(), index.end(), strides.begin(), index_t{0});
}

/// Calls `visit(corner)` for each box of the extents `box` that `whole` is cut into.
void for_each_box(const Sizes& whole, const Sizes& box, std::span<const std::size_t> axes,
                  FunctionRef<const Sizes&> visit) {
  for (Sizes corner{};;) {
    visit(corner);
    auto axis = axes.begin();
    for (; axis != axes.end() && corner[*axis] + box[*axis] >= whole[*axis]; ++axis) {
      corner[*axis] = 0;
    }
    if (axis == axes.end()) return;
    corner[*axis] += box[*axis];
  }
}

class FileTransfer {
 public:
  FileTransfer(bool writes, const File& file, const StoredElements& stored, const Movers& movers,
               const CopySide& memory, const StreamRef& stream)
      : writes_(writes),
        file_(file),
        stored_(stored),
        movers_(movers),
        memory_(memory),
        stream_(stream),
        fileOrder_(fastest_first(stored.strides, memory.footprint.rank)) {}

  void run() const {
    const Footprint& all = memory_.footprint;
    if (all.empty()) return;
    stream_.finish();
    if (movers_.direct.kind == Mover::Kind::bitwise && stored_.swapWidth == 1 &&
        all.blocks.width == 0 && !belongs_to_device(kind_of(memory_.device)) &&
        bytesOf(runOf(all)) >= least_direct_run) {
      return moveRuns(all, 0);
    }
    const Sizes box = pieceExtents();
    // Threads take turns with pieces, so that one rearranges while another is in the system.
    // In a GPU build, each of their copies would fence the device.
    const bool shares = file_.takesThreads() && !gpu_build;
    const auto threads = static_cast<int>(
        std::clamp<index_t>(std::min(bytesOf(all.extents), most_buffered) / bytesOf(box), 1,
                            shares ? HostExecutionSpace().concurrency() : 1));
    std::vector<BufferPtr> buffers(threads);
    for (BufferPtr& buffer : buffers) {
      buffer = allocate_bytes(file_.function(), Device::host(),
                              static_cast<std::size_t>(bytesOf(box)), "aether::io::buffer");
    }
    const auto work = [&](int thread) {
      index_t piece = 0;
      for_each_box(all.extents, box, fileOrder_, [&](const Sizes& corner) {
        if (piece++ % threads == thread) movePiece(corner, box, buffers[thread], threads > 1);
      });
    };
    if (threads == 1) return work(0);
    StreamAccess::runHereOnHost(stream_, [&](const HostExecutionSpace& space) {
      run_chunks(label<"io::pieces">(), space, threads, work);
    });
  }

 private:
  index_t bytesOf(const Sizes& box) const {
    index_t bytes = stored_.elementSize;
    for (const std::size_t axis : fileOrder_) bytes *= box[axis];
    return bytes;
  }

  /// The largest box that is one run of bytes both in `part` and in the file.
  Sizes runOf(const Footprint& part) const {
    Sizes box;
    box.fill(1);
    index_t length = 1;
    for (const std::size_t axis : fileOrder_) {
      if (part.extents[axis] == 1) continue;
      if (part.strides[axis] != length || stored_.strides[axis] != length) break;
      box[axis] = part.extents[axis];
      length *= box[axis];
    }
    return box;
  }

  /// A box whose runs are long enough in memory, and then as long as can be in the file.
  Sizes pieceExtents() const {
    const Footprint& all = memory_.footprint;
    Sizes box;
    box.fill(1);
    const auto grow = [&](std::span<const std::size_t> axes, index_t bytes) {
      for (const std::size_t axis : axes) {
        const index_t others = bytesOf(box) / box[axis];
        box[axis] = std::clamp((bytes + others - 1) / others, box[axis], all.extents[axis]);
        if (box[axis] < all.extents[axis]) return;
      }
    };
    grow(fastest_first(all.strides, all.rank), least_memory_run);
    grow(fileOrder_, small_piece);
    const std::size_t fastest = fileOrder_.empty() ? 0 : fileOrder_[0];
    if (writes_ || (box[fastest] < all.extents[fastest] &&
                    box[fastest] * stored_.elementSize < least_direct_run)) {
      grow(fileOrder_, large_piece);
    }
    return box;
  }

  /// `part` is on the host, has the file's elements, and starts at the element `first` there.
  void moveRuns(const Footprint& part, index_t first) const {
    const Sizes run = runOf(part);
    const index_t size = stored_.elementSize;
    auto* const data = static_cast<std::byte*>(const_cast<void*>(part.data));
    std::vector<FileRun> runs;
    index_t listed = 0;
    const auto move_listed = [&] {
      writes_ ? file_.write(runs) : file_.read(runs);
      for (const FileRun& one : runs) reverse_bytes(one.bytes, stored_.swapWidth);
      runs.clear();
      listed = 0;
    };
    for_each_box(part.extents, run, fileOrder_, [&](const Sizes& corner) {
      const index_t offset = stored_.offset + (first + offset_at(corner, stored_.strides)) * size;
      std::byte* const start = data + offset_at(corner, part.strides) * size;
      for (index_t done = 0, total = bytesOf(run); done < total;) {
        const index_t length = std::min(total - done, most_listed_bytes - listed);
        runs.push_back({offset + done, {start + done, static_cast<std::size_t>(length)}});
        done += length;
        listed += length;
        if (listed == most_listed_bytes || runs.size() == most_listed_runs) move_listed();
      }
    });
    if (!runs.empty()) move_listed();
  }

  void movePiece(const Sizes& corner, const Sizes& box, const BufferPtr& buffer, bool alone) const {
    CopySide held = memory_;
    const Footprint& part = held.footprint = box_of(memory_.footprint, corner, box);
    Footprint dense{buffer->data(), stored_.elementSize, part.rank};
    index_t stride = 1;
    for (const std::size_t axis : fileOrder_) {
      dense.extents[axis] = part.extents[axis];
      dense.strides[axis] = std::exchange(stride, stride * part.extents[axis]);
    }
    const CopySide staged{dense, Device::host(), 1, buffer};
    const auto copy = [&](const CopySide& from, const CopySide& to) {
      // The buffer should stay in the cache, and a large destination cannot.
      const CopyTuning tuning{.streaming =
                                  !writes_ && bytesOf(memory_.footprint.extents) > most_buffered};
      copy_and_wait(file_.function(), {from, to, &movers_, tuning}, alone ? StreamRef() : stream_);
    };
    if (writes_) copy(held, staged);
    moveRuns(dense, offset_at(corner, stored_.strides));
    if (!writes_) copy(staged, held);
  }

  bool writes_;
  const File& file_;
  const StoredElements& stored_;
  const Movers& movers_;
  const CopySide& memory_;
  const StreamRef& stream_;
  std::vector<std::size_t> fileOrder_;
};

}  // namespace

Footprint box_of(const Footprint& all, const Sizes& corner, const Sizes& extents) {
  if (all.rank == 0) return all;
  const std::size_t last = all.rank - 1;
  Sizes components = corner;
  Footprint part = samples_in(all, std::exchange(components[last], 0), all.extents[last]);
  part.data = static_cast<const std::byte*>(part.data) +
              offset_at(components, part.strides) * part.elementSize;
  for (std::size_t axis = 0; axis <= last; ++axis)
    part.extents[axis] = std::min(extents[axis], part.extents[axis] - components[axis]);
  return part;
}

void for_each_tile(std::span<const index_t> begin, std::span<const index_t> end,
                   std::span<const index_t> tile,
                   FunctionRef<std::span<const index_t>, std::span<const index_t>> visit) {
  const std::size_t rank = begin.size();
  Sizes skipped{};
  Sizes whole{};
  Sizes box{};
  std::vector<std::size_t> axes;
  for (std::size_t axis = rank; axis-- > 0;) {
    if (begin[axis] >= end[axis]) return;
    box[axis] = tile[axis];
    skipped[axis] = begin[axis] / tile[axis] * tile[axis];
    whole[axis] = end[axis] - skipped[axis];
    axes.push_back(axis);
  }
  for_each_box(whole, box, axes, [&](const Sizes& at) {
    Sizes corner{};
    Sizes extents{};
    for (const std::size_t axis : axes) {
      corner[axis] = std::max(skipped[axis] + at[axis], begin[axis]);
      extents[axis] = std::min(skipped[axis] + at[axis] + box[axis], end[axis]) - corner[axis];
    }
    visit(std::span(corner).first(rank), std::span(extents).first(rank));
  });
}

void reverse_bytes(std::span<std::byte> bytes, index_t width) {
  const auto reverse_words = [&]<class Word>(Word) {
    for (Word& word :
         std::span(reinterpret_cast<Word*>(bytes.data()), bytes.size() / sizeof(Word))) {
      word = Kokkos::byteswap(word);
    }
  };
  if (width == 2) reverse_words(std::uint16_t{});
  if (width == 4) reverse_words(std::uint32_t{});
  if (width == 8) reverse_words(std::uint64_t{});
}

void write_elements(const CopySide& source, const File& file, const StoredElements& stored,
                    const StreamRef& stream) {
  FileTransfer(true, file, stored, bitwise_movers(stored.elementSize), source, stream).run();
}

void read_elements(const File& file, const StoredElements& stored, const Movers& movers,
                   const CopySide& destination, const StreamRef& stream) {
  FileTransfer(false, file, stored, movers, destination, stream).run();
}

}  // namespace aether::detail
