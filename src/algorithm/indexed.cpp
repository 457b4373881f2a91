#include <aether/algorithm/indexed.h>

namespace aether::detail {

void refuse_listed_shape(const char* function, Move way, const Footprint& table,
                         const Footprint& indices, const Footprint& listed) {
  const Footprint& source = way == Move::from_table ? table : listed;
  const Footprint& destination = way == Move::from_table ? listed : table;
  refuse(function, {"the shapes do not fit: source is ", source.shape(), ", destination is ",
                    destination.shape(), ", and there are ",
                    indices.rank == 1 ? Phrase(indices.extents[0]) : indices.shape(), " indices"});
}

}  // namespace aether::detail
