#pragma once

#include <aether/core/config.h>

#include <concepts>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace aether::detail {

/// One part of a message: text, an integer, or a shape, which prints as "(3, 7)".
class Phrase {
 public:
  Phrase(const char* text) : text_(text) {}
  Phrase(std::string_view text) : text_(text) {}
  Phrase(const std::string& text) : text_(text) {}
  Phrase(std::span<const index_t> shape) : shape_(shape), kind_(Kind::shape) {}
  Phrase(const std::vector<index_t>& shape) : Phrase(std::span(shape)) {}
  template <std::size_t Rank>
  Phrase(const std::array<index_t, Rank>& shape) : Phrase(std::span<const index_t>(shape)) {}
  template <std::integral Integer>
  Phrase(Integer number)
      : number_(static_cast<index_t>(number)),
        kind_(std::is_signed_v<Integer> ? Kind::signed_number : Kind::unsigned_number) {}

  void appendTo(std::string& message) const;

 private:
  enum class Kind { text, signed_number, unsigned_number, shape };
  std::string_view text_;
  std::span<const index_t> shape_;
  index_t number_ = 0;
  Kind kind_ = Kind::text;
};

std::string join(std::initializer_list<Phrase> phrases);

/// A shape in which -1 stands for any extent, as "(3, dyn)".
std::string describe_extents(std::span<const index_t> shape);

/// Throws std::invalid_argument with the message "aether::<function>: <phrases>".
[[noreturn]] void refuse(const char* function, std::initializer_list<Phrase> phrases);

[[noreturn]] void throw_overflow(const char* function, index_t a, const char* operation, index_t b);

/// a * b and a + b, or std::length_error on behalf of `function`.
inline index_t checked_product(const char* function, index_t a, index_t b) {
  index_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw_overflow(function, a, " * ", b);
  return product;
}
inline index_t checked_sum(const char* function, index_t a, index_t b) {
  index_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) throw_overflow(function, a, " + ", b);
  return sum;
}

/// The number of elements of `shape`. Refuses negative extents, and extents whose non-zero ones
/// overflow when multiplied, since strides are such products even in an empty view.
index_t checked_size(const char* function, std::span<const index_t> shape);

/// Runs the statement `explain`, which throws, on the host. A GPU can only stop, and says `text`.
#define AETHER_DETAIL_REFUSE_ANYWHERE(explain, text) \
  KOKKOS_IF_ON_HOST((explain;))                      \
  KOKKOS_IF_ON_DEVICE((Kokkos::abort(text);))

/// Defined in memory/, which knows the label of the allocation that holds `data`, if any does.
[[noreturn]] void throw_out_of_range(std::size_t axis, index_t index, index_t extent,
                                     const volatile void* data);

inline namespace AETHER_DETAIL_BUILD {

/// Does nothing unless the build is checked. `data` is that of the indexed view.
AETHER_INLINE constexpr void check_index([[maybe_unused]] std::size_t axis,
                                         [[maybe_unused]] index_t index,
                                         [[maybe_unused]] index_t extent,
                                         [[maybe_unused]] const volatile void* data = nullptr) {
  if constexpr (check_bounds) {
    if (index >= 0 && index < extent) return;
    KOKKOS_IF_ON_HOST((throw_out_of_range(axis, index, extent, data);))
    KOKKOS_IF_ON_DEVICE(
        (Kokkos::printf("aether: index %lld is out of range on axis %d, whose extent is %lld\n",
                        static_cast<long long>(index), static_cast<int>(axis),
                        static_cast<long long>(extent));
         Kokkos::abort("aether: index out of range");))
  }
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
