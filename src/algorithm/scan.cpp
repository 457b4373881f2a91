#include <aether/algorithm/scan.h>

namespace aether::detail {

void check_scan(const char* function, const Footprint& source, const Footprint& destination,
                bool takes_total) {
  const index_t spare = destination.extents[0] - source.extents[0];
  if (spare != 0 && !(takes_total && spare == 1)) {
    refuse(function, {"the source has ", source.extents[0], " samples and the destination ",
                      destination.extents[0], "; it needs as many",
                      takes_total ? ", or one more for the total" : ""});
  }
  const bool in_place =
      source.data == destination.data && source.elementSize == destination.elementSize &&
      ((source.strides[0] == destination.strides[0] && source.blocks == destination.blocks) ||
       source.extents[0] == 1);
  if (!in_place && may_overlap(source, destination)) {
    refuse(function, {"source and destination overlap, and are not the same elements"});
  }
}

}  // namespace aether::detail
