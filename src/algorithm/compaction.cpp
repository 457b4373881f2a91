// erase_if's data movement. Each thread compacts its own stretch in place. Only the samples that
// belong in an earlier stretch, which its thread may still be reading, wait in a scratch buffer.

#include <aether/algorithm/erase_if.h>

#include <cstring>

#include "../array/words.h"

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

struct CountsToStarts {
  index_t* starts;
  index_t stretches;

  AETHER_INLINE void operator()(index_t stretch, index_t& before, bool final) const {
    const index_t count = stretch < stretches ? starts[stretch] : 0;
    if (final) starts[stretch] = before;
    before += count;
  }
};

template <class Word>
struct CompactRows {
  Stretches stretches;
  WordRows<Word> data;
  WordRows<Word> scratch;
  index_t cell;
  bool returning;

  AETHER_INLINE void operator()(index_t stretch) const {
    for (index_t row = 0; row < data.shape.extent(0); ++row) moveRow(row, stretch);
  }

  AETHER_INLINE void moveRow(index_t row, index_t stretch) const {
    const index_t start = stretches.starts[stretch] * cell;
    const index_t escaped = stretches.escapedEnd(stretch) * cell;
    Word* const array = &data(row, 0);
    Word* const waiting = &scratch(row, 0);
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
    const index_t words = cell;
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

BufferPtr device_bytes(index_t bytes, const char* label) {
  return allocate_bytes("erase_if", Device::current(), static_cast<std::size_t>(bytes), label);
}

}  // namespace

Compaction::Compaction(Mirror& mirror)
    : mirror_(mirror), keep_(device_bytes(mirror.buffers().samples(), "aether::erase_if::keep")) {}

index_t Compaction::run(const StreamRef& stream, const DeviceExecutionSpace& space) const {
  const Buffers& buffers = mirror_.buffers();
  const index_t samples = buffers.samples();
  const index_t length = gpu_build ? 1 : samples / space.concurrency() + 1;
  const index_t count = (samples + length - 1) / length;
  const BufferPtr starts =
      device_bytes((count + 1) * index_t{sizeof(index_t)}, "aether::erase_if::starts");
  const Stretches stretches{keep(), samples, length, reinterpret_cast<index_t*>(starts->data())};
  aether::parallel_for("aether::erase_if::count", count, CountKept{stretches}, space);
  const CountsToStarts scan{stretches.starts, count};
  index_t kept = 0;
  if constexpr (gpu_build) {
    const std::string& name = label<"erase_if::scan">();
    launch_checked(name, [&] {
      Kokkos::parallel_scan(name, FlatPolicy<DeviceExecutionSpace>(space, 0, count + 1), scan,
                            kept);
    });
  } else {
    // There is one stretch for each thread.
    for (index_t stretch = 0; stretch <= count; ++stretch) scan(stretch, kept, true);
  }
  const StorageFormat& format = buffers.format();
  if (kept == samples || kept * format.rows * format.cellBytes == 0) return kept;

  // On a CPU, the pages of it that no sample passes through are never touched.
  const BufferPtr scratch =
      device_bytes(kept * format.rows * format.cellBytes, "aether::erase_if::scratch");
  mirror_.prepare("erase_if", Side::device, Intent::read_write, stream);
  const Footprint data = buffers.rows(Side::device, {0, samples}).footprint;
  with_word(data.data, format.cellBytes, [&]<class Word>(Word) {
    for (const bool returning : {false, true}) {
      aether::parallel_for(
          "aether::erase_if::move", count,
          CompactRows<Word>{stretches, WordRows<Word>(data),
                            WordRows<Word>(buffers.rows(*scratch, kept, {0, kept})),
                            format.cellBytes / index_t{sizeof(Word)}, returning},
          space);
    }
  });
  if (gpu_build) space.fence("aether::erase_if");
  return kept;
}

}  // namespace aether::detail
