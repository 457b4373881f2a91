#include <aether/statistics/selection.h>

namespace aether::detail {

index_t require_samples_to_count(const char* function, index_t counted, index_t fewest) {
  if (counted < fewest)
    refuse(function, {counted, " samples count, and it needs at least ", fewest});
  return counted;
}

}  // namespace aether::detail
