#pragma once

// A Grid's own cells in copies, Tensors and files.

#include <aether/grid/expressions.h>
#include <aether/interop/dlpack.h>
#include <aether/io/npy.h>

namespace aether {
namespace detail {

template <class T, std::size_t Axes, std::size_t... Component>
struct CopyTraits<Grid<T, Axes, Component...>> {
  using Owner = Grid<T, Axes, Component...>;
  using access_type = PlainAccess<T>;
  using extents_type = typename Owner::extents_type;
  static constexpr bool on_host = !gpu_build;
  static constexpr bool on_device = gpu_build;

  static CopySide side(const Owner& grid, bool) {
    CopySide result = ArrayAccess::copySide(GridAccess::array(grid), Side::device);
    result.footprint = cells_of(GridAccess::layout(grid), result.footprint);
    return result;
  }
  static CopySide destinationSide(const Owner& grid) { return side(grid, false); }
  static Mirror* array(const Owner& grid) {
    return ArrayAccess::mirror(GridAccess::array(grid)).get();
  }
};

NpyPart part_of(const Decomposition& domain);

void save_cells(const std::filesystem::path& path, const Decomposition& domain,
                FunctionRef<FunctionRef<const NpySource&>> with_source, NpyOptions options,
                const StreamRef& stream);
void load_cells(const std::filesystem::path& path, const Decomposition& domain,
                NpyDestination destination, NpyOptions options, const StreamRef& stream);

}  // namespace detail

/// A Tensor of this rank's cells on the device, of the shape `(components..., z, y, x)`. As for an
/// Array, it shares the memory and keeps it alive, and is read-only for a const Grid.
/// @use{Grid::files}
template <detail::AnyGrid Owner>
Tensor to_tensor(Owner&& grid, const StreamRef& stream = {}) {
  constexpr bool read_only = std::is_const_v<std::remove_reference_t<Owner>>;
  const auto view =
      grid.deviceView(IntentTag<read_only ? Intent::read : Intent::read_write>{}, stream);
  const detail::CopySide side = detail::CopyTraits<std::remove_cvref_t<Owner>>::side(grid, true);
  stream.finish();
  return detail::TensorAccess::make(side.owner, side.footprint,
                                    dtype_of<typename decltype(view)::value_type>(), side.device,
                                    read_only);
}

/// Writes a Grid or an expression of Grids as one file of the shape `(components..., nz, ny, nx)`,
/// from all ranks of its Domain. With `samples_first`, the cells' axes come first. It is
/// collective, and otherwise as `save_npy` of an Array.
/// @use{Grid::files}
template <class Source>
  requires detail::Savable<Source> && detail::OnCells<Source>
void save_npy(const std::filesystem::path& path, const Source& source, NpyOptions options = {},
              const StreamRef& stream = {}) {
  const auto with_source = [&](detail::FunctionRef<const detail::NpySource&> use) {
    if constexpr (detail::is_grid<Source>) {
      detail::with_npy_source(source, stream, use);
    } else {
      detail::with_npy_source(aether::eval(source, stream), stream, use);
    }
  };
  detail::save_cells(path,
                     *detail::layout_of_tree("save_npy", detail::formula_of(source).tree).domain,
                     with_source, options, stream);
}

/// Reads each rank's cells from a file of the whole Domain, whichever ranks wrote it. It is
/// collective, and otherwise as `load_npy` into a view.
/// @use{Grid::files}
template <class Destination>
  requires detail::Copyable<Destination> && detail::AnyGrid<Destination>
void load_npy(const std::filesystem::path& path, Destination&& destination, NpyOptions options = {},
              const StreamRef& stream = {}) {
  static_assert(!std::is_const_v<std::remove_reference_t<Destination>>,
                "aether::load_npy: the destination is const");
  detail::load_cells(path, *detail::GridAccess::layout(destination).domain,
                     detail::npy_destination(destination), options, stream);
}

}  // namespace aether
