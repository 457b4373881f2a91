#include <aether/algorithm/index_check.h>
#include <aether/algorithm/zip.h>

#include "../array/words.h"
#include "moving.h"

namespace aether::detail {

/// `to` gets the samples `order[k]` of `from`.
template <class Word>
struct MoveCells {
  WordCells<Word> from;
  WordCells<Word> to;
  const index_t* order;

  AETHER_INLINE void operator()(index_t row, index_t k) const {
    const Word* const source = from.cell(row, order[k]);
    Word* const destination = to.cell(row, k);
    for (index_t word = 0; word < to.words; ++word) destination[word] = source[word];
  }
};

namespace {

Footprint live_bytes(const Mirror& array) {
  return array.buffers().cells(Side::device, {0, array.buffers().samples()}).footprint;
}

void permute_rows(const Mirror& array, const index_t* order, const BufferPtr& scratch,
                  const DeviceExecutionSpace& space) {
  const Buffers& buffers = array.buffers();
  const CopySide own = buffers.cells(Side::device, {0, buffers.samples()});
  const Footprint spare = buffers.plainCells(*scratch, buffers.samples());
  with_word(own.footprint.data, buffers.format().cellBytes, [&]<class Word>(Word) {
    aether::parallel_for(
        label<"zip::reorder">(), extents<dyn, dyn>(buffers.format().rows, buffers.samples()),
        MoveCells<Word>{WordCells<Word>(own.footprint), WordCells<Word>(spare), order}, space);
  });
  copy_bytes("zip::reorder", {spare, scratch->device(), 1, scratch}, own, space);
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
  const index_t samples = chosen.view.extent(0);
  const auto operands = drain_for_moving(arrays, chosen.operand("order", Intent::read));
  const BufferPtr scratch = scratch_for_largest(function, arrays, samples, "aether::zip::scratch");
  run_and_wait(function, operands, stream, [&](const DeviceExecutionSpace& space) {
    check_indices({function, samples, true}, chosen.view, space);
    for (Mirror* array : arrays) array->prepare(function, Side::device, Intent::read_write, stream);
    for (const Mirror* array : arrays) permute_rows(*array, chosen.view.data(), scratch, space);
  });
}

}  // namespace aether::detail
