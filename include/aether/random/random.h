#pragma once

#include <aether/algorithm/input.h>
#include <aether/expr/functions.h>
#include <aether/random/draws.h>
#include <aether/random/integers.h>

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

/// An integer, Lanes, a Pack of integers or a kernel's sample of those, in 64 bits without a sign.
template <class Id>
AETHER_INLINE auto random_ids(const Id& id) {
  if constexpr (Sample<Id>) {
    return random_ids(component_of(id));
  } else if constexpr (SampleGroup<Id> && !AnyPack<Id>) {
    return Pack<std::uint64_t, Id::width>(id.indices());
  } else {
    static_assert(std::integral<LaneOf<Id>> && !AnyMask<Id>,
                  "aether::Random: an id or a draw is an integer, Lanes or a Pack of integers");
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
  /// a Pack it gives a Pack. It has the same bits on every back end.
  /// @return A `T`, or a Pack of them.
  /// @needs `id` and `draw` are integers, Lanes or Packs of integers.
  /// @use{Random::uniform}
  template <class Id, class Draw>
  AETHER_INLINE auto uniform(const Id& id, const Draw& draw) const {
    return block<T, false>(seed_, id, draw)(detail::random_ids(draw));
  }

  /// The value for `id` and `draw` that is normal, with mean 0 and variance 1. It is independent of
  /// every `uniform`. It has the same bits on every CPU; a GPU build may differ in the last places.
  /// @return A `T`, or a Pack of them.
  /// @needs As for `uniform`.
  /// @use{Random::normal}
  template <class Id, class Draw>
  AETHER_INLINE auto normal(const Id& id, const Draw& draw) const {
    return block<T, true>(seed_, id, draw)(detail::random_ids(draw));
  }

  /// An `index_t` from `low` up to, but not including, `high`, each with exactly the same chance.
  /// Like the draws below, it is independent of every other kind.
  /// @return An `index_t`, or a Pack of them.
  /// @needs As for `uniform`. The bounds are integers or Packs of them, and `low < high`.
  /// @use{Random::integer}
  template <class Id, class Draw, class Low, class High>
  AETHER_INLINE auto integer(const Id& id, const Draw& draw, const Low& low,
                             const High& high) const {
    using detail::random_ids;
    using Word = decltype(random_ids(id) + random_ids(draw) + random_ids(low) + random_ids(high));
    using Result = detail::Relaned<Word, index_t>;
    if (aether::any(Result(random_ids(high)) <= Result(random_ids(low)))) {
      AETHER_DETAIL_REFUSE_ANYWHERE(detail::refuse("Random::integer", {"low must be below high"}),
                                    "aether::Random::integer: low must be below high")
    }
    return Result(random_ids(low) +
                  detail::uniform_below<Word>(keyOf(1), random_ids(id), random_ids(draw),
                                              random_ids(high) - random_ids(low)));
  }

  /// A value that is exponential, with mean 1.
  /// @return A `T`, or a Pack of them.
  /// @needs As for `uniform`.
  /// @use{Random::integer}
  template <class Id, class Draw>
  AETHER_INLINE auto exponential(const Id& id, const Draw& draw) const {
    auto radius = block<T, false>(keyOf(2), id, draw).radius(detail::random_ids(draw));
    return detail::settled(radius * radius / 2);
  }

  /// A value whose logarithm is normal, with that mean and standard deviation.
  /// @return A `T`, or a Pack of them.
  /// @needs As for `uniform`.
  /// @use{Random::integer}
  template <class Id, class Draw, class Mean = T, class Deviation = T>
  AETHER_INLINE auto lognormal(const Id& id, const Draw& draw, const Mean& mean = 0,
                               const Deviation& deviation = 1) const {
    return aether::exp(detail::with_term(
        asReal(mean), detail::product_of(asReal(deviation), Random(keyOf(3)).normal(id, draw))));
  }

  /// True with the chance `probability`, as a bool or a Mask. It resolves 2^-52, for floats too.
  /// @return A bool, or a Mask for Packs.
  /// @needs As for `uniform`.
  /// @use{Random::integer}
  template <class Id, class Draw, class Probability>
  AETHER_INLINE auto bernoulli(const Id& id, const Draw& draw,
                               const Probability& probability) const {
    return block<double, false>(keyOf(4), id, draw)(detail::random_ids(draw)) <
           detail::Cast<double>{}(detail::component_of(probability));
  }

  /// A normal vector with that mean, and with the covariance `factor transpose(factor)`, as
  /// `linalg::cholesky` factors it. The whole vector counts as one draw.
  /// @return An Item.
  /// @needs As for `uniform`. `mean` is an Item or a sample of N components, and `factor` is N x K.
  /// @use{Random::multivariateNormal}
  template <class Id, class Draw, detail::Sample Mean, detail::Sample Factor>
  AETHER_INLINE auto multivariateNormal(const Id& id, const Draw& draw, const Mean& mean,
                                        const Factor& factor) const {
    auto normals =
        detail::make_sample(extents<detail::ExtentsOf<const Factor&>::static_extent(1)>{},
                            [&](index_t c) { return Random(keyOf(5) + c).normal(id, draw); });
    return mean + aether::matmul(factor, normals);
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
  /// Each further kind of draw has keys of its own, far from those of nearby seeds.
  AETHER_INLINE std::uint64_t keyOf(std::uint64_t kind) const {
    return (seed_ + kind * 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U;
  }

  template <class Value>
  AETHER_INLINE static auto asReal(const Value& value) {
    return detail::Cast<T>{}(detail::component_of(value));
  }

  template <class Real, bool Normal, class Id, class Draw>
  AETHER_INLINE static auto block(std::uint64_t key, const Id& id, const Draw& draw) {
    using Ids = decltype(detail::random_ids(id) + detail::random_ids(draw));
    return detail::DrawBlock<Real, Normal, Ids>(key, detail::random_ids(id),
                                                detail::random_ids(draw));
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
