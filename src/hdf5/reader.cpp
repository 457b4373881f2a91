#include "reader.h"

#include <aether/memory/region.h>

#include "stored.h"

namespace aether::hdf5::detail {

Reader::Reader(const char* function, const std::filesystem::path& path, Ranks ranks)
    : ranks_(std::move(ranks)), function_(function) {
  index_t written = 0;
  ranks_.agree(function, "its file", [&] {
    bytes_.emplace(function, path);
    const Subject hdf5 = subject(function, "");
    if (hdf5(H5Fis_hdf5, path.c_str()) == 0) hdf5.refuse({"is not an HDF5 file"});
    file_ = hdf5(H5Fopen, path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    written = bytes_->time();
    if (!bytes_->isCurrent()) hdf5.refuse({"was replaced while it was opened; open it again"});
  });
  ranks_.agree(function, join({"a file of the time ", written}), [&] {
    if (!bytes_->isCurrent())
      bytes_->refuse({"was replaced while the ranks opened it; open it again"});
  });
}

Subject Reader::subject(const char* function, const std::string& object) const {
  return {function, bytes_->name(), object, &*bytes_};
}

Id Reader::dataset(const Subject& hdf5, const std::string& name) const {
  if (!hdf5.exists(file_, name)) hdf5.refuse({"does not exist"});
  Id object = hdf5(H5Oopen, file_, name.c_str(), H5P_DEFAULT);
  if (hdf5(H5Iget_type, object) != H5I_DATASET)
    hdf5.refuse({"is a group or a type, not a dataset"});
  return object;
}

Id Reader::attribute(const Subject& hdf5, const std::string& object,
                     const std::string& name) const {
  hdf5.checkName(name);
  if (!hdf5.exists(file_, object) ||
      hdf5(H5Aexists_by_name, file_, object.c_str(), name.c_str(), H5P_DEFAULT) == 0)
    hdf5.refuse({"does not exist"});
  return hdf5(H5Aopen_by_name, file_, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT);
}

void Reader::load(const std::string& name, const NpyDestination& destination,
                  const Division& division, std::span<const index_t> local, NpyOptions options,
                  const StreamRef& stream) const {
  const char* const function = "hdf5::File::load";
  const Region region(function);
  const Subject hdf5 = subject(function, name);
  Id opened;
  std::optional<StoredArray> stored;
  ranks_.agree(function, join({"\"", name, "\""}), [&] {
    opened = dataset(hdf5, name);
    stored.emplace(StoredArray::ofDataset(hdf5, opened, file_, bytes_->size()));
    stored->prepare(destination, division.part, local, options);
    StreamAccess::settle(stream);
  });
  ranks_.agree(function, "its elements", [&] { stored->read(destination, stream); });
}

void Reader::loadAttribute(const std::string& object, const std::string& name,
                           const NpyDestination& destination) const {
  const Subject hdf5 = subject("hdf5::File::attribute", object + "@" + name);
  ranks_.agree(hdf5.function(), object + "@" + name, [&] {
    const Id opened = attribute(hdf5, object, name);
    StoredArray stored = StoredArray::ofAttribute(hdf5, opened);
    stored.prepare(destination, {}, {}, {});
    stored.read(destination, no_stream);
  });
}

std::string Reader::text(const std::string& object, const std::string& name) const {
  const Subject hdf5 = subject("hdf5::File::attribute", object + "@" + name);
  std::string result;
  ranks_.agree(hdf5.function(), object + "@" + name, [&] {
    const Id opened = attribute(hdf5, object, name);
    const Id type = hdf5(H5Aget_type, opened);
    if (hdf5(H5Tget_class, type) != H5T_STRING ||
        hdf5(H5Sget_simple_extent_npoints, Id(hdf5(H5Aget_space, opened))) != 1)
      hdf5.refuse({"is not one text"});
    if (hdf5(H5Tis_variable_str, type) > 0) {
      char* own = nullptr;
      hdf5(H5Aread, opened, type, static_cast<void*>(&own));
      if (own != nullptr) result = own;
      hdf5(H5free_memory, own);
    } else {
      result.resize(hdf5(H5Tget_size, type));
      hdf5(H5Aread, opened, type, result.data());
      result.resize(std::min(result.find('\0'), result.size()));
      if (hdf5(H5Tget_strpad, type) == H5T_STR_SPACEPAD)
        result.resize(result.find_last_not_of(' ') + 1);
    }
  });
  return result;
}

bool Reader::contains(const std::string& name) const {
  return subject("hdf5::File::contains", name).exists(file_, name);
}

std::vector<index_t> Reader::shape(const std::string& name) const {
  const Subject hdf5 = subject("hdf5::File::shape", name);
  return shape_of_space(hdf5, Id(hdf5(H5Dget_space, dataset(hdf5, name))));
}

index_t Reader::offset(const std::string& name) const {
  const Subject hdf5 = subject(function_, name);
  return static_cast<index_t>(hdf5(H5Dget_offset, dataset(hdf5, name)));
}

}  // namespace aether::hdf5::detail
