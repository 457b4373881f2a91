#include <aether/array/storage.h>

namespace aether::detail {

AETHER_DETAIL_FOR_EACH_STORED_TYPE(AETHER_DETAIL_ALLOCATE_SIDE)

}  // namespace aether::detail
