#pragma once

#include <aether/array/array.h>
#include <aether/copy/describe.h>
#include <aether/copy/make_job.h>

namespace aether {
namespace detail {

/// A copy reads an Array where its newest values are, and writes its device side.
template <class T, class Extents, class LayoutTag>
struct CopyTraits<BasicArray<T, Extents, LayoutTag>> {
  using Owner = BasicArray<T, Extents, LayoutTag>;
  using access_type = PlainAccess<T>;
  using extents_type = Extents;
  static constexpr bool on_host = true;
  static constexpr bool on_device = gpu_build;

  static CopySide side(const Owner& array, bool) {
    return ArrayAccess::copySide(array, ArrayAccess::mirror(array)->newest());
  }
  static CopySide destinationSide(const Owner& array) {
    return ArrayAccess::copySide(array, Side::device);
  }
};

/// check_copy has seen the elements, and run_copy waits where it must.
template <class T>
Operand copy_operand([[maybe_unused]] const T& argument, Intent intent) {
  if constexpr (is_array<T>) {
    Mirror& mirror = *ArrayAccess::mirror(argument);
    return {intent, &mirror, intent == Intent::read ? mirror.newest() : Side::device};
  } else if constexpr (is_part<T>) {
    return {intent == Intent::read ? intent : Intent::read_write, argument.array("copy")};
  } else if constexpr (requires { CopyTraits<T>::array(argument); }) {
    return {intent, CopyTraits<T>::array(argument)};
  } else {
    return {intent};
  }
}

/// An Array or a view, with its elements where `copy` would find them.
struct Samples {
  CopySide elements;
  Operand operand;

  /// For a launch that checks the elements. The result points into this.
  Operand checked(const char* role) const {
    return {operand.intent, operand.array, operand.side, &elements.footprint, false, role};
  }
};

template <class Source>
Samples samples_to_read(const Source& source) {
  return {CopyTraits<Source>::side(source, false), copy_operand(source, Intent::read)};
}

template <class Destination>
Samples samples_to_write(const Destination& destination) {
  using Traits = CopyTraits<Destination>;
  if constexpr (is_array<Destination>) {
    return {Traits::destinationSide(destination), copy_operand(destination, Intent::write)};
  } else {
    return {Traits::side(destination, false), copy_operand(destination, Intent::write)};
  }
}

/// Checks and launches a copy.
void launch_copy(const CopyJob& job, const Operand& source, const Operand& destination,
                 const StreamRef& stream);

}  // namespace detail

/// Assigns each element of `source` to the same index of `destination`, whatever their layouts,
/// element types and memory spaces. Each is a view, an Array or a `slice` of one, a `Kokkos::View`
/// or a strided mdspan. An Array is read on its newer side and written on its device side. With a
/// stream it only enqueues, and keeps Arrays and Kokkos views alive until it is done.
/// @needs The extents are equal once axes of length 1 are dropped. The destination is writable,
/// assignable from the source's elements, and
/// [neither broadcasts nor overlaps the source](copy.md). Unless they are empty, neither pointer is
/// null or misaligned. Elements that cross between host and device are trivially copyable. The
/// memory behind a view or an mdspan lives until the copy is done; this is unchecked.
/// @use{copy}
template <class Source, class Destination>
void copy(const Source& source, Destination&& destination, const StreamRef& stream = {}) {
  detail::launch_copy(detail::make_job(source, destination, stream.deferred()),
                      detail::copy_operand(source, Intent::read),
                      detail::copy_operand(destination, Intent::write), stream);
}

/// Makes the checks of `copy` and says [which kernel it would run](copy.md), without
/// copying.
/// @needs As for `copy`.
/// @use{describe_copy}
template <class Source, class Destination>
CopyDescription describe_copy(const Source& source, Destination&& destination) {
  return detail::describe(detail::make_job(source, destination, false));
}

}  // namespace aether
