#pragma once

#include <aether/core/config.h>

#include <functional>
#include <string>
#include <vector>

namespace perf {

using Sizes = std::vector<aether::index_t>;

/// One copy. Element i of a side lies at `offset + sum(i[d] * strides[d])` of its own buffer.
struct CopyCase {
  std::string name;
  std::string sourceType;
  std::string destinationType;
  Sizes shape;
  Sizes sourceStrides;
  Sizes destinationStrides;
  aether::index_t sourceOffset = 0;
  aether::index_t destinationOffset = 0;
  double target = 0;
  /// Whether both sides, and so the memcpy, have the pages of an Array.
  bool likeArrays = false;
  /// Whether it may use what earlier copies of its shape have measured.
  bool repeated = false;
};

/// Registers `copy` against a memcpy that moves as many bytes, and on a GPU also against the
/// fastest other library.
void add_copy(const CopyCase& copy);

/// Times of other libraries for a case, as far as they can express it.
std::function<void()> kokkos_deep_copy(const CopyCase& copy, void* source, void* destination);
std::function<void()> eigen_shuffle(const CopyCase& copy, void* source, void* destination);
std::function<void()> cccl_copy(const CopyCase& copy, void* source, void* destination);

}  // namespace perf
