#pragma once

// Sums of groups of samples.

#include <aether/algorithm/scatter_add.h>

namespace aether {
namespace detail {

/// The segment of each of `samples`. Refuses offsets that do not run from 0 to that, or fall.
Array<index_t> segment_keys(const Array<index_t>& offsets, index_t samples,
                            const StreamRef& stream);

template <class Order, class Source, class Keys>
auto sums_at_keys(const char* function, const Source& source, const Keys& keys, index_t count,
                  const StreamRef& stream) {
  static_assert(rank_of<Keys> == 1 && std::integral<typename Keys::value_type>,
                "aether::sum_by_key: give one integer for each sample");
  const Region region(function);
  const auto components = formula_of(source).tree.components();
  const auto shape = with_sample_axis(components, extents<dyn>(count), Axes<components.rank()>{});
  BasicArray<SumOf<typename Source::value_type>, std::remove_const_t<decltype(shape)>> sums(
      join({"aether::", function}), shape);
  const auto& values = in_memory(source, stream);
  const auto& chosen = in_memory(keys, stream);
  add_at_indices<"sum_by_key", Order>({function, count, false, "key", "sums"}, bind_input(values),
                                      bind_input(chosen), bind_output(sums), stream);
  return sums;
}

template <class Order, class Source, class Offsets>
auto sums_of_segments(const Source& source, const Offsets& offsets, const StreamRef& stream) {
  static_assert(rank_of<Offsets> == 1 && std::integral<typename Offsets::value_type>,
                "aether::sum_by_segment: the offsets are a list of integers");
  Array<index_t> wide("aether::sum_by_segment::offsets", offsets.samples(), uninitialized);
  aether::assign(wide, offsets, stream);
  return sums_at_keys<Order>("sum_by_segment", source,
                             segment_keys(wide, static_cast<index_t>(source.samples()), stream),
                             wide.extent(0) - 1, stream);
}

}  // namespace detail

/// A new Array of `count` samples, of which sample b is the sum of those with the key b. Integers
/// add up in 64 bits, and floats in double.
/// @return A new Array.
/// @needs One integer key for each sample, from 0 to `count - 1`. Both are on the device.
/// @throws std::invalid_argument for a key out of range: at once or, with a Stream, from its
/// `sync()`.
/// @use{sum_by_key}
template <detail::Batch Source, detail::Batch Keys, detail::Integer Count>
auto sum_by_key(const Source& source, const Keys& keys, Count count, const StreamRef& stream = {}) {
  return detail::sums_at_keys<detail::AnyOrder>("sum_by_key", source, keys,
                                                detail::checked_bins("sum_by_key", count), stream);
}

/// The same, with [bits that do not depend on the
/// threads](irregular.md#get-the-same-sum-in-every-run).
/// @return A new Array.
template <detail::Batch Source, detail::Batch Keys, detail::Integer Count>
auto sum_by_key(const Source& source, const Keys& keys, Count count, Deterministic,
                const StreamRef& stream = {}) {
  return detail::sums_at_keys<Deterministic>("sum_by_key", source, keys,
                                             detail::checked_bins("sum_by_key", count), stream);
}

/// As `sum_by_key`, where sum b is that of the samples from `offsets[b]` up to `offsets[b + 1]`.
/// @return A new Array.
/// @needs The offsets start at 0, never fall, and end with the number of samples, as those of
/// `Bins` do.
/// @use{sum_by_key}
template <detail::Batch Source, detail::Batch Offsets>
auto sum_by_segment(const Source& source, const Offsets& offsets, const StreamRef& stream = {}) {
  return detail::sums_of_segments<detail::AnyOrder>(source, offsets, stream);
}

/// The same, with [bits that do not depend on the
/// threads](irregular.md#get-the-same-sum-in-every-run).
/// @return A new Array.
template <detail::Batch Source, detail::Batch Offsets>
auto sum_by_segment(const Source& source, const Offsets& offsets, Deterministic,
                    const StreamRef& stream = {}) {
  return detail::sums_of_segments<Deterministic>(source, offsets, stream);
}

}  // namespace aether
