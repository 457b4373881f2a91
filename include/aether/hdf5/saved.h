#pragma once

// What is saved, without its types.

#ifndef AETHER_HAS_HDF5
#error "<aether/hdf5/...> needs the CMake target aether::hdf5: find_package(aether COMPONENTS hdf5)"
#endif

#include <aether/grid/interchange.h>

#ifdef AETHER_HAS_MPI
#include <aether/mpi/partition.h>
#endif

namespace aether::mpi::detail {
class Communicator;
}

namespace aether::hdf5::detail {

using namespace aether::detail;

/// Null for one rank.
using SharedRanks = std::shared_ptr<const mpi::detail::Communicator>;

/// How the samples or cells are divided. Without `ranks`, this rank has them all.
struct Division {
  NpyPart part = {};
  const void* ranks = nullptr;
  std::string description = {};
};

Division division_of(const Decomposition& domain);

#ifdef AETHER_HAS_MPI
SharedRanks ranks_of(const char* function, MPI_Comm communicator);
Division division_of(const mpi::Partition& partition);
#endif

struct Saved {
  DLDataType dtype{};
  /// This rank's part, with the samples last.
  std::vector<index_t> shape = {};
  Division division = {};
  /// The bytes of a number or an Item, which all ranks have alike.
  std::string value = {};
  /// Calls its argument with the elements. An expression is evaluated only then.
  std::function<void(FunctionRef<const NpySource&>, const StreamRef&)> withElements = {};
};

template <class T>
concept Value = Number<T> || has_imaginary_part<T> || is_item<T>;

/// A number or an Item as a view.
template <class T>
auto view_of_value(T& value) {
  if constexpr (is_item<std::remove_const_t<T>>) {
    using Element = std::remove_pointer_t<decltype(value.data())>;
    return View<Element, typename T::extents_type, layout_left, HostSpace>(value.data(), {});
  } else {
    return View<T, extents<>, layout_left, HostSpace>(&value, {});
  }
}

/// The result refers to `source`.
template <class Source>
Saved describe_saved(const Source& source) {
  Saved saved;
  saved.withElements = [&source](FunctionRef<const NpySource&> use, const StreamRef& stream) {
    if constexpr (Value<Source>) {
      with_npy_source(view_of_value(source), stream, use);
    } else if constexpr (OnCells<Source> && !is_grid<Source>) {
      with_npy_source(aether::eval(source, stream), stream, use);
    } else {
      with_npy_source(source, stream, use);
    }
  };
  const auto take_shape = [&](const auto& shape) {
    saved.shape.insert(saved.shape.end(), shape.begin(), shape.end());
  };
  if constexpr (OnCells<Source>) {
    const Decomposition& domain = *layout_of_tree("hdf5", formula_of(source).tree).domain;
    saved.dtype = dtype_of<typename Source::value_type>();
    saved.division = division_of(domain);
    take_shape(shape_of(typename TreeOf<Source>::components_type{}));
    take_shape(domain.shown(domain.local(domain.whole()).end));
  } else if constexpr (Batch<Source> && !Copyable<Source>) {
    saved.dtype = dtype_of<typename Source::value_type>();
    take_shape(shape_of(source.extents()));
  } else {
    saved.withElements(
        [&](const NpySource& elements) {
          saved.dtype = elements.dtype;
          take_shape(elements.samples.elements.footprint.shape());
        },
        no_stream);
  }
  if constexpr (Value<Source>)
    saved.value.assign(reinterpret_cast<const char*>(&source), sizeof(source));
  return saved;
}

}  // namespace aether::hdf5::detail
