#include <aether/exec/index_parameters.h>

namespace aether::detail {

void refuse_index(const char* function, std::size_t axis, index_t index, int bits, bool is_signed) {
  refuse(function,
         {"the range reaches ", index, " on axis ", axis, ", but the kernel takes that as a ", bits,
          is_signed ? "-bit signed" : "-bit unsigned", " integer; declare it aether::index_t"});
}

}  // namespace aether::detail
