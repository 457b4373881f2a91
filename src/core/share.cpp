#include <aether/core/share.h>

namespace aether::detail {

std::shared_ptr<const void> share(const void* object, void (*destroy)(const void*)) {
  return {object, destroy};
}

}  // namespace aether::detail
