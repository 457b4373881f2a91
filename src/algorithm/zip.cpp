#include <aether/algorithm/index_check.h>
#include <aether/algorithm/move_samples.h>
#include <aether/algorithm/zip.h>

#include "../array/words.h"
#include "moving.h"

namespace aether::detail {
namespace {

Footprint live_bytes(const Mirror& array) {
  return array.buffers().cells(Side::device, {0, array.buffers().samples()}).footprint;
}

using Order = ConstViewOf<Array<index_t>::device_view_type>;

/// The quick answer on a CPU. Each thread marks the indices that it sees in bits of its own.
template <class Space>
bool surely_permutes(const Order& order, [[maybe_unused]] const Space& space) {
  index_t found = -1;
  if constexpr (runs_on_host<Space>) {
    const auto count = static_cast<std::uint64_t>(order.samples());
    const int chunks = std::min(space.concurrency(), 8);
    const std::size_t words = count / 64 + 1;
    std::vector<std::uint64_t> seen(chunks * words);
    run_chunks(label<"indices::check">(), space, chunks, [&](int chunk) {
      std::uint64_t* const own = &seen[chunk * words];
      const index_t end = part_begin(order.extent(0), chunks, chunk + 1);
      for (index_t k = part_begin(order.extent(0), chunks, chunk); k < end; ++k) {
        const auto index = static_cast<std::uint64_t>(order(k));
        if (index < count) own[index / 64] |= std::uint64_t{1} << index % 64;
      }
    });
    found = 0;
    for (std::size_t word = 0; word < words; ++word) {
      for (int chunk = 1; chunk < chunks; ++chunk) seen[word] |= seen[chunk * words + word];
      found += std::popcount(seen[word]);
    }
  }
  return found == order.extent(0);
}

/// So many rows go through the scratch at a time: as few as are worth a launch, so that they are
/// still in the cache when they return.
index_t rows_at_once(const Buffers& buffers) {
  constexpr index_t enough_bytes = index_t{16} << 20;
  const index_t row_bytes = std::max<index_t>(buffers.samples() * buffers.format().cellBytes, 1);
  return std::min(std::max<index_t>(enough_bytes / row_bytes, 1), buffers.format().rows);
}

void permute_rows(const Buffers& buffers, const Order& order, const BufferPtr& scratch,
                  const DeviceExecutionSpace& space) {
  const index_t samples = buffers.samples();
  CopySide own = buffers.cells(Side::device, {0, samples});
  CopySide spare{buffers.plainCells(*scratch, samples), scratch->device(), 1, scratch};
  for (index_t left = buffers.format().rows; left > 0;) {
    const index_t rows = std::min(left, rows_at_once(buffers));
    own.footprint.extents[0] = spare.footprint.extents[0] = rows;
    with_word(own.footprint.data, buffers.format().cellBytes, [&]<class Word>(Word) {
      using Cells = WordCells<Word>;
      const MoveSamples<Move::from_table, Cells, Order, Cells> kernel{Cells(own.footprint), order,
                                                                      Cells(spare.footprint)};
      const std::string& name = label<"zip::reorder">();
      if (const index_t words = kernel.table.words; words == 1) {
        aether::parallel_for(name, extents<1, dyn, dyn>(rows, samples), kernel, space);
      } else {
        const View<Word, DynamicExtents<3>, layout_left> by_sample(
            nullptr, DynamicExtents<3>(words, rows, samples));
        aether::parallel_for(name, indices(by_sample), kernel, space);
      }
    });
    copy_bytes("zip::reorder", spare, own, space);
    own.footprint.data =
        static_cast<const std::byte*>(own.footprint.data) + rows * own.footprint.strides[0];
    left -= rows;
  }
}

}  // namespace

index_t check_fields(const char* function, std::span<Mirror* const> arrays) {
  require_kokkos(function);
  const Buffers& first = arrays[0]->buffers();
  for (std::size_t k = 1; k < arrays.size(); ++k) {
    const Buffers& field = arrays[k]->buffers();
    if (field.samples() != first.samples()) {
      refuse(function, {"the numbers of samples differ: field 0, \"", first.label(), "\", has ",
                        first.samples(), ", and field ", k, ", \"", field.label(), "\", has ",
                        field.samples()});
    }
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      const bool same = arrays[earlier] == arrays[k];
      if (!same && !may_overlap(live_bytes(*arrays[earlier]), live_bytes(*arrays[k]))) continue;
      refuse(function, {"fields ", earlier, " and ", k, ", \"", field.label(), "\", ",
                        same ? "are one Array given twice" : "share memory"});
    }
  }
  return first.samples();
}

void require_one_for_each(const char* function, const char* what, std::size_t entries,
                          index_t samples) {
  if (static_cast<index_t>(entries) == samples) return;
  refuse(function, {"the ", what, " has ", entries, " entries for ", samples, " samples"});
}

void permute_samples(const char* function, std::span<Mirror* const> arrays,
                     const Array<index_t>& order, const StreamRef& stream) {
  const auto chosen = bind_input(order);
  index_t bytes = 0;
  for (const Mirror* array : arrays) {
    if (may_overlap(live_bytes(*array), live_bytes(*chosen.array))) {
      return permute_samples(function, arrays, order.clone(), stream);
    }
    const Buffers& field = array->buffers();
    bytes = std::max(bytes, rows_at_once(field) * field.samples() * field.format().cellBytes);
  }
  const auto operands = drain_for_moving(arrays, chosen.operand("order", Intent::read));
  const BufferPtr scratch = device_bytes(function, bytes, "aether::zip::scratch");
  run_and_wait(function, operands, stream, [&](const DeviceExecutionSpace& space) {
    if (!surely_permutes(chosen.view, space)) {
      check_indices({function, chosen.view.extent(0), true}, chosen.view, space);
    }
    for (Mirror* array : arrays) array->prepare(function, Side::device, Intent::read_write, stream);
    for (const Mirror* array : arrays) permute_rows(array->buffers(), chosen.view, scratch, space);
  });
}

}  // namespace aether::detail
