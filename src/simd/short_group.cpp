#include <aether/simd/short_group.h>

namespace aether::detail {

constinit thread_local ShortGroup short_group;

}  // namespace aether::detail
