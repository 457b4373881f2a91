#pragma once

// A series on disk, as docs/reference/formats.md describes it. Its rows lie in segments, which are
// files with room for further steps. The named file only refers to the rows of finished steps, and
// is replaced whole. Segments grow with the series, so that there are few to refer to.

#include <set>

#include "edit.h"

namespace aether::hdf5::detail {

/// What all steps have alike. A row is a whole Grid, or one point.
struct StepFormat {
  struct Column {
    std::string name;
    DLDataType dtype;
    /// The extents after the row's.
    std::vector<index_t> shape;

    std::vector<index_t> withRows(index_t rows) const;
  };

  /// For points, the first has their positions.
  std::vector<Column> columns;
  /// In the Grid's order, and empty for points.
  std::vector<index_t> cells;
  std::vector<double> spacing;
  std::vector<double> origin;

  std::string description() const;
};

class Steps {
 public:
  /// Those of the file, or none if there is no file.
  Steps(const char* function, const std::filesystem::path& path);

  /// Drops the steps from `time` on, and adds one of `rows`, without changing the named file.
  /// Returns the file to write them to, if there are any.
  std::filesystem::path append(double time, const StepFormat& format, index_t rows);
  /// The byte there at which each column of the new step starts.
  std::vector<index_t> offsets(const StepFormat& format) const;
  /// Replaces the named file, and removes what it no longer refers to.
  void publish(const StepFormat& format) const;

 private:
  struct Segment {
    index_t number;
    index_t room;
    index_t used;
  };

  std::filesystem::path fileOf(index_t number) const;
  void dropFrom(double time);
  void writeIndices(index_t count);

  const char* function_;
  std::filesystem::path path_;
  std::filesystem::path folder_;
  std::string description_;
  std::vector<double> times_;
  std::vector<index_t> rows_;
  std::vector<Segment> segments_;
  /// The file of the numbers from 0 up, which the points of every step are listed by.
  Segment indices_{-1, 0, 0};
  index_t nextNumber_ = 0;
  std::set<index_t> oldFiles_;
};

}  // namespace aether::hdf5::detail
