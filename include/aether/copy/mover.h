#pragma once

// The only part of a copy that depends on the element types.

#include <aether/copy/device_kernel.h>
#include <aether/simd/number.h>

namespace aether::detail {

/// `count` elements along one axis. Offsets and strides count elements.
struct RowSpan {
  index_t sourceOffset;
  index_t sourceStride;
  index_t destinationOffset;
  index_t destinationStride;
  index_t count;
};

/// Assigns elements. Its arguments `source` and `destination` are as restore_access expects them.
struct Mover {
  enum class Kind {
    bitwise,  ///< Needs neither function: the compiled kernels move the bytes.
    numeric,  ///< Converts plain numbers, which may pass through buffers on either side.
    opaque,   ///< Must be assigned in place.
  };

  Kind kind = Kind::bitwise;
  index_t sourceSize = 1;
  index_t destinationSize = 1;
  void (*row)(const void* source, const void* destination, const RowSpan&) = nullptr;
  void (*device)(const void* source, const void* destination, const StridedPlan&,
                 const DeviceExecutionSpace&) = nullptr;
};

constexpr Mover bitwise_mover(index_t element_size) {
  return {Mover::Kind::bitwise, element_size, element_size};
}

// NOLINTBEGIN(bugprone-signed-char-misuse): an int8_t is a number
template <class Source, class Destination>
void assign_row(const void* erased_source, const void* erased_destination, const RowSpan& span) {
  const auto source = restore_access<Source>(erased_source);
  const auto destination = restore_access<Destination>(erased_destination);
  const auto [from, from_step, to, to_step, count] = span;
  index_t k = 0;
  if constexpr (is_plain<Source> && is_plain<Destination> &&
                Arithmetic<typename Source::value_type> &&
                Arithmetic<typename Destination::value_type>) {
    // A constant trip count is vectorised at -O2 too.
    constexpr index_t block = 16;
    for (; from_step == 1 && to_step == 1 && k + block <= count; k += block) {
      AETHER_DETAIL_INDEPENDENT
      for (index_t j = 0; j < block; ++j)
        destination[to + k + j] = read_element(source[from + k + j]);
    }
    for (; to_step == 1 && k + block <= count; k += block) {
      AETHER_DETAIL_INDEPENDENT
      for (index_t j = 0; j < block; ++j)
        destination[to + k + j] = read_element(source[from + (k + j) * from_step]);
    }
  }
  for (; k < count; ++k) destination[to + k * to_step] = read_element(source[from + k * from_step]);
}
// NOLINTEND(bugprone-signed-char-misuse)

template <class Source, class Destination>
void assign_on_device(const void* source, const void* destination, const StridedPlan& plan,
                      const DeviceExecutionSpace& space) {
  const index_t staged_size =
      can_stage<Source, Destination> ? sizeof(typename Source::value_type) : 0;
  copy_tiles_on_device(make_device_tiling(plan, staged_size), restore_access<Source>(source),
                       restore_access<Destination>(destination), space);
}

/// Compiles only the functions for the places where the elements can be.
template <class Source, class Destination, bool OnHost, bool OnDevice>
constexpr Mover make_mover() {
  using From = typename Source::value_type;
  using To = typename Destination::value_type;
  constexpr bool plain = is_plain<Source> && is_plain<Destination>;
  if constexpr (plain && std::is_same_v<From, To> && std::is_trivially_copyable_v<From>) {
    return bitwise_mover(sizeof(From));
  } else {
    Mover mover{plain && Number<From> && Number<To> ? Mover::Kind::numeric : Mover::Kind::opaque,
                sizeof(From), sizeof(To)};
    if constexpr (OnHost) mover.row = assign_row<Source, Destination>;
    if constexpr (OnDevice) mover.device = assign_on_device<Source, Destination>;
    return mover;
  }
}

}  // namespace aether::detail
