#include "edit.h"

namespace aether::hdf5::detail {

/// More than HDF5's own records grow by in one change.
constexpr index_t room_for_records = 256 << 10;

Edit::Edit(const Subject& subject, const std::filesystem::path& location, index_t bytes)
    : hdf5(subject), bytes_(subject.function(), subject.name(), location) {
  // The format of 1.8 has checksums in its records, and no flag that says a file is open.
  const Id access = hdf5(H5Pcreate, H5P_FILE_ACCESS);
  hdf5(H5Pset_libver_bounds, access, H5F_LIBVER_V18, H5F_LIBVER_V110);
  const index_t size = bytes_.size();
  bytes_.reserve(checked_sum(hdf5.function(), size + room_for_records, bytes));
  if (size == 0) {
    const Id options = hdf5(H5Pcreate, H5P_FILE_CREATE);
    hdf5(H5Pset_obj_track_times, options, false);
    hdf5(H5Fclose, hdf5(H5Fcreate, location.c_str(), H5F_ACC_TRUNC, options, access));
    bytes_.reserve(room_for_records + bytes);
  }
  // It cuts off what is left of the room when it closes the file.
  file_ = hdf5(H5Fopen, location.c_str(), H5F_ACC_RDWR, access);
}

void Edit::reserve(index_t bytes) const {
  hsize_t used = 0;
  hdf5(H5Fget_filesize, file_, &used);
  bytes_.reserve(static_cast<index_t>(used) + room_for_records + bytes);
}

Id Edit::linkOptions() const {
  Id options = hdf5(H5Pcreate, H5P_LINK_CREATE);
  hdf5(H5Pset_create_intermediate_group, options, 1U);
  hdf5(H5Pset_char_encoding, options, H5T_CSET_UTF8);
  return options;
}

Id Edit::datasetOptions() const {
  Id options = hdf5(H5Pcreate, H5P_DATASET_CREATE);
  hdf5(H5Pset_obj_track_times, options, false);
  return options;
}

Id Edit::dataset(const std::string& name, DLDataType dtype, std::span<const index_t> shape,
                 hid_t options) const {
  return hdf5(H5Dcreate2, file_, name.c_str(), stored_type(hdf5, dtype), hdf5.space(shape),
              linkOptions(), options, H5P_DEFAULT);
}

index_t Edit::allocate(const std::string& name, DLDataType dtype,
                       std::span<const index_t> shape) const {
  const Id options = datasetOptions();
  hdf5(H5Pset_alloc_time, options, H5D_ALLOC_TIME_EARLY);
  hdf5(H5Pset_fill_time, options, H5D_FILL_TIME_NEVER);
  const Id made = dataset(name, dtype, shape, options);
  return bytes_of(hdf5.function(), dtype, shape) == 0
             ? 0
             : static_cast<index_t>(hdf5(H5Dget_offset, made));
}

Id Edit::object(const std::string& name) const {
  if (hdf5.exists(file_, name)) return hdf5(H5Oopen, file_, name.c_str(), H5P_DEFAULT);
  return hdf5(H5Gcreate2, file_, name.c_str(), linkOptions(), H5P_DEFAULT, H5P_DEFAULT);
}

void Edit::attribute(const std::string& object, const std::string& name, hid_t type,
                     std::span<const index_t> shape, const void* value) const {
  const Id owner = this->object(object);
  if (hdf5(H5Aexists, owner, name.c_str()) > 0) hdf5(H5Adelete, owner, name.c_str());
  const Id options = hdf5(H5Pcreate, H5P_ATTRIBUTE_CREATE);
  hdf5(H5Pset_char_encoding, options, H5T_CSET_UTF8);
  const Id made =
      hdf5(H5Acreate2, owner, name.c_str(), type, hdf5.space(shape), options, H5P_DEFAULT);
  hdf5(H5Awrite, made, type, value);
}

void Edit::textAttribute(const std::string& object, const std::string& name,
                         const std::string& text) const {
  const Id type = hdf5(H5Tcopy, H5T_C_S1);
  hdf5(H5Tset_size, type, H5T_VARIABLE);
  hdf5(H5Tset_cset, type, H5T_CSET_UTF8);
  const char* const letters = text.c_str();
  attribute(object, name, type, {}, static_cast<const void*>(&letters));
}

void Edit::finish() {
  hdf5(H5Fclose, file_.release());
  bytes_.close(false);
}

index_t bytes_of(const char* function, DLDataType dtype, std::span<const index_t> shape) {
  return checked_product(function, checked_size(function, shape), dtype.bits / 8);
}

}  // namespace aether::hdf5::detail
