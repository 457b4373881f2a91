#include "steps.h"

#include <aether/hdf5/file.h>

#include <numeric>
#include <random>
#include <sstream>

#include "reader.h"
#include "vtk_file.h"

namespace aether::hdf5::detail {
namespace {

constexpr int series_format = 1;

template <class T>
std::vector<T> list_in(const File& file, const std::string& name) {
  const std::vector<index_t> shape = file.shape(name);
  std::vector<T> values(shape.empty() ? 0 : static_cast<std::size_t>(shape.front()));
  file.load(name, View<T, extents<dyn>, layout_left, HostSpace>(values.data(),
                                                                extents<dyn>(values.size())));
  return values;
}

/// A new file of contiguous datasets with so many rows, named by their numbers.
void make_segment(const char* function, const std::filesystem::path& path,
                  std::span<const StepFormat::Column> columns, index_t rows) {
  index_t bytes = 0;
  for (const auto& column : columns)
    bytes = checked_sum(function, bytes,
                        bytes_of(function, column.dtype, column.withRows(rows)) + 1024);
  Replacement file(function, path, Replacement::Sharing::by_name);
  const Subject hdf5(function, path);
  Edit edit(hdf5, file.temporary(), bytes);
  for (std::size_t k = 0; k < columns.size(); ++k)
    edit.allocate(std::to_string(k), columns[k].dtype, columns[k].withRows(rows));
  edit.finish();
  file.commit(true);
}

}  // namespace

std::vector<index_t> StepFormat::Column::withRows(index_t rows) const {
  std::vector<index_t> all = shape;
  all.insert(all.begin(), rows);
  return all;
}

std::string StepFormat::description() const {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(17);
  text << (cells.empty() ? "points" : "a grid");
  for (std::size_t axis = 0; axis < cells.size(); ++axis)
    text << ", " << cells[axis] << " cells of " << spacing[axis] << " from " << origin[axis];
  for (const Column& column : columns)
    text << join({", \"", column.name, "\" of ", dtype_name(column.dtype), " ", column.shape});
  return text.str();
}

Steps::Steps(const char* function, const std::filesystem::path& path)
    : function_(function), path_(path), folder_(weakly_canonical(path).concat(".steps")) {
  // So that a renamed series never meets the files of a later one, which would pass for its own.
  if (!exists(path)) {
    std::random_device source;
    nextNumber_ = std::uniform_int_distribution<index_t>(0, 999'999)(source) * 1'000'000;
    return;
  }
  const File file(path, open);
  const Subject hdf5(function, path);
  if (!file.contains("aether"))
    hdf5.refuse({"was not written by a Series; remove it, or choose another name"});
  if (const int format = file.attribute<int>("aether", "format"); format != series_format) {
    hdf5.refuse({"has the format ", format, ", which needs a later Aether"});
  }
  description_ = file.attribute<std::string>("aether", "description");
  times_ = list_in<double>(file, "VTKHDF/Steps/Values");
  rows_ = list_in<index_t>(file, "aether/rows");
  const std::vector<index_t> files = list_in<index_t>(file, "aether/files");
  for (std::size_t k = 0; k + 2 < files.size(); k += 3) {
    const Segment segment{files[k], files[k + 1], files[k + 2]};
    (k == 0 ? indices_ : segments_.emplace_back()) = segment;
    oldFiles_.insert(segment.number);
  }
  nextNumber_ = file.attribute<index_t>("aether", "next");
  const index_t used = std::transform_reduce(segments_.begin(), segments_.end(), index_t{0},
                                             std::plus{}, std::mem_fn(&Segment::used));
  if (times_.size() != rows_.size() || used != std::reduce(rows_.begin(), rows_.end()))
    hdf5.refuse({"is damaged: its steps and its files disagree"});
}

std::filesystem::path Steps::fileOf(index_t number) const {
  return folder_ / join({number, ".h5"});
}

void Steps::dropFrom(double time) {
  for (; !times_.empty() && times_.back() >= time; times_.pop_back(), rows_.pop_back()) {
    if (rows_.back() == 0) continue;
    // The named file still shows the dropped rows, so nothing may take their place.
    segments_.back().room = segments_.back().used -= rows_.back();
    if (segments_.back().used == 0) segments_.pop_back();
  }
  if (times_.empty()) indices_ = {-1, 0, 0};
}

std::filesystem::path Steps::append(double time, const StepFormat& format, index_t rows) {
  dropFrom(time);
  const Subject hdf5(function_, path_);
  if (!times_.empty() && description_ != format.description()) {
    hdf5.refuse(
        {"has earlier steps of ", description_, ", but this one is of ", format.description()});
  }
  for (const Segment& segment : segments_) {
    if (!exists(fileOf(segment.number)))
      hdf5.refuse(
          {"lacks the values of its earlier steps, in \"", fileOf(segment.number).string(), "\""});
  }
  create_directory(folder_);
  if (rows > 0 && (segments_.empty() || segments_.back().room - segments_.back().used < rows)) {
    const index_t room = rows * (1 + std::reduce(rows_.begin(), rows_.end()) / 8 / rows);
    make_segment(function_, fileOf(nextNumber_), format.columns, room);
    segments_.push_back({nextNumber_++, room, 0});
  }
  if (format.cells.empty() && rows > indices_.room) writeIndices(rows + rows / 8);
  description_ = format.description();
  times_.push_back(time);
  rows_.push_back(rows);
  if (rows == 0) return {};
  segments_.back().used += rows;
  return fileOf(segments_.back().number);
}

void Steps::writeIndices(index_t count) {
  indices_ = {nextNumber_++, count, count};
  const std::filesystem::path path = fileOf(indices_.number);
  make_segment(function_, path, std::array{index_column}, count);
  const index_t offset = Reader(function_, path, {}).offset("0");
  WritableFile file(function_, path, path);
  std::vector<index_t> piece;
  for (index_t first = 0; first < count; first += std::ssize(piece)) {
    piece.resize(static_cast<std::size_t>(std::min<index_t>(count - first, 1 << 17)));
    std::iota(piece.begin(), piece.end(), first);
    file.write(offset + first * index_t{sizeof(index_t)}, std::as_bytes(std::span(piece)));
  }
  file.close(true);
}

std::vector<index_t> Steps::offsets(const StepFormat& format) const {
  const Reader segment(function_, fileOf(segments_.back().number), {});
  std::vector<index_t> starts;
  for (const auto& column : format.columns) {
    const std::string name = std::to_string(starts.size());
    if (segment.shape(name) != column.withRows(segments_.back().room))
      refuse(function_,
             {"\"", fileOf(segments_.back().number).string(), "\" belongs to another series"});
    starts.push_back(
        segment.offset(name) +
        bytes_of(function_, column.dtype, column.withRows(segments_.back().used - rows_.back())));
  }
  return starts;
}

void Steps::publish(const StepFormat& format) const {
  std::vector<index_t> files{indices_.number, indices_.room, indices_.used};
  std::vector<RowSource> sources;
  std::set<index_t> unused = oldFiles_;
  unused.erase(indices_.number);
  const auto source_of = [&](const Segment& segment) {
    return RowSource{(folder_.filename() / fileOf(segment.number).filename()).string(),
                     segment.used};
  };
  for (const Segment& segment : segments_) {
    files.insert(files.end(), {segment.number, segment.room, segment.used});
    sources.push_back(source_of(segment));
    unused.erase(segment.number);
  }
  Replacement file(function_, path_, Replacement::Sharing::by_name);
  const Subject hdf5(function_, path_);
  Edit edit(hdf5, file.temporary(),
            std::ssize(times_) * 256 + std::ssize(description_) * 4 +
                std::ssize(format.columns) * (std::ssize(sources) + 1) * 1024);
  write_vtk_file(edit, format, times_, rows_, sources, source_of(indices_));
  edit.attribute("aether", "format", H5T_NATIVE_INT, {}, &series_format);
  edit.attribute("aether", "next", H5T_NATIVE_INT64, {}, &nextNumber_);
  edit.textAttribute("aether", "description", description_);
  edit.list("aether/rows", std::span(rows_));
  edit.list("aether/files", std::span<const index_t>(files));
  edit.finish();
  file.commit(false);

  std::error_code ignored;
  for (const index_t number : unused) remove(fileOf(number), ignored);
}

}  // namespace aether::hdf5::detail
