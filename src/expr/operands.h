#pragma once

#include <aether/expr/expression.h>

namespace aether::detail {

inline constexpr const char* since_built = "after this expression was built; build it again";

std::string describe(const TreeShape& shape);

/// Whether the samples agree in number and, if `elementwise`, in shape. Constants and scalars agree
/// with everything.
bool agree(const TreeShape& a, const TreeShape& b, bool elementwise);

/// Checks every Array, then brings each up to date.
void read_arrays(const char* function, std::span<const ArrayLink> arrays, const StreamRef& stream);

}  // namespace aether::detail
