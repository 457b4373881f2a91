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
    allocations.clear();
    const auto kernel = [](const char* label, std::uint32_t, std::uint64_t*) {
      kernels.emplace_back(label);
    };
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label, const void*,
                                         std::uint64_t) { allocations.emplace_back(label); });
  }
  Events(const Events&) = delete;
  ~Events() { Kokkos::Tools::Experimental::set_callbacks({}); }

  static inline std::vector<std::string> kernels;
  static inline std::vector<std::string> allocations;
};

}  // namespace test
