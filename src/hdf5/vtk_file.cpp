#include "vtk_file.h"

#include <numeric>

namespace aether::hdf5::detail {
namespace {

using Counts = std::vector<index_t>;

/// HDF5 takes a percent sign in the name of a source for a pattern.
std::string literally(const std::string& path) {
  std::string escaped = "./";
  for (const char letter : path) escaped.append(letter == '%' ? 2 : 1, letter);
  return escaped;
}

/// A virtual dataset of one column of each source. A `single` row has no axis of its own.
void write_column(const Edit& edit, const std::string& name, const StepFormat::Column& column,
                  std::size_t number, std::span<const RowSource> sources, bool single = false) {
  const Subject& hdf5 = edit.hdf5;
  const Counts shape = column.withRows(std::transform_reduce(
      sources.begin(), sources.end(), index_t{0}, std::plus{}, std::mem_fn(&RowSource::rows)));
  const Id options = edit.datasetOptions();
  // That is what a reader gets if the folder is missing.
  const auto missing = not_a_number<double>();
  if (column.dtype.code == kDLFloat) hdf5(H5Pset_fill_value, options, H5T_NATIVE_DOUBLE, &missing);
  const auto shown = std::span(shape).subspan(single ? 1 : 0);
  const Id whole = hdf5.space(shown);
  Counts corner(shape.size());
  for (const RowSource& source : sources) {
    if (source.rows == 0) continue;
    const Counts own = column.withRows(source.rows);
    const Id there = hdf5.space(own);
    hdf5.select(there, Counts(own.size()), own);
    if (!single) hdf5.select(whole, corner, own);
    hdf5(H5Pset_virtual, options, whole, literally(source.path).c_str(),
         std::to_string(number).c_str(), there);
    corner[0] += source.rows;
  }
  edit.dataset(name, column.dtype, shown, options);
}

Counts sums_before(std::span<const index_t> counts) {
  Counts sums(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), sums.begin(), index_t{0});
  return sums;
}

/// The reader needs the axes of one cell to come last, so such an image is another one, turned.
void write_image(const Edit& edit, const StepFormat& format) {
  std::array<index_t, 3> cells{1, 1, 1};
  std::array<double, 3> steps{1, 1, 1};
  std::array<double, 3> origin{};
  std::ranges::reverse_copy(format.cells, cells.begin());
  std::ranges::reverse_copy(format.spacing, steps.begin());
  std::ranges::reverse_copy(format.origin, origin.begin());
  std::array<std::size_t, 3> axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](std::size_t axis) { return std::pair(cells[axis] == 1, axis); });
  std::array<index_t, 6> extent{};
  std::array<double, 3> spacing{};
  std::array<double, 9> direction{};
  for (std::size_t k = 0; k < 3; ++k) {
    extent[2 * k + 1] = cells[axes[k]] - 1;
    spacing[k] = steps[axes[k]];
    const bool would_mirror = k == 2 && axes[1] != (axes[0] + 1) % 3;
    direction[3 * axes[k] + k] = would_mirror ? -1 : 1;
  }
  edit.attribute("VTKHDF", "WholeExtent", H5T_NATIVE_INT64, Counts{6}, extent.data());
  edit.attribute("VTKHDF", "Spacing", H5T_NATIVE_DOUBLE, Counts{3}, spacing.data());
  edit.attribute("VTKHDF", "Origin", H5T_NATIVE_DOUBLE, Counts{3}, origin.data());
  edit.attribute("VTKHDF", "Direction", H5T_NATIVE_DOUBLE, Counts{9}, direction.data());
}

/// A step is one part, with one cell that lists its points, so that they are drawn.
void write_vertices(const Edit& edit, std::span<const index_t> rows, const RowSource& indices) {
  const Counts zeros(rows.size());
  const Counts ones(rows.size(), 1);
  Counts bounds;
  for (const index_t count : rows) bounds.insert(bounds.end(), {0, count});
  const auto list = [&](const std::string& name, std::span<const index_t> values) {
    edit.list("VTKHDF/" + name, values);
  };
  list("NumberOfPoints", rows);
  list("Vertices/NumberOfCells", ones);
  list("Vertices/NumberOfConnectivityIds", rows);
  list("Vertices/Offsets", bounds);
  write_column(edit, "VTKHDF/Vertices/Connectivity", index_column, 0, {&indices, 1});
  for (const std::string kind : {"Lines", "Polygons", "Strips"}) {
    for (const char* const name : {"/NumberOfCells", "/NumberOfConnectivityIds", "/Offsets"})
      list(kind + name, zeros);
    list(kind + "/Connectivity", {});
  }
  list("Steps/NumberOfParts", ones);
  list("Steps/PartOffsets", sums_before(ones));
  list("Steps/PointOffsets", sums_before(rows));
  Counts of_each_kind;
  for (const index_t before : sums_before(ones))
    of_each_kind.insert(of_each_kind.end(), {before, 0, 0, 0});
  edit.list("VTKHDF/Steps/CellOffsets", std::span<const index_t>(of_each_kind), 4);
  edit.list("VTKHDF/Steps/ConnectivityIdOffsets",
            std::span<const index_t>(Counts(of_each_kind.size())), 4);
}

}  // namespace

void write_vtk_file(const Edit& edit, const StepFormat& format, std::span<const double> times,
                    std::span<const index_t> rows, std::span<const RowSource> sources,
                    const RowSource& indices) {
  const bool points = format.cells.empty();
  const std::string kind = points ? "PolyData" : "ImageData";
  const Id text = edit.hdf5(H5Tcopy, H5T_C_S1);
  edit.hdf5(H5Tset_size, text, kind.size());
  edit.hdf5(H5Tset_strpad, text, H5T_STR_NULLPAD);
  edit.attribute("VTKHDF", "Type", text, {}, kind.data());
  edit.attribute("VTKHDF", "Version", H5T_NATIVE_INT, Counts{2}, std::array{2, 0}.data());
  const index_t steps = std::ssize(times);
  edit.attribute("VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, {}, &steps);
  edit.list("VTKHDF/Steps/Values", times);
  points ? write_vertices(edit, rows, indices) : write_image(edit, format);

  const Counts starts = sums_before(rows);
  for (std::size_t k = 0; k < format.columns.size(); ++k) {
    const StepFormat::Column& column = format.columns[k];
    const bool positions = points && k == 0;
    // The reader takes a series of one step for an image without time.
    write_column(edit, positions ? "VTKHDF/Points" : "VTKHDF/PointData/" + column.name, column, k,
                 sources, !points && steps == 1);
    if (!positions) edit.list("VTKHDF/Steps/PointDataOffsets/" + column.name, std::span(starts));
  }
}

}  // namespace aether::hdf5::detail
