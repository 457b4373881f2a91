#include <aether/statistics/groups.h>

namespace aether::detail {

/// Bisects for the last segment that starts at or before a sample.
struct FindSegments {
  const index_t* offsets;
  index_t segments;
  index_t* keys;

  AETHER_INLINE void operator()(index_t sample) const {
    index_t first = 0;
    for (index_t rest = segments; rest > 1; rest -= rest / 2) {
      if (offsets[first + rest / 2] <= sample) first += rest / 2;
    }
    keys[sample] = first;
  }
};

Array<index_t> segment_keys(const Array<index_t>& offsets, index_t samples,
                            const StreamRef& stream) {
  const char* const function = "sum_by_segment";
  const index_t segments = offsets.extent(0) - 1;
  const auto host = offsets.hostView(read);
  if (segments < 0 || host(0) != 0 || host(segments) != samples) {
    refuse(function, {"the offsets must start at 0 and end with the number of samples, ", samples});
  }
  for (index_t k = 0; k < segments; ++k) {
    if (host(k + 1) < host(k))
      refuse(function,
             {"offset ", k + 1, " is ", host(k + 1), ", below the ", host(k), " before it"});
  }
  Array<index_t> keys("aether::sum_by_segment::keys", samples, uninitialized);
  const FindSegments find{offsets.deviceView(read, stream).data(), segments,
                          keys.deviceView(write, stream).data()};
  aether::parallel_for(label<"sum_by_segment">(), samples, find, stream);
  return keys;
}

}  // namespace aether::detail
