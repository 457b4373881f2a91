#pragma once

#include <aether/core/view.h>

namespace aether {

/// The same elements, in the same memory order, under the extents `Extent...`; one size follows
/// for each dynamic axis. A padded layout_soa view must keep its number of samples.
template <std::size_t... Extent, detail::AnyView Source, detail::Integer... Size>
auto reshape(const Source& view, Size... sizes) {
  using Tag = typename Source::layout_type;
  using From = typename Source::extents_type;
  using To = extents<Extent...>;
  static_assert(!std::same_as<Tag, layout_stride>,
                "aether::reshape: a layout_stride view has no memory order; copy it first");
  if constexpr (From::rank_dynamic() == 0 && To::rank_dynamic() == 0) {
    static_assert(detail::size_of(From{}) == detail::size_of(To{}),
                  "aether::reshape: the static extents give different sizes");
  }
  const To shape = detail::make_extents<To>("reshape", sizes...);
  const auto from = detail::shape_of(view.extents());
  const auto to = detail::shape_of(shape);
  if (detail::size_of(shape) != detail::size_of(view.extents())) {
    detail::refuse("reshape", {"sizes differ: the view is ", from, ", the new shape is ", to});
  }
  auto strides = detail::strides_of<To::rank()>(typename Tag::template mapping<To>(shape));
  if constexpr (std::same_as<Tag, layout_soa> && From::rank() > 1 && To::rank() > 0) {
    if (from.back() == to.back()) {
      strides[0] = view.stride(0);
    } else if (!view.mapping().is_exhaustive()) {
      detail::refuse("reshape", {"the view ", from, " has a padded pitch of ", view.stride(0),
                                 ", so the new shape ", to, " must keep its samples"});
    }
  }
  return detail::remap<Tag>(view, 0, shape, strides);
}

}  // namespace aether
