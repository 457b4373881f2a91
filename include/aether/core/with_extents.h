#pragma once

#include <aether/core/view.h>

namespace aether {

/// The same view with the extents `Extent...`, each static or `dyn`. Use it where whole samples
/// need static extents that the view's type lacks. For host code only.
/// @return A View.
/// @needs The rank and each static extent equal the view's.
/// @use{with_extents}
template <std::size_t... Extent, detail::AnyView Source>
auto with_extents(const Source& view) {
  using To = extents<Extent...>;
  static_assert(detail::can_match<typename Source::extents_type, To>(),
                "aether::with_extents: the rank or a static extent contradicts the view's");
  const To shape = detail::checked_extents<To>("with_extents", detail::shape_of(view.extents()));
  return detail::remap<typename Source::layout_type>(view, 0, shape,
                                                     detail::strides_of(view).data());
}

}  // namespace aether
