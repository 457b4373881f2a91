#pragma once

// NumPy's .npy files.

#include <aether/io/npy_job.h>

namespace aether {

/// Writes an Array, a view, an expression, a Tensor, a `Kokkos::View` or an mdspan as a `.npy` file
/// of the same shape. The file [appears whole or not at all](files.md#save), and nothing is added
/// to its name. It waits for `stream`.
/// @needs One of [Aether's element types](formats.md#dlpack). `path` is not a folder, a pipe or
/// a device.
/// @throws std::system_error if the file cannot be written, which leaves an older one as it was.
/// @use{save_npy}
template <detail::Savable Source>
void save_npy(const std::filesystem::path& path, const Source& source, NpyOptions options = {},
              const StreamRef& stream = {}) {
  const detail::Region region("save_npy");
  detail::with_npy_source(source, stream, [&](const detail::NpySource& elements) {
    detail::save_npy(path, elements, options, stream);
  });
}

/// As `save_npy`, with a stream and no options.
/// @use{save_npy_stream}
template <detail::Savable Source>
void save_npy(const std::filesystem::path& path, const Source& source, const StreamRef& stream) {
  save_npy(path, source, NpyOptions{}, stream);  // Unqualified, so that grid/ can add its own.
}

/// Reads a `.npy` file into an Array or a view, and converts its elements as `copy` does. An Array
/// takes its dynamic extents from the file; if its shape changes, its views end. It waits for
/// `stream`.
/// @needs The file has the destination's rank and static extents, or a view's whole shape, and
/// elements that can be assigned to the destination's.
/// @throws std::invalid_argument for [a file that is damaged or not supported](files.md#load),
/// or with a value that the element type cannot hold, before anything changes.
/// @throws std::system_error if the file cannot be read. If that happens midway, the destination
/// holds part of it.
/// @use{load_npy}
template <detail::Copyable Destination>
void load_npy(const std::filesystem::path& path, Destination&& destination, NpyOptions options = {},
              const StreamRef& stream = {}) {
  detail::load_npy(path, detail::npy_destination(destination), options, stream);
}

/// As `load_npy` into a destination, with a stream and no options.
/// @use{save_npy_stream}
template <detail::Copyable Destination>
void load_npy(const std::filesystem::path& path, Destination&& destination,
              const StreamRef& stream) {
  load_npy(path, destination, NpyOptions{}, stream);  // Unqualified, so that grid/ can add its own.
}

/// Reads a `.npy` file into a new Tensor on the host, with the file's type, shape and order. With
/// `samples_first`, the file's first axis becomes the last.
/// @throws std::invalid_argument for [a file that is damaged or not supported](files.md#load).
/// @throws std::system_error if the file cannot be read.
/// @use{load_npy_tensor}
Tensor load_npy(const std::filesystem::path& path, NpyOptions options = {});

}  // namespace aether
