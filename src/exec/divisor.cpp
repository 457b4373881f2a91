#include <aether/exec/divisor.h>

#include <bit>

namespace aether::detail {

Divisor::Divisor(index_t divisor)
    : shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor - 1)))) {
  __extension__ using Wide = unsigned __int128;
  const auto wide = static_cast<Wide>(divisor);
  multiplier_ = static_cast<std::uint64_t>((((Wide{1} << shift_) - wide) << 64) / wide + 1);
  narrowMultiplier_ = static_cast<std::uint32_t>(((multiplier_ - 1) >> 32) + 1);
}

}  // namespace aether::detail
