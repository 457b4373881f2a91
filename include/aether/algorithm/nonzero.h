#pragma once

#include <aether/algorithm/input.h>
#include <aether/algorithm/prefix_sums.h>

namespace aether {
namespace detail {

template <class Source>
struct CountNonzero {
  Source source;

  AETHER_INLINE index_t operator()(index_t k) const {
    const auto value = +read_element(source(k));
    return aether::isnan(value) || value != 0;
  }
};

struct ListCounted {
  index_t* chosen;

  AETHER_INLINE void operator()(index_t k, index_t before, index_t after) const {
    if (after != before) chosen[before] = k;
  }
};

}  // namespace detail

/// The numbers of the samples that are true, or not zero, in rising order. NaN is not zero. The
/// host needs their count, so this waits for `stream`.
/// @needs One truth value or real number for each sample, on the device.
/// @use{nonzero}
template <detail::Batch Source>
Array<index_t> nonzero(const Source& source, const StreamRef& stream = {}) {
  static_assert(detail::rank_of<Source> == 1 && detail::RealNumber<typename Source::value_type>,
                "aether::nonzero: give one truth value or real number for each sample");
  const detail::Region region("nonzero");
  const auto& values = detail::in_memory(source, stream);
  const auto bound = detail::bind_input(values);
  detail::require_on_device(bound);
  const std::string& label = detail::label<"nonzero">();
  Array<index_t> chosen;
  detail::run_and_wait("nonzero", std::array{bound.operand("source", Intent::read)}, stream,
                       [&](const DeviceExecutionSpace& space) {
                         const detail::PrefixSums sums(
                             label, detail::CountNonzero<decltype(bound.view)>{bound.view},
                             bound.view.extent(0), space);
                         chosen = Array<index_t>(label, sums.total(), uninitialized);
                         sums.run(detail::ListCounted{chosen.deviceView(write).data()});
                       });
  return chosen;
}

}  // namespace aether
