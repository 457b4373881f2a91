#pragma once

// `slice(...) = slice(...)`. As with `assign`, the result is as if the source had been read first.

#include <aether/array/copy.h>
#include <aether/expr/assign.h>

namespace aether::detail {

template <class Destination, class Source>
struct ViewAssignment {
  static constexpr std::size_t rank = Destination::rank();
  static_assert(matches<typename Destination::extents_type, typename Source::extents_type>,
                "aether::View: = needs views of one shape; use aether::assign to repeat one");

  AETHER_INLINE static void assign(const Destination& destination, const Source& source) {
    // Naming the result makes a GPU's compiler build the host's kernel, in its device pass too.
    static_assert(std::is_void_v<decltype(onHost(destination, source))>);
    KOKKOS_IF_ON_HOST((onHost(destination, source);))
    KOKKOS_IF_ON_DEVICE((onDevice(destination, source);))
  }

 private:
  static auto onHost(const Destination& destination, const Source& source) {
    if constexpr (rank > 0 && std::is_same_v<typename Destination::memory_space,
                                             typename Source::memory_space>) {
      aether::assign(destination, source);
    } else {
      aether::copy(source, destination);
    }
  }

  /// A thread has no room to read a source of run-time size first.
  AETHER_INLINE static void onDevice(const Destination& destination, const Source& source) {
    if (destination.extents() != source.extents()) {
      Kokkos::abort("aether::View: = needs views of one shape");
    }
    if constexpr (Source::extents_type::rank_dynamic() == 0) {
      copy_components<rank>(source.extents(), ItemRef<Source>(source).load(), destination);
    } else {
      if (!source.empty() && end<false>(destination) < end<true>(source) &&
          end<false>(source) < end<true>(destination)) {
        Kokkos::abort(
            "aether::View: in a GPU's kernel, = needs static extents or views that lie apart");
      }
      copy_components<rank>(source.extents(), source, destination);
    }
  }

  /// The lowest address of a view, or the one after its highest.
  template <bool Upper, class ViewType>
  AETHER_INLINE static std::uintptr_t end(const ViewType& view) {
    return endOf<Upper>(view, Axes<rank>{});
  }
  template <bool Upper, class ViewType, std::size_t... Axis>
  AETHER_INLINE static std::uintptr_t endOf(const ViewType& view, std::index_sequence<Axis...>) {
    const index_t offset = view.mapping()(
        ((step_of(view.mapping(), Axis) > 0) == Upper ? view.extent(Axis) - 1 : 0)...);
    return reinterpret_cast<std::uintptr_t>(view.data() + offset + (Upper ? 1 : 0));
  }
};

}  // namespace aether::detail
