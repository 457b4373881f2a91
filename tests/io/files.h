#pragma once

#include <support/arrays.h>
#include <support/files.h>

class Npy : public testing::Test {
 protected:
  /// A file of version 1.0 with any header, built without Aether.
  static std::string bytesOf(const std::string& header, const std::string& elements = "") {
    const auto length = header.size() + 1;
    return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(length % 256) +
           static_cast<char>(length / 256) + header + '\n' + elements;
  }

  static std::string headerOf(const std::string& type, const std::string& shape,
                              bool fortran = false) {
    return "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") +
           ", 'shape': " + shape + ", }";
  }

  template <class T>
  static std::string raw(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
  }

  const std::filesystem::path& holding(const std::string& bytes) const {
    test::write_file(file, bytes);
    return file;
  }

  test::Folder folder;
  std::filesystem::path file = folder.path / "x.npy";
};
