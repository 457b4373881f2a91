#include <aether/mpi/records.h>

namespace aether::mpi::detail {

void RecordFormat::add(const std::string& type, index_t size, index_t alignment,
                       std::span<const index_t> components) {
  const char* const function = "mpi";
  const index_t bytes = checked_product(function, checked_size(function, components), size);
  offsets_.push_back((end_ + alignment - 1) / alignment * alignment);
  end_ = checked_sum(function, offsets_.back(), bytes);
  alignment_ = std::max(alignment_, alignment);
  description_ += join({offsets_.size() > 1 ? " and " : "", type, " of shape ", components});
}

}  // namespace aether::mpi::detail
