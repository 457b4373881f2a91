#include <aether/hdf5/series.h>
#include <aether/memory/region.h>

#include <set>
#include <sstream>

#include "steps.h"

namespace aether::hdf5 {
namespace detail {
namespace {

std::vector<double> on_each_axis(const char* function, const char* name, const AxisValues& given,
                                 std::size_t axes, bool positive) {
  std::vector<double> values = given.values;
  if (values.size() == 1) values.resize(axes, values.front());
  if (values.size() != axes)
    refuse(function,
           {"the ", name, " has ", values.size(), " numbers, but the Grid ", axes, " axes"});
  for (const double value : values) {
    if (!aether::isfinite(value) || (positive && value <= 0))
      refuse(function, {"the ", name, " cannot be ", std::to_string(value)});
  }
  return values;
}

/// Refuses fields that do not belong together.
StepFormat format_of(const char* function, const Ranks& ranks, const Geometry* geometry,
                     std::span<const NamedSaved> fields) {
  StepFormat format;
  const Saved& first = fields.front().saved;
  std::vector<index_t> row;
  if (geometry != nullptr) {
    format.cells = row = first.division.part.whole;
    format.spacing = on_each_axis(function, "spacing", geometry->spacing, row.size(), true);
    format.origin = on_each_axis(function, "origin", geometry->origin, row.size(), false);
    // VTK's reader leaves out the axes of one cell.
    std::erase(row, 1);
    if (row.empty())
      refuse(function, {"VTK shows no values in an image of one cell; use addPoints"});
  }
  std::set<std::string> names;
  for (const auto& [name, saved] : fields) {
    if (geometry != nullptr || &saved != &first) {
      if (name.empty() || name == "." ||
          name.find_first_of(std::string("/\0", 2)) != std::string::npos) {
        refuse(function, {"VTKHDF cannot name a field \"", name,
                          "\": a name is not empty or \".\", and has no \"/\""});
      }
      if (!names.insert(name).second) refuse(function, {"two fields are named \"", name, "\""});
    }
    if (geometry != nullptr) {
      ranks.requireSame(function, saved.division);
      if (saved.division.part.whole != format.cells)
        refuse(function, {"\"", name, "\" has ", saved.division.part.whole,
                          " cells, but the first field ", format.cells});
    } else if (saved.shape.empty() || saved.shape.back() != first.shape.back()) {
      refuse(function, {"\"", name, "\" has the shape ", saved.shape, ", but there are ",
                        first.shape.back(), " points"});
    }
    // VTK takes a tensor as one list of components.
    const auto components =
        std::span(saved.shape).first(saved.shape.size() - saved.division.part.origin.size());
    auto& column = format.columns.emplace_back(StepFormat::Column{name, saved.dtype, row});
    if (!components.empty()) column.shape.push_back(checked_size(function, components));
    if (!components.empty() && column.shape.back() == 0)
      refuse(function, {"\"", name, "\" has no components"});
    if (column.dtype.code == kDLBool) column.dtype.code = kDLUInt;
  }
  return format;
}

}  // namespace
}  // namespace detail

Series::Series(const std::filesystem::path& path, detail::SharedRanks ranks)
    : path_(path), ranks_(std::move(ranks)) {
  const char* const function = "hdf5::Series";
  const detail::Ranks all{ranks_};
  all.agree(function, path.string(), [&] {
    if (!all.first()) return;
    const detail::Replacement writable(function, path);
    const detail::Steps readable(function, path);
  });
}

void Series::add(double time, const Geometry* geometry, const std::function<Fields()>& describe,
                 const StreamRef& stream) {
  using namespace detail;
  const char* const function =
      geometry != nullptr ? "hdf5::Series::addGrid" : "hdf5::Series::addPoints";
  const Region region(function);
  const Ranks all{ranks_};
  std::ostringstream when;
  when.precision(17);
  when << "the time " << time;
  Fields fields;
  StepFormat format;
  all.agree(function, when.str(), [&] {
    if (!aether::isfinite(time)) refuse(function, {when.str(), " is not finite"});
    if (lastTime_ && time <= *lastTime_)
      refuse(function, {when.str(),
                        " is not later than that of the last step; to go back, make a new Series"});
    fields = describe();
    format = format_of(function, all, geometry, fields);
  });
  all.agree(function, format.description());

  index_t rows = 1;
  if (geometry == nullptr) {
    const index_t first = all.amongAll(fields.front().saved.shape.back(), rows).begin;
    for (NamedSaved& field : fields) field.saved.division.part = {{rows}, {first}};
  }
  std::optional<Steps> steps;
  const std::string segment = all.fromFirst(
      function, [&] { return steps.emplace(function, path_).append(time, format, rows).string(); });
  if (rows > 0) {
    std::istringstream offsets(all.fromFirst(function, [&] {
      std::string text;
      for (const index_t offset : steps->offsets(format)) text += join({offset, " "});
      return text;
    }));
    all.write(function, path_, segment, true, [&](const Bytes& file) {
      for (const NamedSaved& field : fields) {
        const NpyPart& part = field.saved.division.part;
        NpyHeader header =
            c_order_header(function, field.saved.dtype, field.saved.shape, part, samples_first);
        offsets >> header.offset;
        field.saved.withElements(
            [&](const NpySource& source) {
              write_npy_samples(source, file, header, part, samples_first, stream);
            },
            stream);
      }
    });
  }
  all.agree(function, "its step", [&] {
    if (steps) steps->publish(format);
  });
  lastTime_ = time;
}

}  // namespace aether::hdf5
