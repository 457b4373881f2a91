#pragma once

#include <aether/expr/expression.h>

namespace aether::detail {

std::string describe(const TreeShape& shape);

/// Whether the samples agree in number and, if `elementwise`, in shape. Constants and scalars agree
/// with everything.
bool agree(const TreeShape& a, const TreeShape& b, bool elementwise);

}  // namespace aether::detail
