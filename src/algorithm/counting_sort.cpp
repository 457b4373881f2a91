#include <aether/algorithm/counting_sort.h>
#include <aether/algorithm/prefix_sums.h>

namespace aether::detail {

struct BinSizes {
  const index_t* counters;
  index_t pitch;
  int stretches;

  AETHER_INLINE index_t operator()(index_t bin) const {
    index_t size = 0;
    for (int stretch = 0; stretch < stretches; ++stretch) size += counters[stretch * pitch + bin];
    return size;
  }
};

StretchCounters::StretchCounters(const std::string& label, index_t items, index_t bins,
                                 const HostExecutionSpace& space)
    : label_(label),
      space_(space),
      items_(items),
      bins_(bins),
      pitch_(bins + cache_line / index_t{sizeof(index_t)}),
      stretches_(static_cast<int>(
          std::clamp<index_t>(2 * items / std::max<index_t>(bins, 8192), 1, space.concurrency()))),
      memory_(allocate_bytes("sort", Device::host(),
                             static_cast<std::size_t>(stretches_ * pitch_) * sizeof(index_t),
                             label)) {}

void StretchCounters::countsToPlaces(index_t* offsets) const {
  index_t* const counters = of(0);
  const BinSizes sizes{counters, pitch_, stretches_};
  PrefixSums(label_, sizes, bins_, space_).run([=](index_t bin, index_t place, index_t) {
    if (offsets != nullptr) offsets[bin] = place;
    for (int stretch = 0; stretch < sizes.stretches; ++stretch) {
      place += std::exchange(counters[stretch * sizes.pitch + bin], place);
    }
  });
  if (offsets != nullptr) offsets[bins_] = items_;
}

}  // namespace aether::detail
