#pragma once

#include <aether/array/bound.h>

namespace aether {
namespace detail {

/// Removes from Arrays of equally many samples those whose flag in `keep` is 0 and not 1. The rest
/// keep their order. It refers to its arguments.
class Erasure {
 public:
  /// Does all that can fail, and moves nothing.
  Erasure(const char* function, std::span<Mirror* const> arrays, const Array<std::uint8_t>& keep,
          const StreamRef& stream);

  /// Returns how many went.
  std::size_t apply() const;

 private:
  const char* function_;
  std::span<Mirror* const> arrays_;
  const StreamRef& stream_;
  const std::uint8_t* keep_;
  index_t samples_;
  index_t kept_ = 0;
  /// Of the stretches that threads compact, and where the kept samples of each will start.
  index_t length_ = 1;
  BufferPtr starts_;
  BufferPtr scratch_;
};

template <class Samples, class Predicate>
struct MarkKept {
  Samples samples;
  Predicate erased;
  std::uint8_t* keep;

  AETHER_INLINE void operator()(index_t sample) const { keep[sample] = !erased(samples[sample]); }
};

template <class Predicate>
struct MarkKeptByIndex {
  Predicate erased;
  std::uint8_t* keep;

  AETHER_INLINE void operator()(index_t sample) const { keep[sample] = !erased(sample); }
};

template <class Owner, class MakeKernel>
std::size_t erase_marked(Owner& array, const StreamRef& stream, const MakeKernel& make_kernel) {
  const Region region("erase_if");
  const auto samples = bind_input(array);
  samples.array->drainStreams();
  Array<std::uint8_t> keep("aether::erase_if::keep", array.samples(), uninitialized);
  const auto flags = bind_output(keep);
  const std::array operands{samples.operand("Array", Intent::read),
                            flags.operand("flags", Intent::write)};
  run_and_wait("erase_if", operands, stream, [&](const DeviceExecutionSpace& space) {
    aether::parallel_for(label<"erase_if::mark">(), array.samples(),
                         make_kernel(samples.view, flags.view.data()), space);
  });
  return Erasure("erase_if", std::array{&ArrayAccess::growable(array)}, keep, stream).apply();
}

}  // namespace detail

/// Removes each sample for which `predicate(sample)` holds, keeps the order of the rest, and
/// returns how many went. The predicate runs on the device, and takes an Item, or a scalar in an
/// Array of scalars. The host needs the count, so this waits for `stream`.
/// @needs An Array that [can grow](arrays.md#grow-and-shrink).
/// @use{erase_if}
template <detail::AnyArray Owner, class Predicate>
std::size_t erase_if(Owner& array, const Predicate& predicate, const StreamRef& stream = {}) {
  return detail::erase_marked(array, stream, [&]<class Samples>(Samples samples, auto* keep) {
    return detail::MarkKept<Samples, Predicate>{samples, predicate, keep};
  });
}

/// As `erase_if`, with a predicate of the sample's number. It may read any device views that it
/// captured.
/// @needs An Array that [can grow](arrays.md#grow-and-shrink).
/// @use{erase_if_index}
template <detail::AnyArray Owner, class Predicate>
std::size_t erase_if_index(Owner& array, const Predicate& predicate, const StreamRef& stream = {}) {
  return detail::erase_marked(array, stream, [&](const auto&, auto* keep) {
    return detail::MarkKeptByIndex<Predicate>{predicate, keep};
  });
}

}  // namespace aether
