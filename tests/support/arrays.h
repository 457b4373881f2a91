#pragma once

#include <aether/aether.h>
#include <support/test.h>

#include <list>

namespace test {

/// Calls `function(index...)` on the host for each index of `shape`.
template <class Extents, class Function, class... Index>
void for_each_index(const Extents& shape, const Function& function, Index... index) {
  if constexpr (sizeof...(Index) == Extents::rank()) {
    function(index...);
  } else {
    for (index_t k = 0; k < shape.extent(sizeof...(Index)); ++k) {
      for_each_index(shape, function, index..., k);
    }
  }
}

/// An Array of values from `low` to `high`, written on the host and not uploaded.
template <class Owner>
Owner randomised(Owner array, Random& random, double low = -1, double high = 1) {
  const auto view = array.hostView(aether::write);
  for_each_index(view.extents(), [&](auto... index) {
    view(index...) = static_cast<typename Owner::value_type>(random.real(low, high));
  });
  return array;
}

/// The values of a device view, fetched without telling its Array.
template <class View>
std::vector<int> peek(const View& view) {
  std::vector<int> values(view.size());
  aether::copy(view, aether::make_view<int, dyn>(values.data(), values.size()));
  return values;
}

template <class T>
aether::Array<T> array_of(const std::vector<T>& values) {
  aether::Array<T> array(values.size(), aether::uninitialized);
  std::ranges::copy(values, array.hostView(aether::write).data());
  return array;
}
inline aether::Array<int> array_of(std::initializer_list<int> values) {
  return array_of(std::vector(values));
}

template <class T>
std::vector<T> values_of(const aether::Array<T>& array) {
  const T* const first = array.hostView(aether::read).data();
  return {first, first + array.samples()};
}

/// The standard library's stable sort. Clang warns of how some of them implement std::stable_sort.
template <class T, class Less>
std::vector<T> stably_sorted(const std::vector<T>& values, const Less& less) {
  std::list<T> list(values.begin(), values.end());
  list.sort(less);
  return {list.begin(), list.end()};
}

/// Lengths around those at which an algorithm changes its way.
inline constexpr index_t awkward_lengths[] = {0, 1, 7, 1000, 1001, 4096, 4097, 40'003};

/// Compares each element of an Array with `expected(index...)`.
template <class Owner, class Expected>
void expect_elements(const Owner& array, const Expected& expected, double tolerance = 1e-13) {
  const auto view = array.hostView(aether::read);
  index_t wrong = 0;
  for_each_index(view.extents(), [&](auto... index) {
    const auto wanted = static_cast<double>(expected(index...));
    if (!(std::abs(view(index...) - wanted) <= tolerance * (1 + std::abs(wanted)))) ++wrong;
  });
  EXPECT_EQ(wrong, 0) << "of " << view.size() << " elements";
}

}  // namespace test
