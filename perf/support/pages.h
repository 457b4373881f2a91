#pragma once

#include <aether/memory/buffer.h>

namespace perf {

/// A Kokkos::View of zeros on the kind of pages that an Array gets.
template <class View, class... Size>
View like_an_array(Size... sizes) {
  const View view(Kokkos::view_alloc(Kokkos::WithoutInitializing, "rival"),
                  static_cast<std::size_t>(sizes)...);
  const std::size_t bytes = view.span() * sizeof(typename View::value_type);
  if (std::is_same_v<typename View::memory_space, aether::HostSpace>)
    aether::detail::advise_huge_pages(view.data(), bytes);
  Kokkos::deep_copy(
      Kokkos::View<char*, typename View::memory_space>(reinterpret_cast<char*>(view.data()), bytes),
      char{0});
  return view;
}

}  // namespace perf
