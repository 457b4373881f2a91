#pragma once

// NumPy's .npy files.

#include <aether/io/npy_job.h>

namespace aether {

/// Writes an Array, a view, an expression or a Tensor as a .npy file of the same shape. The file
/// appears whole or not at all: a failure throws std::system_error and leaves an older one as it
/// was. It waits for `stream`.
template <detail::Savable Source>
void save_npy(const std::filesystem::path& path, const Source& source, NpyOptions options = {},
              const StreamRef& stream = {}) {
  const detail::Region region("save_npy");
  detail::with_npy_source(source, stream, [&](const detail::NpySource& elements) {
    detail::save_npy(path, elements, options, stream);
  });
}

/// The same without options.
template <detail::Savable Source>
void save_npy(const std::filesystem::path& path, const Source& source, const StreamRef& stream) {
  aether::save_npy(path, source, NpyOptions{}, stream);
}

/// Reads a .npy file, and converts its elements as `copy` does. An Array takes its dynamic extents
/// from the file, and a view must have the file's shape. A file that is damaged or does not fit
/// throws std::invalid_argument before anything changes. It waits for `stream`.
template <detail::Copyable Destination>
void load_npy(const std::filesystem::path& path, Destination&& destination, NpyOptions options = {},
              const StreamRef& stream = {}) {
  detail::load_npy(path, detail::npy_destination(destination), options, stream);
}

/// The same without options.
template <detail::Copyable Destination>
void load_npy(const std::filesystem::path& path, Destination&& destination,
              const StreamRef& stream) {
  aether::load_npy(path, destination, NpyOptions{}, stream);
}

/// Reads any .npy file into a new Tensor on the host, with the file's type, shape and order.
Tensor load_npy(const std::filesystem::path& path, NpyOptions options = {});

}  // namespace aether
