#pragma once

#include "library.h"

namespace aether::hdf5::detail {

/// The elements of a dataset or an attribute. Those that lie plainly in the file are read as those
/// of a .npy file are. Others come through HDF5, a few whole chunks at a time.
class StoredArray {
 public:
  /// `file` is the one whose bytes `subject` reads, and has `file_size` of them.
  static StoredArray ofDataset(const Subject& subject, hid_t dataset, hid_t file,
                               index_t file_size);
  static StoredArray ofAttribute(const Subject& subject, hid_t attribute);

  /// Refuses what `destination` cannot take, and readies it for a part whose last extents are
  /// `local`. It reads whatever could fail, so that `read` does not.
  void prepare(const NpyDestination& destination, const NpyPart& part,
               std::span<const index_t> local, NpyOptions options);
  void read(const NpyDestination& destination, const StreamRef& stream) const;

  const NpyHeader& header() const { return header_; }

 private:
  using Box = std::span<const index_t>;

  StoredArray(const Subject& subject, hid_t object, hid_t type, hid_t space);

  /// Calls `use(corner, extents, elements)` for boxes that make up the part, in the file's order.
  void forEachBox(FunctionRef<Box, Box, std::span<std::byte>> use) const;

  const Subject& hdf5_;
  hid_t object_;
  bool isAttribute_ = false;
  /// Whether it is h5py's Empty, which has no shape.
  bool isNull_ = false;
  bool isPlain_ = false;
  NpyHeader header_;
  std::vector<index_t> chunk_;

  NpyPart part_;
  NpyOptions options_{};
  /// The part, in the file's order.
  std::vector<index_t> begin_;
  std::vector<index_t> end_;
};

std::vector<index_t> shape_of_space(const Subject& hdf5, hid_t space);

}  // namespace aether::hdf5::detail
