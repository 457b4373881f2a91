#pragma once

#include <aether/core/host_only.h>
#include <aether/core/view.h>

namespace aether {

/// A View that keeps its memory alive, which is what a temporary Array or Tensor gives. So do the
/// views that are derived from it, its expressions, and calls on a stream. It is used like its
/// `ViewType`, to which it converts without the memory.
/// @use{OwningView}
template <class ViewType>
class OwningView : public ViewType {
 public:
  /// A null view.
  AETHER_INLINE OwningView() {}  // NOLINT(modernize-use-equals-default): a GPU must compile it

  /// Takes an ordinary view, and then owns nothing.
  template <class Other>
    requires std::is_convertible_v<const Other&, ViewType>
  AETHER_INLINE OwningView(const Other& view) : ViewType(view), owner_(ownerOf(view)) {}

  /// `view`, whose memory lives for as long as `owner` does.
  AETHER_INLINE OwningView(const ViewType& view, const detail::ViewOwner& owner)
      : ViewType(view), owner_(owner) {}

  OwningView(const OwningView&) = default;
  /// Rebinds a variable, as for a View.
  OwningView& operator=(const OwningView&) & = default;

  /// Writes the elements of a temporary, as for a View.
  template <detail::AnyView Source>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  AETHER_INLINE void operator=(const Source& source) const&& {
    static_cast<const ViewType&&>(*this) = source;
  }

 private:
  friend struct detail::OwnerAccess;

  template <class Other>
  AETHER_INLINE static detail::ViewOwner ownerOf([[maybe_unused]] const Other& view) {
    if constexpr (detail::is_owning<Other>) {
      return detail::OwnerAccess::of(view);
    } else {
      return {};
    }
  }

  detail::ViewOwner owner_;
};

namespace detail {

template <class Source>
const std::shared_ptr<const void>* owner_in([[maybe_unused]] const Source& view) {
  if constexpr (is_owning<Source>) {
    return &OwnerAccess::of(view).get();
  } else {
    return nullptr;
  }
}

/// Null for an ordinary view.
template <class Source>
std::shared_ptr<const void> owner_of(const Source& view) {
  const auto* const owner = owner_in(view);
  return owner != nullptr ? *owner : nullptr;
}

/// The View that a view is, without what it owns.
template <AnyView Source>
using PlainView =
    View<typename Source::element_type, typename Source::extents_type, typename Source::layout_type,
         typename Source::memory_space, typename Source::accessor_type>;

}  // namespace detail
}  // namespace aether
