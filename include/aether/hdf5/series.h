#pragma once

#include <aether/exec/trailing_stream.h>
#include <aether/expr/vectors.h>
#include <aether/hdf5/saved.h>

namespace aether::hdf5 {
namespace detail {

/// It refers to a named source, and holds a temporary one.
template <class Source>
struct Field {
  std::string name;
  Source source;
};

struct NamedSaved {
  std::string name;
  Saved saved;
};

/// One number for all axes, or one for each.
struct AxisValues {
  AxisValues(double all) : values{all} {}
  AxisValues(std::initializer_list<double> each) : values(each) {}

  std::vector<double> values;
};

/// In a type that VTK has. The result refers to `source`.
template <class Source>
Saved describe_shown(const Source& source) {
  using T = typename Source::value_type;
  static_assert(RealNumber<T>,
                "aether::hdf5::Series: a field holds real numbers; show real(z) and imag(z)");
  if constexpr (std::is_same_v<T, Half>) {
    const auto widened =
        std::make_shared<const decltype(aether::cast<float>(source))>(aether::cast<float>(source));
    Saved saved = describe_saved(*widened);
    saved.withElements = [widened, with = saved.withElements](auto use, const StreamRef& stream) {
      with(use, stream);
    };
    return saved;
  } else {
    return describe_saved(source);
  }
}

}  // namespace detail

/// A named Array, view, expression or Grid, for a step of a Series. Its samples are scalars,
/// vectors or tensors.
/// @return A field for `addGrid` and `addPoints`.
/// @needs The name is not empty or ".", and has no "/".
/// @use{hdf5::Series}
template <class Source>
  requires detail::Batch<std::remove_cvref_t<Source>>
detail::Field<Source> field(std::string name, Source&& source) {
  return {std::move(name), std::forward<Source>(source)};
}

/// Where a Grid's cells lie. Each member is one number for all axes, or one for each in the Grid's
/// order, such as `{dz, dy, dx}`.
/// @use{hdf5::Series}
struct Geometry {
  detail::AxisValues spacing = 1.0;  ///< From one cell to the next.
  detail::AxisValues origin = 0.0;   ///< The place of the first cell.
};

/// Steps in time, as [a VTKHDF file for ParaView](hdf5.md#write-a-time-series). After each step the
/// file is whole, so there is nothing to close. Its values lie in a folder beside it, whose name
/// adds
/// ".steps". With a communicator, every call is collective, and throws on all ranks or on none.
/// @use{hdf5::Series}
class Series {
 public:
  /// Begins a series on this rank alone, or goes on with one. Nothing changes before the first
  /// step, which replaces the old steps from its own time on.
  /// @throws std::system_error if the file cannot be written.
  /// @throws std::invalid_argument if there is a file that no Series wrote, or that is not whole.
  explicit Series(const std::filesystem::path& path) : Series(path, detail::SharedRanks()) {}

#ifdef AETHER_HAS_MPI
  /// The same on all ranks of a communicator.
  /// @needs All give the same path, and see the same file there.
  Series(const std::filesystem::path& path, MPI_Comm communicator)
      : Series(path, detail::ranks_of("hdf5::Series", communicator)) {}
#endif

  /// Adds a step of Grids, or of expressions of Grids, as image data with a point for each cell.
  /// After `geometry` come one or more `field`s, and perhaps a stream, for which it waits.
  /// @needs `time` is finite, and later than that of this Series's last step. The Grids have one
  /// Domain, on the Series's ranks. Geometry, names, types and components are those of earlier
  /// steps.
  /// @throws std::runtime_error if the step cannot be written, which leaves the earlier ones.
  template <class... Rest>
  void addGrid(double time, const Geometry& geometry, const Rest&... fields) {
    static_assert(sizeof...(Rest) > 0, "aether::hdf5::Series::addGrid: give a field");
    const auto with = [&]<class... Source>(const StreamRef& stream,
                                           const detail::Field<Source>&... each) {
      static_assert(
          (detail::OnCells<std::remove_cvref_t<Source>> && ...),
          "aether::hdf5::Series::addGrid: the fields are Grids; for Arrays, write addPoints");
      add(
          time, &geometry,
          [&] { return Fields{{each.name, detail::describe_shown(each.source)}...}; }, stream);
    };
    detail::with_stream_first(with, fields...);
  }

  /// Adds a step of points. After `positions` come any `field`s with as many samples, and perhaps a
  /// stream, for which it waits. The number of points may differ between steps and between ranks.
  /// @needs The positions are floating, with one to three static components. Otherwise as for
  /// `addGrid`.
  /// @throws std::runtime_error as `addGrid` does.
  /// @use{hdf5::Series::addPoints}
  template <detail::Batch Positions, class... Rest>
  void addPoints(double time, const Positions& positions, const Rest&... fields) {
    using Shape = typename detail::TreeOf<Positions>::components_type;
    static_assert(Shape::rank() <= 1 && Shape::rank_dynamic() == 0 &&
                      detail::size_of(Shape{}) <= 3 &&
                      !std::is_integral_v<typename Positions::value_type>,
                  "aether::hdf5::Series::addPoints: give floating positions with one to three "
                  "static components");
    if constexpr (detail::size_of(Shape{}) < 3) {
      addPoints(time, aether::concat(positions, 0), fields...);
    } else {
      const auto with = [&]<class... Source>(const StreamRef& stream, const Positions&,
                                             const detail::Field<Source>&... each) {
        static_assert(
            !detail::OnCells<Positions> && (!detail::OnCells<std::remove_cvref_t<Source>> && ...),
            "aether::hdf5::Series::addPoints: for Grids, write addGrid");
        add(
            time, nullptr,
            [&] {
              return Fields{{"", detail::describe_shown(positions)},
                            {each.name, detail::describe_shown(each.source)}...};
            },
            stream);
      };
      detail::with_stream_first(with, positions, fields...);
    }
  }

 private:
  using Fields = std::vector<detail::NamedSaved>;

  Series(const std::filesystem::path& path, detail::SharedRanks ranks);

  /// Without a geometry, the first field has the positions of points.
  void add(double time, const Geometry* geometry, const std::function<Fields()>& describe,
           const StreamRef& stream);

  std::filesystem::path path_;
  detail::SharedRanks ranks_;
  std::optional<double> lastTime_;
};

}  // namespace aether::hdf5
