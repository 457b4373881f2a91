#include <aether/algorithm/index_check.h>
#include <aether/algorithm/zip.h>

#include "../array/words.h"
#include "moving.h"

namespace aether::detail {

/// `to` gets the samples `order[k]` of `from`, or the samples k if there is no order.
template <class Word>
struct MoveCells {
  WordRows<Word> from;
  WordRows<Word> to;
  const index_t* order;
  index_t cell;

  AETHER_INLINE void operator()(index_t row, index_t k) const {
    const index_t sample = order != nullptr ? order[k] : k;
    if (cell == 1) {
      to(row, k) = from(row, sample);
    } else {
      for (index_t word = 0; word < cell; ++word) {
        to(row, k * cell + word) = from(row, sample * cell + word);
      }
    }
  }
};

namespace {

Footprint live_bytes(const Mirror& array) {
  return array.buffers().rows(Side::device, {0, array.buffers().samples()}).footprint;
}

void permute_rows(const Mirror& array, const index_t* order, const Buffer& scratch,
                  const DeviceExecutionSpace& space) {
  const Buffers& buffers = array.buffers();
  const index_t samples = buffers.samples();
  const Footprint data = live_bytes(array);
  with_word(data.data, buffers.format().cellBytes, [&]<class Word>(Word) {
    const WordRows<Word> own(data);
    const WordRows<Word> spare(buffers.rows(scratch, samples, {0, samples}));
    const index_t cell = buffers.format().cellBytes / index_t{sizeof(Word)};
    const extents<dyn, dyn> cells(buffers.format().rows, samples);
    const std::string& name = label<"zip::reorder">();
    aether::parallel_for(name, cells, MoveCells<Word>{own, spare, order, cell}, space);
    aether::parallel_for(name, own.shape, MoveCells<Word>{spare, own, nullptr, 1}, space);
  });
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
    for (const Mirror* array : arrays) permute_rows(*array, chosen.view.data(), *scratch, space);
  });
}

}  // namespace aether::detail
