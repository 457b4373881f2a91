#pragma once

#include <aether/core/footprint.h>

namespace aether {

/// Whether two views can share a byte. False is a proof: interleaved views, such as the even and
/// the odd elements of one array, do not alias. True is exact unless the search takes about a
/// million steps. For host code only.
/// @use{may_alias}
template <detail::AnyView A, detail::AnyView B>
bool may_alias(const A& a, const B& b) {
  return detail::may_overlap(detail::footprint_of(a), detail::footprint_of(b));
}

}  // namespace aether
