#pragma once

#include <Kokkos_Core.hpp>

#include <string>
#include <vector>

namespace test {

/// What Kokkos Tools sees while this lives.
class Events {
 public:
  Events() {
    namespace tools = Kokkos::Tools::Experimental;
    kernels.clear();
    instances.clear();
    sizes.clear();
    allocations.clear();
    const auto kernel = [](const char* label, std::uint32_t instance, std::uint64_t*) {
      kernels.emplace_back(label);
      instances.push_back(instance);
    };
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          allocations.emplace_back(label);
          sizes.push_back(bytes);
        });
  }
  Events(const Events&) = delete;
  ~Events() { Kokkos::Tools::Experimental::set_callbacks({}); }

  static inline std::vector<std::string> kernels;
  static inline std::vector<std::uint32_t> instances;  // of the kernels
  static inline std::vector<std::string> allocations;
  static inline std::vector<std::uint64_t> sizes;  // of the allocations
};

/// The regions that Kokkos Tools sees during `call`, as "outer(inner())".
template <class Call>
std::string regions_of(const Call& call) {
  namespace tools = Kokkos::Tools::Experimental;
  static std::string seen;
  seen.clear();
  const Events until_the_end;
  tools::set_push_region_callback([](const char* name) { (seen += name) += '('; });
  tools::set_pop_region_callback([] { seen += ')'; });
  call();
  return seen;
}

}  // namespace test
