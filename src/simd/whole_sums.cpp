#include <aether/core/error.h>
#include <aether/simd/whole_sums.h>

#include <cmath>
#include <sstream>

namespace aether::detail {

void WholeSum::refuseOverflow(const char* function, bool is_signed) const {
  std::ostringstream sum;
  sum << std::ldexp(static_cast<double>(high), 64) + static_cast<double>(low);
  throw std::overflow_error(
      join({"aether::", function, ": the sum, about ", sum.str(), ", does not fit 64-bit ",
            is_signed ? "signed" : "unsigned", " integers; cast the elements to double"}));
}

}  // namespace aether::detail
