#pragma once

#include "ranks.h"

namespace aether::hdf5::detail {

/// The datasets, groups and attributes of a new file, for one change. HDF5 cannot close a file
/// after a write has failed, so the room for all that it writes is reserved first.
class Edit {
 public:
  /// `bytes` are those of the elements to come. An empty file is begun.
  Edit(const Subject& subject, const std::filesystem::path& location, index_t bytes);

  hid_t file() const { return file_; }
  void reserve(index_t bytes) const;

  /// A list with which to create a dataset.
  Id datasetOptions() const;
  /// It makes the groups on the way.
  Id dataset(const std::string& name, DLDataType dtype, std::span<const index_t> shape,
             hid_t options) const;
  /// A dataset whose elements lie together and are not yet written. Returns the byte of the first.
  index_t allocate(const std::string& name, DLDataType dtype, std::span<const index_t> shape) const;
  /// An existing dataset or group, or else a new group.
  Id object(const std::string& name) const;
  void attribute(const std::string& object, const std::string& name, hid_t type,
                 std::span<const index_t> shape, const void* value) const;
  void textAttribute(const std::string& object, const std::string& name,
                     const std::string& text) const;

  /// A dataset of these values, in rows if `columns` is given.
  template <class T>
  void list(const std::string& name, std::span<const T> values, index_t columns = 0) const {
    const index_t count = std::ssize(values);
    const Id made =
        dataset(name, dtype_of<T>(),
                columns == 0 ? std::vector{count} : std::vector{count / columns, columns},
                datasetOptions());
    if (count > 0)
      hdf5(H5Dwrite, made, stored_type(hdf5, dtype_of<T>()), H5S_ALL, H5S_ALL, H5P_DEFAULT,
           values.data());
  }

  /// Throws if the change has not reached the file.
  void finish();

  const Subject& hdf5;

 private:
  Id linkOptions() const;

  WritableFile bytes_;
  Id file_;
};

index_t bytes_of(const char* function, DLDataType dtype, std::span<const index_t> shape);

}  // namespace aether::hdf5::detail
