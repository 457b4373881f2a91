#pragma once

#include "ranks.h"

namespace aether::hdf5::detail {

/// An opened file. All but `contains`, `shape` and `offset` are collective.
class Reader {
 public:
  Reader(const char* function, const std::filesystem::path& path, Ranks ranks);

  /// `local` has the extents of this rank's last axes, if `division` names a part.
  void load(const std::string& name, const NpyDestination& destination, const Division& division,
            std::span<const index_t> local, NpyOptions options, const StreamRef& stream) const;
  void loadAttribute(const std::string& object, const std::string& name,
                     const NpyDestination& destination) const;
  std::string text(const std::string& object, const std::string& name) const;

  bool contains(const std::string& name) const;
  std::vector<index_t> shape(const std::string& name) const;
  /// The byte at which the elements of a contiguous dataset start.
  index_t offset(const std::string& name) const;

 private:
  Subject subject(const char* function, const std::string& object) const;
  Id dataset(const Subject& hdf5, const std::string& name) const;
  Id attribute(const Subject& hdf5, const std::string& object, const std::string& name) const;

  Ranks ranks_;
  const char* function_;
  std::optional<SystemFile> bytes_;
  Id file_;
};

}  // namespace aether::hdf5::detail
