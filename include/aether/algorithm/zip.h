#pragma once

// Several Arrays as the fields of one set of samples.

#include <aether/algorithm/erase_if.h>
#include <aether/algorithm/input.h>
#include <aether/array/copy.h>

namespace aether {
namespace detail {

/// Returns the number of samples. Refuses unequal ones, and Arrays that share memory.
index_t check_fields(const char* function, std::span<Mirror* const> arrays);

/// Refuses `what` unless it has one entry for each sample.
void require_one_for_each(const char* function, const char* what, std::size_t entries,
                          index_t samples);

/// Sample k of each Array becomes its sample `order[k]`, which is a permutation.
void permute_samples(const char* function, std::span<Mirror* const> arrays,
                     const Array<index_t>& order, const StreamRef& stream);

/// Some consecutive samples of a view.
template <class ViewType, std::size_t... Axis>
auto samples_of(const ViewType& view, Range part, std::index_sequence<Axis...>) {
  return aether::slice(view, (static_cast<void>(Axis), full_extent)..., part);
}

struct ZipAccess;

}  // namespace detail

/// Refers to Arrays with equally many samples, as references do, to change them together. Each
/// member changes all of them or, if it throws, none, and never lowers a capacity. Each also checks
/// again what `zip` needs, since a field may have been resized alone.
/// @use{zip}
template <class... Field>
class Zip {
  using Mirrors = std::array<detail::Mirror*, sizeof...(Field)>;

 public:
  /// Refers to `fields`, as `zip` does, and needs the same.
  explicit Zip(Field&... fields) : fields_(&fields...) { samples(); }

  /// The number of samples that every field has.
  std::size_t samples() const {
    return static_cast<std::size_t>(detail::check_fields("zip", mirrors()));
  }

  /// Makes sample k of each field its old sample `order[k]`, in place, so views stay valid. `order`
  /// may read the fields. It waits for `stream`.
  /// @needs `order` holds integers, and names each sample once. No field is const.
  /// @use{Zip::reorder}
  template <detail::Batch Order>
  void reorder(const Order& order, const StreamRef& stream = {}) const {
    static_assert(detail::rank_of<Order> == 1, "aether::zip: give one index for each sample");
    detail::require_indices<Order>();
    requireWritable();
    const char* const function = "zip::reorder";
    const detail::Region region(function);
    const index_t count = detail::check_fields(function, mirrors());
    detail::require_one_for_each(function, "order", order.samples(), count);
    if constexpr (std::is_same_v<Order, Array<index_t>>) {
      detail::permute_samples(function, mirrors(), order, stream);
    } else {
      Array<index_t> own("aether::zip::order", count, uninitialized);
      aether::assign(own, aether::cast<index_t>(order), stream);
      detail::permute_samples(function, mirrors(), own, stream);
    }
  }

  /// Removes the samples where `mask` is true, keeps the order of the rest, and returns how many
  /// went. The mask may read the fields. It waits for `stream`.
  /// @needs One `bool` for each sample. Every field [can grow](arrays.md#grow-and-shrink), and is
  /// not const.
  /// @use{Zip::erase}
  template <detail::Batch Mask>
  std::size_t erase(const Mask& mask, const StreamRef& stream = {}) const {
    static_assert(detail::rank_of<Mask> == 1 && std::is_same_v<typename Mask::value_type, bool>,
                  "aether::zip: the mask needs one bool for each sample, as from id < 0");
    const char* const function = "zip::erase";
    const detail::Region region(function);
    const index_t count = detail::check_fields(function, mirrors());
    detail::require_one_for_each(function, "mask", mask.samples(), count);
    Array<std::uint8_t> keep("aether::zip::keep", count, uninitialized);
    aether::assign(keep, aether::cast<std::uint8_t>(!mask), stream);
    return detail::Erasure(function, growable(), keep, stream).apply();
  }

  /// Gives every field so many samples. New ones are zero.
  /// @needs `samples` is not negative. Every field [can grow](arrays.md#grow-and-shrink), and is
  /// not const.
  /// @use{Zip::resize}
  template <detail::Integer Count>
  void resize(Count samples) const {
    const char* const function = "zip::resize";
    detail::check_fields(function, mirrors());
    detail::Mirror::resize(function, growable(), detail::to_size(function, samples));
  }

  /// Makes room for `capacity` samples in every field, and keeps their values.
  /// @needs `capacity` is not negative. Every field [can grow](arrays.md#grow-and-shrink), and is
  /// not const.
  /// @use{Zip::resize}
  template <detail::Integer Count>
  void reserve(Count capacity) const {
    const char* const function = "zip::reserve";
    detail::check_fields(function, mirrors());
    detail::Mirror::reserve(function, growable(), detail::to_size(function, capacity));
  }

  /// Adds the samples of `more` at the end, on the device, and converts them as `copy` does. `more`
  /// may refer to these same Arrays.
  /// @needs `more` has as many fields, whose samples have the same shapes, in the same order. Every
  /// field of this Zip [can grow](arrays.md#grow-and-shrink), and is not const.
  /// @use{Zip::append}
  template <class... Other>
  void append(const Zip<Other...>& more) const {
    static_assert(sizeof...(Other) == sizeof...(Field),
                  "aether::zip: append needs as many fields, in the same order");
    const char* const function = "zip::append";
    const detail::Region region(function);
    const index_t before = detail::check_fields(function, mirrors());
    const index_t added = detail::check_fields(function, more.mirrors());
    forEachPair(more, [&](const auto& source, auto& field) {
      checkAppend(source, field);
      // Uploads may fail, so they come before any change.
      source.deviceView(read);
      field.deviceView(read);
    });
    if (added == 0) return;
    detail::Mirror::resize(function, growable(), detail::checked_sum(function, before, added));
    forEachPair(more, [&](const auto& source, auto& field) {
      const detail::Axes<std::remove_cvref_t<decltype(field)>::rank() - 1> components;
      aether::copy(
          detail::samples_of(source.deviceView(read), {0, added}, components),
          detail::samples_of(field.deviceView(read_write), {before, before + added}, components));
    });
  }

 private:
  template <class...>
  friend class Zip;
  friend struct detail::ZipAccess;

  static constexpr void requireWritable() {
    static_assert(!(std::is_const_v<Field> || ...), "aether::zip: a field is const");
  }

  Mirrors mirrors() const {
    return std::apply(
        [](auto*... field) { return Mirrors{detail::ArrayAccess::mirror(*field).get()...}; },
        fields_);
  }

  Mirrors growable() const {
    requireWritable();
    return std::apply(
        [](auto*... field) { return Mirrors{&detail::ArrayAccess::growable(*field)...}; }, fields_);
  }

  template <class Other, class Visit>
  void forEachPair(const Other& other, const Visit& visit) const {
    [&]<std::size_t... K>(std::index_sequence<K...>) {
      (visit(*std::get<K>(other.fields_), *std::get<K>(fields_)), ...);
    }(std::index_sequence_for<Field...>{});
  }

  template <class Source, class Destination>
  static void checkAppend(const Source& source, const Destination& field) {
    using From = detail::Components<typename Source::extents_type>;
    using To = detail::Components<typename Destination::extents_type>;
    static_assert(detail::matches<typename From::type, typename To::type>,
                  "aether::zip: the appended samples have different static extents");
    if (From::from(source.extents()) != To::from(field.extents())) {
      detail::refuse("zip::append", {"the shapes differ: \"", source.label(), "\" is ",
                                     detail::shape_of(source.extents()), ", and \"", field.label(),
                                     "\" is ", detail::shape_of(field.extents())});
    }
  }

  std::tuple<Field*...> fields_;
};

namespace detail {

/// What the library needs of a Zip beyond its public interface.
struct ZipAccess {
  template <class... Field>
  static std::tuple<Field&...> fields(const Zip<Field...>& zip) {
    return std::apply([](Field*... field) { return std::tie(*field...); }, zip.fields_);
  }
  template <class... Field>
  static auto growable(const Zip<Field...>& zip) {
    return zip.growable();
  }
};

}  // namespace detail

/// A Zip that refers to these Arrays, of any types and layouts, as the fields of one set of
/// samples.
/// @needs They have equally many samples, none is given twice, and no two share memory.
/// @use{zip}
template <detail::AnyArray First, detail::AnyArray... Rest>
Zip<First, Rest...> zip(First& first, Rest&... rest) {
  return Zip<First, Rest...>(first, rest...);
}

}  // namespace aether
