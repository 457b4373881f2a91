#pragma once

// What comes before the elements of a .npy file.

#include <aether/core/footprint.h>
#include <aether/interop/dtype.h>
#include <aether/io/file.h>

#include <vector>

namespace aether::detail {

/// The longest header that is read, which is NumPy's own default.
inline constexpr index_t max_npy_header = 10000;

struct NpyHeader {
  DLDataType dtype{};
  /// Whether the file's byte order is not this machine's.
  bool swapped = false;
  bool fortranOrder = false;
  std::vector<index_t> shape;
  /// The byte at which the elements start.
  index_t offset = 0;
};

/// Refuses a file unless its header is sound and its elements fill the rest exactly.
NpyHeader read_npy_header(const SystemFile& file);

/// The bytes that start a file of version 1.0, in this machine's byte order.
std::string npy_header_bytes(const NpyHeader& header);

}  // namespace aether::detail
