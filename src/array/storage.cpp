#include <aether/array/storage.h>

namespace aether::detail {

void require_allocated(std::span<const index_t> wanted, std::span<const index_t> given) {
  if (std::ranges::equal(wanted, given)) return;
  throw std::length_error(join({"aether::Array: this Kokkos cannot hold the extents ", wanted,
                                "; make all but two of them static, or use Kokkos 5"}));
}

AETHER_DETAIL_FOR_EACH_STORED_TYPE(AETHER_DETAIL_ALLOCATE_SIDE)

}  // namespace aether::detail
