#pragma once

// An argument that may be an Array or a view, as the view on which kernels work.

#include <aether/array/array.h>
#include <aether/array/array_link.h>

namespace aether::detail {

/// What holds samples in memory.
template <class T>
concept ArrayOrView = AnyArray<T> || AnyView<T>;

/// Binding moves no data: `launch` does, once all checks have passed.
template <class ViewType>
struct Bound {
  explicit Bound(const ViewType& of, Mirror* in = nullptr,
                 const std::shared_ptr<const void>* kept = nullptr)
      : view(of), footprint(footprint_of(of)), array(in), owner(kept) {}

  /// The result points into this.
  Operand operand(const char* role, Intent intent) const {
    if (array != nullptr) return {intent, array};
    Operand result = view_operand<typename ViewType::memory_space>(role, footprint, intent);
    result.owner = owner;
    return result;
  }

  ViewType view;
  Footprint footprint;
  Mirror* array;
  /// Within the argument, if that is an owning view.
  const std::shared_ptr<const void>* owner;
};

template <class Source>
using ConstViewOf = View<const typename Source::value_type, typename Source::extents_type,
                         typename Source::layout_type, typename Source::memory_space>;

template <class Source>
auto bind_input(const Source& source) {
  static_assert(is_array<Source> || is_view<Source>,
                "aether: an operand must be an Array or a view; eval an expression first");
  if constexpr (is_array<Source>) {
    return Bound<ConstViewOf<typename Source::device_view_type>>(ArrayAccess::deviceView(source),
                                                                 ArrayAccess::mirror(source).get());
  } else {
    return Bound<ConstViewOf<Source>>(source, nullptr, owner_in(source));
  }
}

template <class Destination>
auto bind_output(Destination& destination) {
  if constexpr (is_view<std::remove_const_t<Destination>>) {
    static_assert(!std::is_const_v<typename Destination::element_type>,
                  "aether: the output is const");
    return Bound<PlainView<Destination>>(destination, nullptr, owner_in(destination));
  } else {
    static_assert(is_array<Destination>, "aether: an output must be a writable Array or view");
    return Bound<typename Destination::device_view_type>(ArrayAccess::deviceView(destination),
                                                         ArrayAccess::mirror(destination).get());
  }
}

/// To no Array for a view.
template <class Argument>
ArrayLink link_to([[maybe_unused]] const Argument& argument) {
  static_assert(!is_part<Argument>, "aether: this call takes a whole Array or a view, not a part");
  if constexpr (is_array<Argument>) {
    return ArrayLink(ArrayAccess::mirror(argument));
  } else {
    return ArrayLink(owner_of(argument));
  }
}

template <std::size_t... Component>
extents<Component..., dyn> with_any_samples(const extents<Component...>&);

/// An uninitialised Array of `shape`. It has the type, label and options of an Array `source`. For
/// a view it has its components and any number of samples, and is labelled by `function`.
template <ArrayOrView Source>
auto array_like(const char* function, const Source& source, const Shape<Source::rank()>& shape) {
  using Extents = typename Source::extents_type;
  if constexpr (is_array<Source>) {
    return Source(source.label(), checked_extents<Extents>(function, shape),
                  ArrayAccess::mirror(source)->buffers().options() | uninitialized);
  } else {
    using Growing = decltype(with_any_samples(typename Components<Extents>::type{}));
    return BasicArray<typename Source::value_type, Growing,
                      OwnedLayout<typename Source::layout_type>>(
        join({"aether::", function}), checked_extents<Growing>(function, shape), uninitialized);
  }
}

}  // namespace aether::detail
