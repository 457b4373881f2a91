#pragma once

#include <aether/algorithm/input.h>
#include <aether/random/draws.h>

namespace aether {

namespace detail {

/// Any integer, which braces would otherwise refuse to narrow.
struct AnyInteger {
  template <Integer Number>
  constexpr AnyInteger(Number number) : value(static_cast<std::uint64_t>(number)) {}
  std::uint64_t value;
};

}  // namespace detail

/// The id and the draw with which a fill of `Random` begins.
/// @use{Random::fillNormal}
struct RandomStart {
  detail::AnyInteger id = 0;    ///< The id of the first sample, of any integer type.
  detail::AnyInteger draw = 0;  ///< The draw of each sample's first component, of any integer type.
};

namespace detail {

/// An integer, Lanes or a Pack of integers, as unsigned 64-bit ids.
template <class Id>
AETHER_INLINE auto random_ids(const Id& id) {
  if constexpr (SampleGroup<Id> && !AnyPack<Id>) {
    return Pack<std::uint64_t, Id::width>(id.indices());
  } else {
    static_assert(std::integral<LaneOf<Id>> && !AnyMask<Id>,
                  "aether::Random: an id is an integer, Lanes or a Pack of integers");
    return static_cast<Relaned<Id, std::uint64_t>>(id);
  }
}

inline namespace AETHER_DETAIL_BUILD {

template <bool Normal, class Destination>
struct FillRandom {
  using T = typename Destination::value_type;
  Destination destination;
  std::uint64_t seed;
  RandomStart start;

  AETHER_INLINE void operator()(const Lanes<T>& samples) const {
    auto ids = random_ids(samples) + start.id.value;
    using Block = DrawBlock<T, Normal, decltype(ids)>;
    const std::uint64_t first = start.draw.value;
    std::uint64_t draw = first;
    Block block(seed, ids, draw);
    for_each_component(Components<typename Destination::extents_type>::from(destination.extents()),
                       [&](auto... component) {
                         if (draw != first && draw % Block::draws == 0)
                           block = Block(seed, ids, draw);
                         destination(component..., samples) = block(draw++);
                       });
  }
};

template <bool Normal, class Destination>
void fill_random(const char* function, const Bound<Destination>& destination, std::uint64_t seed,
                 RandomStart start, const StreamRef& stream) {
  require_on_device(destination);
  const FillRandom<Normal, Destination> kernel{destination.view, seed, start};
  launch(function, std::array{destination.operand("destination", Intent::write)}, stream, [&] {
    stream.submit([kernel](const DeviceExecutionSpace& space) {
      aether::parallel_for(label<"Random::fill">(),
                           lanes<typename Destination::value_type>(kernel.destination.samples()),
                           kernel, space);
    });
  });
}

}  // namespace AETHER_DETAIL_BUILD
}  // namespace detail

inline namespace AETHER_DETAIL_BUILD {

/// [Random numbers](random.md) by Philox4x32-10. It has no state: a value is a function of the
/// seed, an id and the number of the draw, whatever the threads, ranks or width of a Pack. Kernels
/// capture it by value.
/// @needs `T` is `float` or `double`.
/// @use{Random}
template <class T>
class Random {
  static_assert(detail::FloatOrDouble<T>, "aether::Random gives float or double");

 public:
  /// A generator whose key is `seed`. Any value will do, zero too.
  AETHER_INLINE constexpr explicit Random(std::uint64_t seed) : seed_(seed) {}

  /// The seed that it was made with.
  AETHER_INLINE constexpr std::uint64_t seed() const { return seed_; }

  /// The value for `id` and `draw` that is uniform from 0 up to, but not including, 1. For Lanes or
  /// a Pack of ids it gives a Pack. It has the same bits on every back end.
  /// @needs `id` is an integer, Lanes or a Pack of integers.
  /// @use{Random::uniform}
  template <class Id, detail::Integer Draw>
  AETHER_INLINE auto uniform(const Id& id, Draw draw) const {
    return value<false>(detail::random_ids(id), static_cast<std::uint64_t>(draw));
  }

  /// The value for `id` and `draw` that is normal, with mean 0 and variance 1. It is independent of
  /// every `uniform`. It has the same bits on every CPU; a GPU build may differ in the last places.
  /// @needs `id` is an integer, Lanes or a Pack of integers; the last two give a Pack.
  /// @use{Random::normal}
  template <class Id, detail::Integer Draw>
  AETHER_INLINE auto normal(const Id& id, Draw draw) const {
    return value<true>(detail::random_ids(id), static_cast<std::uint64_t>(draw));
  }

  /// Sets component c of sample i to `uniform(start.id + i, start.draw + c)`. Components are
  /// counted with the first index fastest. An Array is written on its device side.
  /// @needs `destination` is a writable Array or a view of device memory, with elements of type
  /// `T`, and no two of its indices name one element.
  /// @use{Random::fillUniform}
  template <detail::ArrayOrView Destination>
  void fillUniform(Destination&& destination, RandomStart start,
                   const StreamRef& stream = {}) const {
    fill<false>("Random::fillUniform", destination, start, stream);
  }
  /// Fills with `uniform` values, from id 0 and draw 0.
  template <detail::ArrayOrView Destination>
  void fillUniform(Destination&& destination, const StreamRef& stream = {}) const {
    fillUniform(destination, {}, stream);
  }

  /// As `fillUniform`, with the values `normal(start.id + i, start.draw + c)`.
  /// @needs As for `fillUniform`.
  /// @use{Random::fillNormal}
  template <detail::ArrayOrView Destination>
  void fillNormal(Destination&& destination, RandomStart start,
                  const StreamRef& stream = {}) const {
    fill<true>("Random::fillNormal", destination, start, stream);
  }
  /// Fills with `normal` values, from id 0 and draw 0.
  template <detail::ArrayOrView Destination>
  void fillNormal(Destination&& destination, const StreamRef& stream = {}) const {
    fillNormal(destination, {}, stream);
  }

 private:
  template <bool Normal, class Ids>
  AETHER_INLINE auto value(const Ids& ids, std::uint64_t draw) const {
    return detail::DrawBlock<T, Normal, Ids>(seed_, ids, draw)(draw);
  }

  template <bool Normal, class Destination>
  void fill(const char* function, Destination& destination, RandomStart start,
            const StreamRef& stream) const {
    static_assert(std::is_same_v<typename Destination::value_type, T>,
                  "aether::Random<T> fills elements of type T");
    detail::fill_random<Normal>(function, detail::bind_output(destination), seed_, start, stream);
  }

  std::uint64_t seed_;
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether
