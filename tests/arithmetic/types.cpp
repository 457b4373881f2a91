#include <types/pairs.h>

namespace type_tests {

// tests/types has every pair, but no optimiser.
TEST(Types, HaveOneValueOnEveryPathAtTheNativeWidth) {
  check_pair<std::uint8_t, std::int8_t, std::min(count, Lanes<std::uint8_t>::width)>();
  check_pair<int, unsigned, Lanes<int>::width>();
  check_pair<float, float, Lanes<float>::width>();
  check_pair<Half, double, Lanes<double>::width>();
}

}  // namespace type_tests
