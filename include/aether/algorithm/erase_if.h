#pragma once

#include <aether/array/bound.h>

namespace aether {
namespace detail {

/// Removes samples in place, in order and in parallel. If it throws, nothing has moved.
class Compaction {
 public:
  explicit Compaction(Mirror& mirror);

  /// One byte for each sample, in device memory, for the caller to set to 1 (keep) or 0.
  std::uint8_t* keep() const { return reinterpret_cast<std::uint8_t*>(keep_->data()); }

  /// Moves the kept samples of the device side to the front, and returns their number. `space`
  /// is the instance of `stream`, which has no work left.
  index_t run(const StreamRef& stream, const DeviceExecutionSpace& space) const;

 private:
  Mirror& mirror_;
  BufferPtr keep_;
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
  const auto bound = bind_input(array);
  const auto& samples = bound.view;
  bound.array->drainStreams();
  const Compaction compaction(*bound.array);
  index_t kept = 0;
  launch_and_wait("erase_if", std::array{bound.operand("Array", Intent::read)}, stream, [&] {
    StreamAccess::runHere(stream, [&](const DeviceExecutionSpace& space) {
      aether::parallel_for(label<"erase_if::mark">(), samples.samples(),
                           make_kernel(samples, compaction.keep()), space);
      kept = compaction.run(stream, space);
    });
  });
  array.resize(kept);
  return samples.samples() - array.samples();
}

}  // namespace detail

/// Removes, on the device, each sample for which `predicate(sample)` holds, keeps the order of the
/// rest, and returns how many went. A sample is an Item, or a scalar in an Array of scalars. The
/// host needs the count, so this waits for `stream`.
template <detail::AnyArray Owner, class Predicate>
std::size_t erase_if(Owner& array, const Predicate& predicate, const StreamRef& stream = {}) {
  return detail::erase_marked(array, stream, [&]<class Samples>(Samples samples, auto* keep) {
    return detail::MarkKept<Samples, Predicate>{samples, predicate, keep};
  });
}

/// erase_if for a predicate of the sample's number, which may read any views that it captured.
template <detail::AnyArray Owner, class Predicate>
std::size_t erase_if_index(Owner& array, const Predicate& predicate, const StreamRef& stream = {}) {
  return detail::erase_marked(array, stream, [&](const auto&, auto* keep) {
    return detail::MarkKeptByIndex<Predicate>{predicate, keep};
  });
}

}  // namespace aether
