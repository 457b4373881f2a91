// Prints the bits of sums, scans and draws of many shapes. They must be the same for any number of
// threads.

#include <aether/aether.h>

#include <cstdio>

namespace sum_threads {

template <class T>
void print_sums(aether::index_t components, aether::index_t samples) {
  aether::Array<T, aether::dyn> x(components, samples);
  const auto host = x.hostView(aether::write);
  for (aether::index_t c = 0; c < components; ++c) {
    for (aether::index_t i = 0; i < samples; ++i) {
      host(c, i) = static_cast<T>((c * 7919 + i * i) % 1009 - 504) / static_cast<T>(3 + i % 97);
    }
  }
  const auto first = aether::component<0>(x);
  const auto strided =
      slice(x.deviceView(aether::read), aether::full_extent, aether::range(0, samples, 2));
  const auto [total, squares] = sums(x, x * x);
  for (const double value : {sum(x), sum(strided), sum(x * first), total, squares,
                             sum_samples(first * aether::Item<T, 2>{1, 3})(1)}) {
    std::printf("%a\n", value);
  }
}

template <class T>
void print_irregular_work() {
  constexpr aether::index_t samples = 30'001;  // Seven blocks of a scan, and a part.
  aether::Array<T> x(samples);
  aether::Random<T>(1).fillNormal(x);
  aether::Array<T> running(samples);
  aether::inclusive_scan(x, running);
  aether::Array<T> added(50);
  const auto order = argsort(x);
  aether::scatter_add(1, order % 3, added);  // Whole numbers add up alike in any order.
  aether::scatter_add(running, order % 50, added, aether::deterministic);
  for (const double value : {sum(running), sum(added * added), sum(x)}) std::printf("%a\n", value);
}

}  // namespace sum_threads

int main() {
  for (const auto& [components, samples] :
       {std::pair(1, 300'007), {3, 40'001}, {201, 1001}, {9001, 17}}) {
    sum_threads::print_sums<float>(components, samples);
    sum_threads::print_sums<double>(components, samples);
  }
  sum_threads::print_irregular_work<float>();
  sum_threads::print_irregular_work<double>();
  return 0;
}
