#pragma once

// The group VTKHDF of a series, in version 2 of that format.

#include "steps.h"

namespace aether::hdf5::detail {

/// The first rows of a segment, whose path is relative to the series.
struct RowSource {
  std::string path;
  index_t rows;
};

inline const StepFormat::Column index_column{"", dtype_of<index_t>(), {}};

/// Step k has `rows[k]` rows. `indices` counts from 0 to at least the most of them.
void write_vtk_file(const Edit& edit, const StepFormat& format, std::span<const double> times,
                    std::span<const index_t> rows, std::span<const RowSource> sources,
                    const RowSource& indices);

}  // namespace aether::hdf5::detail
