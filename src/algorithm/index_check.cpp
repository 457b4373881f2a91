#include <aether/algorithm/index_check.h>
#include <aether/copy/job.h>

namespace aether::detail {

struct ClearSearch {
  IndexReport* report;
  std::uint32_t* seen;

  AETHER_INLINE void operator()(index_t word) const {
    if (word == 0) *report = {};
    if (seen != nullptr) seen[word] = 0;
  }
};

IndexSearch::IndexSearch(const char* function, index_t samples, bool distinct, bool signed_indices)
    : function_(function),
      samples_(samples),
      words_(distinct ? samples / 32 + 1 : 0),
      signedIndices_(signed_indices),
      memory_(allocate_bytes(function, Device::current(),
                             sizeof(IndexReport) + static_cast<std::size_t>(words_) * 4,
                             label<"indices::search">())) {}

std::uint32_t* IndexSearch::seen() const {
  return words_ > 0 ? reinterpret_cast<std::uint32_t*>(report() + 1) : nullptr;
}

void IndexSearch::clear(const DeviceExecutionSpace& space) const {
  aether::parallel_for(label<"indices::clear">(), std::max<index_t>(words_, 1),
                       ClearSearch{report(), seen()}, space);
}

void IndexSearch::raise(const StreamRef& stream) const {
  const auto found = std::make_shared<IndexReport>();
  const auto bytes = [](const void* data) {
    return make_footprint<1>(data, 1, {index_t{sizeof(IndexReport)}}, {1});
  };
  copy_bytes(function_, {bytes(report()), memory_->device(), 1, memory_},
             {bytes(found.get()), Device::host(), 1, found}, stream);
  stream.submitHost([found, function = function_, samples = samples_, sign = signedIndices_] {
    const auto [position, index] = *found;
    if (position == IndexReport::none) return;
    if (index >= 0 && index < samples) {
      refuse(function, {"the index ", index, " appears twice, once at position ", position});
    }
    refuse(function, {"the index ", sign ? Phrase(index) : static_cast<std::uint64_t>(index),
                      " at position ", position, " is out of range for ", samples, " samples"});
  });
}

}  // namespace aether::detail
