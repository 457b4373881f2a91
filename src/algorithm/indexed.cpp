#include <aether/algorithm/indexed.h>

namespace aether::detail {

void refuse_listed_shape(const char* function, const Footprint& source, const Footprint& indices,
                         const Footprint& destination) {
  refuse(function, {"the shapes do not fit: source is ", source.shape(), ", destination is ",
                    destination.shape(), ", and there are ",
                    indices.rank == 1 ? Phrase(indices.extents[0]) : indices.shape(), " indices"});
}

}  // namespace aether::detail
