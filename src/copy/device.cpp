// The device kernel for elements that move as bytes, compiled once for each word size.

#include <numeric>

#include "engine.h"

namespace aether::detail {
namespace {

struct alignas(16) Word16 {
  std::uint64_t halves[2];
};

/// The largest power of two, up to 64, that divides an address.
index_t alignment_of(const void* data) {
  return static_cast<index_t>(std::gcd(reinterpret_cast<std::uintptr_t>(data), std::uintptr_t{64}));
}

template <class Word>
void copy_words(const StridedPlan& plan, const std::byte* source, const std::byte* destination,
                const DeviceExecutionSpace& space) {
  using Source = PlainAccess<const Word>;
  using Destination = PlainAccess<Word>;
  constexpr index_t size = sizeof(Word);
  copy_tiles_on_device(
      make_device_tiling(plan, size, alignment_of(source) / size, alignment_of(destination) / size),
      restore_access<Source>(source), restore_access<Destination>(destination), space);
}

}  // namespace

void copy_on_device(const Transfer& transfer, const DeviceExecutionSpace& space) {
  const auto& [plan, mover, erased_source, erased_destination] = transfer;
  if (mover.kind != Mover::Kind::bitwise) {
    return mover.device(erased_source, erased_destination, plan, space);
  }
  const index_t size = mover.sourceSize;
  const auto* source = static_cast<const std::byte*>(erased_source) + plan.sourceOffset * size;
  const auto* destination =
      static_cast<const std::byte*>(erased_destination) + plan.destinationOffset * size;

  // The shared contiguous run, be it one element, is cut into the widest words that stay aligned.
  AxisList rest = plan.axes;
  const bool shared = rest[0].source == 1 && rest[0].destination == 1;
  const index_t run = size * (shared ? rest.take(0).extent : 1);
  index_t word = std::gcd(std::gcd(alignment_of(source), alignment_of(destination)),
                          std::gcd(run, index_t{sizeof(Word16)}));
  for (const CopyAxis& axis : rest) {
    word = std::gcd(word, std::gcd(axis.source * size, axis.destination * size));
  }
  for (CopyAxis& axis : rest) {
    axis = {axis.extent, axis.source * size / word, axis.destination * size / word};
  }
  rest.push({run / word, 1, 1});

  const auto copy = word == 16  ? copy_words<Word16>
                    : word == 8 ? copy_words<std::uint64_t>
                    : word == 4 ? copy_words<std::uint32_t>
                    : word == 2 ? copy_words<std::uint16_t>
                                : copy_words<std::uint8_t>;
  copy(make_plan(rest), source, destination, space);
}

}  // namespace aether::detail
