#pragma once

#include <filesystem>
#include <fstream>

#include "mesh.h"

namespace euler3d {

/// A file in VTK's legacy binary format. It appears under its name only once it is whole.
class VtkFile {
 public:
  /// Throws if the file cannot be written, so make it before a long run.
  explicit VtkFile(const std::filesystem::path& path);
  VtkFile(const VtkFile&) = delete;
  ~VtkFile();

  /// Writes density, velocity and pressure at every node of the cube, with hexahedra between them.
  void write(const Case& setup, const Field& state);

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::ofstream file_;
};

}  // namespace euler3d
