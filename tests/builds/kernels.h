#pragma once

#include <aether/aether.h>

namespace build_tests {

namespace plain {
/// x becomes x exp(x).
void exponentiate(aether::Array<double>& x);
double element(const aether::Array<double>& x, aether::index_t index);
}  // namespace plain

namespace special {
void exponentiate(aether::Array<double>& x);
double element(const aether::Array<double>& x, aether::index_t index);
}  // namespace special

}  // namespace build_tests
