// Erasing samples. Each thread compacts its own stretch in place. Only the samples that
// belong in an earlier stretch, which its thread may still be reading, wait in a scratch buffer.

#include <aether/algorithm/erase_if.h>
#include <aether/algorithm/prefix_sums.h>

#include <cstring>

#include "../array/words.h"
#include "moving.h"

namespace aether::detail {

/// The samples cut into stretches, and where the kept ones of each will start.
struct Stretches {
  const std::uint8_t* keep;
  index_t samples;
  index_t length;
  index_t* starts;

  AETHER_INLINE index_t begin(index_t stretch) const {
    return Kokkos::min(samples, stretch * length);
  }
  /// The kept samples from starts[stretch] to here land before the stretch.
  AETHER_INLINE index_t escapedEnd(index_t stretch) const {
    return Kokkos::min(begin(stretch), starts[stretch + 1]);
  }
};

struct CountKept {
  Stretches stretches;

  AETHER_INLINE void operator()(index_t stretch) const {
    const index_t end = stretches.begin(stretch + 1);
    index_t kept = 0;
    for (index_t block = stretches.begin(stretch); block < end; block += 128) {
      std::uint8_t few = 0;  // A narrow sum vectorises well.
      const index_t count = Kokkos::min<index_t>(128, end - block);
      for (index_t k = 0; k < count; ++k) few += stretches.keep[block + k];
      kept += few;
    }
    stretches.starts[stretch] = kept;
  }
};

/// Turns counts into starts, in place.
struct KeptBefore {
  index_t* starts;

  AETHER_INLINE index_t operator()(index_t stretch) const { return starts[stretch]; }
  AETHER_INLINE void operator()(index_t stretch, index_t before, index_t) const {
    starts[stretch] = before;
  }
};

template <class Word>
struct CompactRows {
  Stretches stretches;
  WordCells<Word> data;
  WordCells<Word> scratch;
  bool returning;

  AETHER_INLINE void operator()(index_t stretch) const {
    if (data.blockStride > 0) return moveBlocked(stretch);
    for (index_t row = 0; row < data.rows; ++row) moveRow(row, stretch);
  }

  /// Sample by sample, since a block holds all rows.
  AETHER_INLINE void moveBlocked(index_t stretch) const {
    const auto move = [&](const WordCells<Word>& from, index_t sample, const WordCells<Word>& to,
                          index_t place) {
      for (index_t row = 0; row < data.rows; ++row) {
        for (index_t word = 0; word < data.words; ++word)
          to.cell(row, place)[word] = from.cell(row, sample)[word];
      }
    };
    const index_t escaped = stretches.escapedEnd(stretch);
    index_t place = stretches.starts[stretch];
    for (; returning && place < escaped; ++place) move(scratch, place, data, place);
    for (index_t sample = stretches.begin(stretch);
         !returning && place < stretches.starts[stretch + 1]; ++sample) {
      if (stretches.keep[sample] == 0) continue;
      move(data, sample, place < escaped ? scratch : data, place);
      ++place;
    }
  }

  AETHER_INLINE void moveRow(index_t row, index_t stretch) const {
    const index_t cell = data.words;
    const index_t start = stretches.starts[stretch] * cell;
    const index_t escaped = stretches.escapedEnd(stretch) * cell;
    Word* const array = data.cell(row, 0);
    Word* const waiting = scratch.cell(row, 0);
    if (returning) {
      for (index_t word = start; word < escaped; ++word) array[word] = waiting[word];
    } else {
      const index_t sample =
          pack(array, stretches.begin(stretch), waiting + start, waiting + escaped);
      pack(array, sample, array + escaped, array + stretches.starts[stretch + 1] * cell);
    }
  }

  /// Fills `out` to `end` with the kept samples from `sample` on, and returns the next sample.
  AETHER_INLINE index_t pack(const Word* row, index_t sample, Word* out, const Word* end) const {
    const std::uint8_t* const keep = stretches.keep;
    const index_t words = data.words;
    constexpr index_t block = 8;
    // An erased sample is written too, and then overwritten: no branch to mispredict.
    for (; words == 1 && end - out >= block; sample += block) {
      Word values[block];
      Kokkos::Array<std::uint8_t, block> flags;
      memcpy(values, row + sample, sizeof(values));
      memcpy(flags.data(), keep + sample, sizeof(flags));
      if (Kokkos::bit_cast<std::uint64_t>(flags) == 0x0101010101010101) {
        memcpy(out, values, sizeof(values));
        out += block;
        continue;
      }
      AETHER_UNROLL
      for (index_t k = 0; k < block; ++k) {
        *out = values[k];
        out += flags[k];
      }
    }
    for (; out != end; out += keep[sample++] * words) {
      for (index_t word = 0; word < words; ++word) out[word] = row[sample * words + word];
    }
    return sample;
  }
};

namespace {

void compact_rows(const Buffers& buffers, const Stretches& stretches, index_t count, index_t kept,
                  const Buffer& scratch, const DeviceExecutionSpace& space) {
  const index_t cell_bytes = buffers.format().cellBytes;
  if (cell_bytes == 0) return;
  const Footprint data = buffers.cells(Side::device, {0, stretches.samples}).footprint;
  with_word(data.data, cell_bytes, [&]<class Word>(Word) {
    for (const bool returning : {false, true}) {
      aether::parallel_for(
          "aether::erase_if::move", count,
          CompactRows<Word>{stretches, WordCells<Word>(data),
                            WordCells<Word>(buffers.plainCells(scratch, kept)), returning},
          space);
    }
  });
}

}  // namespace

Erasure::Erasure(const char* function, std::span<Mirror* const> arrays,
                 const Array<std::uint8_t>& keep, const StreamRef& stream)
    : function_(function),
      arrays_(arrays),
      stream_(stream),
      keep_(ArrayAccess::deviceView(keep).data()),
      samples_(arrays[0]->buffers().samples()) {
  const auto operands = drain_for_moving(arrays, bind_input(keep).operand("flags", Intent::read));
  run_and_wait(function, operands, stream, [&](const DeviceExecutionSpace& space) {
    // A GPU's thread takes one sample, until their starts would need too much memory.
    length_ = samples_ / (gpu_build ? scan_window : space.concurrency()) + 1;
    // One more stretch, which is empty, starts at the end.
    const index_t count = (samples_ + length_ - 1) / length_ + 1;
    starts_ = device_bytes(function, count * index_t{sizeof(index_t)}, "aether::erase_if::starts");
    const Stretches stretches{keep_, samples_, length_,
                              reinterpret_cast<index_t*>(starts_->data())};
    aether::parallel_for("aether::erase_if::count", count, CountKept{stretches}, space);
    const KeptBefore scan{stretches.starts};
    kept_ = PrefixSums(label<"erase_if::scan">(), scan, count, space).run(scan);
  });
  if (kept_ == samples_ || kept_ == 0) return;
  index_t sample_bytes = 0;
  for (const Mirror* array : arrays) {
    const StorageFormat& format = array->buffers().format();
    sample_bytes = std::max(sample_bytes, format.rows * format.cellBytes);
  }
  // On a CPU, the pages of it that no sample passes through are never touched.
  scratch_ = device_bytes(function, kept_ * sample_bytes, "aether::erase_if::scratch");
}

std::size_t Erasure::apply() const {
  if (scratch_) {
    std::vector<Operand> operands;
    for (Mirror* array : arrays_) operands.push_back({Intent::read_write, array});
    const Stretches stretches{keep_, samples_, length_,
                              reinterpret_cast<index_t*>(starts_->data())};
    run_and_wait(function_, operands, stream_, [&](const DeviceExecutionSpace& space) {
      for (const Mirror* array : arrays_) {
        compact_rows(array->buffers(), stretches, (samples_ + length_ - 1) / length_, kept_,
                     *scratch_, space);
      }
    });
  }
  Mirror::resize(function_, arrays_, kept_);
  return static_cast<std::size_t>(samples_ - kept_);
}

}  // namespace aether::detail
