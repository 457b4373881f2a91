#pragma once

// Every function, cast and reduction of one element type, in every spelling.

#include "edges.h"

namespace type_tests {

using Group = Lanes<float, 4>;

template <class Body>
void in_teams(const Body& body) {
  parallel_for("teams", teams<float>(count), [&](Team<float> team) { body(team); });
}

template <class Rounded, class T, class Function>
void check_spellings(const std::array<T, count>& values, const Results& wanted, int ulps,
                     const Function& function) {
  const auto x = view_of(values);
  Results numbers;
  Results items;
  Results samples;
  for (int i = 0; i < count; ++i) {
    numbers[i] = +function(values[i]);
    items[i] = +function(Item<T, 1>(values[i]))(0);
    samples[i] = +function(reshape<1, dyn>(x, count)[i])(0);
  }
  expect_results<Rounded>("numbers", numbers, wanted, ulps);
  expect_results("Items", items, numbers);
  expect_results("samples", samples, numbers);
  expect_results("an expression", evaluated(function(x)), numbers);
  if constexpr (requires { function(x(Group(0))); }) {
    Results packs;
    for (int i = 0; i < count; i += Group::width) append(packs, i, function(x(Group(i))));
    expect_results("Packs", packs, numbers);
  }
}

template <class T>
void check_functions(test::Random& random) {
  using Floating = detail::Floating<T>;
  const auto values = draw<T>(random);
  Results wanted;
  [[maybe_unused]] const auto rsqrtl = [](Exact x) { return 1 / sqrtl(x); };
#define CHECK_FUNCTION(name)                                                                      \
  {                                                                                               \
    SCOPED_TRACE(#name);                                                                          \
    for (int i = 0; i < count; ++i) wanted[i] = name##l(static_cast<Floating>(+values[i]));       \
    check_spellings<Floating>(values, wanted, 4, [](const auto& x) -> decltype(aether::name(x)) { \
      return aether::name(x);                                                                     \
    });                                                                                           \
  }
  AETHER_DETAIL_FOR_EACH_EXACT_FUNCTION(CHECK_FUNCTION)
  AETHER_DETAIL_FOR_EACH_SERIES_FUNCTION(CHECK_FUNCTION)
#undef CHECK_FUNCTION
}

template <class From, class To>
void check_cast(test::Random& random) {
  if constexpr (std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    SCOPED_TRACE(typeid(To).name());
    const auto values = draw<From>(random);
    Results wanted;
    for (int i = 0; i < count; ++i) {
      const Exact x = +values[i];
      wanted[i] = std::isnan(x) ? 0 : std::clamp(std::trunc(x), lowest<To>, largest<To>);
    }
    check_spellings<Exact>(values, wanted, 0, [](const auto& x) { return aether::cast<To>(x); });
  }
}

/// `of_samples` takes an Item or a sample, and `of_team` a Team and what to reduce.
template <class T, class Reference, class OfSamples, class OfTeam>
void check_reduction(const char* name, test::Random& random, const Reference& reference,
                     const OfSamples& of_samples, const OfTeam& of_team) {
  SCOPED_TRACE(name);
  std::array<std::array<T, count>, 2> values{draw<T>(random), draw<T>(random)};
  using Result = decltype(+of_samples(Item<T, 2>()));
  Results wanted;
  for (int i = 0; i < count; ++i) {
    // A kernel cannot throw on a GPU, so the sums within one sample have to fit.
    const auto fits = [&] {
      wanted[i] = reference(+values[0][i], +values[1][i]);
      return !std::is_integral_v<Result> ||
             (wanted[i] >= lowest<Result> && wanted[i] <= largest<Result>);
    };
    if (!fits()) values[1][i] = T{0};
    ASSERT_TRUE(fits());
  }
  using Rounded = std::conditional_t<std::is_integral_v<Result>, Exact, Result>;
  const int ulps = std::is_integral_v<Result> ? 0 : 2;
  const auto x = make_view<const T, 2, dyn>(values[0].data(), count);
  Results results;
  for (int i = 0; i < count; ++i) results[i] = +of_samples(x[i].load());
  expect_results<Rounded>("Items", results, wanted, ulps);
  for (int i = 0; i < count; ++i) results[i] = +of_samples(x[i]);
  expect_results<Rounded>("samples", results, wanted, ulps);
  if constexpr (!std::is_same_v<T, bool>) {
    for (int i = 0; i < count; i += Group::width) append(results, i, of_samples(x[Group(i)]));
    expect_results<Rounded>("Items of Packs", results, wanted, ulps);
    if constexpr (!std::is_null_pointer_v<OfTeam>) {
      in_teams([&](Team<float>& team) {
        append(results, team.lanes().first(),
               of_team(team, [&](int c) { return x(c, team.lanes()); }));
      });
      expect_results<Rounded>("teams", results, wanted, ulps);
    }
  }
  if constexpr (std::is_null_pointer_v<OfTeam>) {
    expect_results<Rounded>("an expression", evaluated(of_samples(x)), wanted, ulps);
  } else {
    for (int i = 0; i < count; ++i)
      results[i] = +of_samples(slice(x, full_extent, range(i, i + 1)));
    expect_results<Rounded>("a view", results, wanted, ulps);
  }
}

template <class T>
void check_sum_of_all(test::Random& random) {
  if constexpr (std::is_integral_v<T>) {
    for (int trial = 0; trial < 20; ++trial) {
      const auto values = draw<T>(random);
      const index_t n = random.integer(0, trial < 10 ? 4 : count);
      __extension__ const __int128 total =
          std::accumulate(values.data(), values.data() + n, __int128{0});
      const auto x = slice(view_of(values), range(0, n));
      if (const auto narrow = static_cast<decltype(sum(x))>(total); narrow == total) {
        EXPECT_EQ(sum(x), narrow);
      } else {
        EXPECT_THROW(sum(x), std::overflow_error);
      }
    }
  }
}

template <class T>
void check_alone() {
  test::Random random(91);
  check_functions<T>(random);
  std::apply([&]<class... To>(To...) { (check_cast<T, To>(random), ...); }, EveryType{});
  const auto or_nan = [](Exact a, Exact b, Exact value) {
    return std::isunordered(a, b) ? NAN : value;
  };
  check_reduction<T>(
      "sum", random, [](Exact a, Exact b) { return a + b; }, [](const auto& x) { return sum(x); },
      [](auto& team, const auto& term) { return team.sum(2, term); });
  check_reduction<T>(
      "min", random, [&](Exact a, Exact b) { return or_nan(a, b, std::min(a, b)); },
      [](const auto& x) { return min(x); },
      [](auto& team, const auto& term) { return team.min(2, term); });
  check_reduction<T>(
      "max", random, [&](Exact a, Exact b) { return or_nan(a, b, std::max(a, b)); },
      [](const auto& x) { return max(x); },
      [](auto& team, const auto& term) { return team.max(2, term); });
  check_reduction<T>(
      "dot", random, [](Exact a, Exact b) { return a + b; },
      [](const auto& x) { return dot(x, Item<T, 2>{T(1), T(1)}); }, nullptr);
  if constexpr (!std::is_integral_v<T>) {
    check_reduction<T>(
        "norm", random, [](Exact a, Exact b) { return std::sqrt(a * a + b * b); },
        [](const auto& x) { return norm(x); }, nullptr);
  }
  check_sum_of_all<T>(random);
}

}  // namespace type_tests
