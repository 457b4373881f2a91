#include "writer.h"

#include <aether/hdf5/file.h>
#include <aether/memory/region.h>

#include <cstdio>

#include "reader.h"

namespace aether::hdf5::detail {
namespace {

/// The last axes whole and part of one more, so that a chunk is one run of the elements.
std::vector<index_t> chunk_for(const NpyHeader& header) {
  std::vector<index_t> chunk(header.shape.size());
  index_t room = (index_t{1} << 20) / (header.dtype.bits / 8);
  for (std::size_t axis = chunk.size(); axis-- > 0; room /= header.shape[axis]) {
    chunk[axis] = std::clamp<index_t>(room, 1, header.shape[axis]);
  }
  return chunk;
}

/// What the ranks compare of a value.
std::string checksum_of(const std::string& value) {
  return join({"the checksum ", std::hash<std::string>{}(value)});
}

}  // namespace

Writer::Writer(const std::filesystem::path& path, Ranks ranks)
    : path_(path), ranks_(std::move(ranks)) {
  const char* const function = "hdf5::File";
  const std::string begun = ranks_.fromFirst(function, [&] {
    file_.emplace(function, path, Replacement::Sharing::by_name);
    Edit(Subject(function, path), file_->temporary(), 0).finish();
    return join({file_->replaces() ? "1" : "0", file_->temporary().string()});
  });
  replaces_ = begun.front() == '1';
  location_ = begun.substr(1);
}

Writer::~Writer() {
  if (closed_ || spoilt_ || !file_ || std::uncaught_exceptions() > exceptions_) return;
  std::fprintf(stderr, "aether::hdf5::File: \"%s\" was not closed, and has been discarded\n",
               path_.c_str());
}

void Writer::save(const std::string& name, const std::function<Saved()>& describe,
                  NpyOptions options, const StreamRef& stream) {
  const char* const function = "hdf5::File::save";
  const Region region(function);
  const Subject hdf5(function, path_, name);
  Saved saved;
  NpyHeader header;
  ranks_.agree(
      function, join({"\"", name, "\" with the options ", static_cast<unsigned>(options)}), [&] {
        hdf5.checkName(name);
        saved = describe();
        if (saved.value.empty()) ranks_.requireSame(function, saved.division);
        header = c_order_header(function, saved.dtype, saved.shape, saved.division.part, options);
      });
  ranks_.agree(function,
               join({dtype_name(header.dtype), " of shape ", header.shape, " for ",
                     saved.value.empty() ? saved.division.description : checksum_of(saved.value)}),
               [&] {
                 if (!file_) return;
                 const Reader so_far(function, location_, {});
                 if (so_far.contains(name))
                   hdf5.refuse(
                       {"has been saved already, or is a group, as an attribute before its dataset "
                        "makes it"});
               });

  const bool was_spoilt = std::exchange(spoilt_, true);
  durable_ = durable_ || has(options, durable);
  const index_t bytes = bytes_of(function, header.dtype, header.shape);
  // Only the first rank compresses, so the elements meet in a file of their own first.
  const bool deflates = has(options, compressed) && bytes > 0 && !header.shape.empty();
  std::optional<Replacement> plain;
  const std::string place = ranks_.fromFirst(function, [&] {
    if (deflates)
      return plain.emplace(function, path_, Replacement::Sharing::by_name).temporary().string();
    Edit edit(hdf5, location_, bytes);
    const index_t offset = edit.allocate(name, header.dtype, header.shape);
    edit.finish();
    return std::to_string(offset);
  });
  if (!deflates) header.offset = std::stoll(place);
  // The first rank cannot sync what other machines have written.
  const bool to_disk = ranks_.shared && !deflates && (replaces_ || durable_);
  ranks_.write(function, hdf5.name(), deflates ? std::filesystem::path(place) : location_, to_disk,
               [&](const Bytes& file) {
                 if (!saved.value.empty() && !ranks_.first()) return;
                 saved.withElements(
                     [&](const NpySource& source) {
                       write_npy_samples(source, file, header, saved.division.part, options,
                                         stream);
                     },
                     stream);
               });
  if (deflates) {
    ranks_.agree(function, "its chunks", [&] {
      if (plain) compress(hdf5, name, header, SystemFile(function, place));
    });
  }
  spoilt_ = was_spoilt;
}

void Writer::compress(const Subject& hdf5, const std::string& name, const NpyHeader& header,
                      const Bytes& plain) const {
  const std::vector<index_t> chunk = chunk_for(header);
  Edit edit(hdf5, location_, 0);
  {
    const Id options = edit.datasetOptions();
    hdf5(H5Pset_chunk, options, static_cast<int>(chunk.size()), dimensions(chunk).data());
    hdf5(H5Pset_shuffle, options);
    hdf5(H5Pset_deflate, options, 4U);
    const Id dataset = edit.dataset(name, header.dtype, header.shape, options);
    const Id type = stored_type(hdf5, header.dtype);
    const Id space = hdf5.space(header.shape);
    std::vector<std::byte> buffer(
        static_cast<std::size_t>(bytes_of(hdf5.function(), header.dtype, chunk)));
    index_t offset = 0;
    for_each_tile(
        std::vector<index_t>(chunk.size()), header.shape, chunk, [&](auto corner, auto extents) {
          const index_t bytes = bytes_of(hdf5.function(), header.dtype, extents);
          plain.read(std::array{FileRun{std::exchange(offset, offset + bytes),
                                        std::span(buffer).first(static_cast<std::size_t>(bytes))}});
          // HDF5 may still hold the chunk before.
          edit.reserve(3 * std::ssize(buffer));
          hdf5.select(space, corner, extents);
          hdf5(H5Dwrite, dataset, type, hdf5.space(extents), space, H5P_DEFAULT, buffer.data());
        });
  }
  edit.finish();
}

void Writer::setAttribute(const std::string& object, const std::string& name,
                          const std::string& shown, index_t bytes, FunctionRef<const Edit&> write) {
  const char* const function = "hdf5::File::setAttribute";
  const Subject hdf5(function, path_, object + "@" + name);
  ranks_.agree(function, join({"\"", name, "\" of \"", object, "\", and ", shown}), [&] {
    hdf5.checkName(object);
    hdf5.checkName(name);
  });
  const bool was_spoilt = std::exchange(spoilt_, true);
  ranks_.agree(function, "its value", [&] {
    if (!file_) return;
    Edit edit(hdf5, location_, bytes + std::ssize(object) + std::ssize(name));
    write(edit);
    edit.finish();
  });
  spoilt_ = was_spoilt;
}

void Writer::setNumbers(const std::string& object, const std::string& name, const Saved& value) {
  // An Item's first index runs fastest, and HDF5's last.
  std::string rows(value.value.size(), '\0');
  const std::size_t size = value.dtype.bits / 8;
  std::size_t next = 0;
  for_each_tile(std::vector<index_t>(value.shape.size()), value.shape,
                std::vector<index_t>(value.shape.size(), 1), [&](auto index, auto) {
                  std::size_t offset = 0;
                  for (std::size_t axis = index.size(); axis-- > 0;)
                    offset = offset * value.shape[axis] + index[axis];
                  value.value.copy(rows.data() + size * next++, size, size * offset);
                });
  setAttribute(object, name, checksum_of(rows), std::ssize(rows), [&](const Edit& edit) {
    edit.attribute(object, name, stored_type(edit.hdf5, value.dtype), value.shape, rows.data());
  });
}

void Writer::setText(const std::string& object, const std::string& name, const std::string& value) {
  ranks_.agree("hdf5::File::setAttribute", "a text", [&] {
    if (value.find('\0') != std::string::npos)
      refuse("hdf5::File::setAttribute", {"the text of \"", name, "\" holds a null character"});
  });
  setAttribute(object, name, checksum_of(value), std::ssize(value),
               [&](const Edit& edit) { edit.textAttribute(object, name, value); });
}

void Writer::close() {
  const char* const function = "hdf5::File::close";
  closed_ = true;
  ranks_.agree(function, path_.string(), [&] {
    if (spoilt_)
      throw std::runtime_error(
          join({"aether::", function, ": \"", path_.string(),
                "\" has been discarded, since a part of it could not be written"}));
    if (file_) Edit(Subject(function, path_), location_, 0).finish();
  });
  ranks_.agree(function, "its name", [&] {
    if (file_) file_->commit(durable_);
  });
}

}  // namespace aether::hdf5::detail
