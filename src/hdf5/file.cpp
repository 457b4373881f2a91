#include <aether/hdf5/file.h>

#include "reader.h"
#include "writer.h"

namespace aether::hdf5 {

File::File(const std::filesystem::path& path, Mode mode, const detail::SharedRanks& ranks) {
  const detail::Ranks all{ranks};
  all.agree("hdf5::File",
            detail::join({"\"", path.string(), mode == create ? "\", to create" : "\", to open"}));
  if (mode == create) {
    writer_ = std::make_unique<detail::Writer>(path, all);
  } else {
    reader_ = std::make_unique<detail::Reader>("hdf5::File", path, all);
  }
}

File::File(File&&) noexcept = default;
File& File::operator=(File&&) noexcept = default;
File::~File() = default;

void File::close() {
  reader_.reset();
  if (const auto writer = std::move(writer_)) writer->close();
}

detail::Writer& File::writer(const char* function) const {
  if (!writer_)
    detail::refuse(function, {reader_ ? "the file is open for reading; to save, give hdf5::create"
                                      : "the file has been closed"});
  return *writer_;
}

const detail::Reader& File::reader(const char* function) const {
  if (!reader_)
    detail::refuse(function, {writer_ ? "the file is being written; close it, and give hdf5::open"
                                      : "the file has been closed"});
  return *reader_;
}

void File::saveElements(const std::string& name, const std::function<detail::Saved()>& describe,
                        NpyOptions options, const StreamRef& stream) {
  writer("hdf5::File::save").save(name, describe, options, stream);
}

void File::loadElements(const std::string& name, const detail::NpyDestination& destination,
                        const detail::Division& division, NpyOptions options,
                        const StreamRef& stream) const {
  reader("hdf5::File::load")
      .load(name, destination, division,
            std::span(destination.fixedShape).last(division.part.whole.size()), options, stream);
}

#ifdef AETHER_HAS_MPI
detail::Saved File::inPartition(detail::Saved part, const mpi::Partition& partition) {
  if (part.shape.empty() || part.shape.back() != partition.localSamples()) {
    detail::refuse("hdf5::File::save",
                   {"the part has the shape ", part.shape, ", but the partition needs ",
                    partition.localSamples(), " samples"});
  }
  part.division = detail::division_of(partition);
  return part;
}

void File::loadShare(const std::string& name, const detail::NpyDestination& destination,
                     const mpi::Partition& partition, NpyOptions options,
                     const StreamRef& stream) const {
  reader("hdf5::File::load")
      .load(name, destination, detail::division_of(partition), std::array{partition.localSamples()},
            options, stream);
}
#endif

void File::setNumbers(const std::string& object, const std::string& name,
                      const detail::Saved& value) {
  writer("hdf5::File::setAttribute").setNumbers(object, name, value);
}

void File::setText(const std::string& object, const std::string& name, const std::string& value) {
  writer("hdf5::File::setAttribute").setText(object, name, value);
}

void File::loadAttribute(const std::string& object, const std::string& name,
                         const detail::NpyDestination& destination) const {
  reader("hdf5::File::attribute").loadAttribute(object, name, destination);
}

std::string File::text(const std::string& object, const std::string& name) const {
  return reader("hdf5::File::attribute").text(object, name);
}

bool File::contains(const std::string& name) const {
  return reader("hdf5::File::contains").contains(name);
}

std::vector<index_t> File::shape(const std::string& name) const {
  return reader("hdf5::File::shape").shape(name);
}

}  // namespace aether::hdf5
