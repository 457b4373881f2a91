#pragma once

#include <aether/core/item.h>
#include <aether/mpi/communicator.h>

#include <vector>

namespace aether::mpi {

enum class Reduction { sum, min, max };

namespace detail {

/// Combines `values` over all ranks, in place. `what` describes them for comparison.
void allreduce(const std::string& what, std::vector<double>& values, Reduction reduction,
               MPI_Comm communicator);
void allreduce(const std::string& what, std::vector<std::int64_t>& values, Reduction reduction,
               MPI_Comm communicator);
void allreduce(const std::string& what, std::vector<std::uint64_t>& values, Reduction reduction,
               MPI_Comm communicator);

}  // namespace detail

/// Combines each component over all ranks. As in aether::min and max, NaN passes through. An
/// integer sum that does not fit T throws std::overflow_error. Complex numbers can only be summed.
template <class T, std::size_t... Extent>
Item<T, Extent...> allreduce(Item<T, Extent...> item, Reduction reduction, MPI_Comm communicator) {
  constexpr bool complex = detail::is_complex<T> || detail::is_std_complex<T>;
  static_assert(complex ? sizeof(T) <= 16 : std::is_arithmetic_v<T> && sizeof(T) <= 8,
                "aether::mpi::allreduce: the values must be numbers of at most double precision");
  using Integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using Wide = std::conditional_t<std::is_integral_v<T>, Integer, double>;
  const std::span components(item.data(), item.size());

  std::vector<Wide> values;
  for (const T& component : components) {
    if constexpr (complex) {
      values.push_back(component.real());
      values.push_back(component.imag());
    } else {
      values.push_back(component);
    }
  }
  const auto what =
      detail::join({detail::type_name<T>(), " of shape ", detail::shape_of(item.extents())});
  detail::allreduce(what, values, reduction, communicator);

  // All ranks now hold the same arguments and values, so they throw together.
  if (complex && reduction != Reduction::sum) {
    detail::refuse("mpi::allreduce", {"complex numbers have no minimum or maximum"});
  }
  for (std::size_t k = 0; k != components.size(); ++k) {
    if constexpr (complex) {
      components[k] = T(values[2 * k], values[2 * k + 1]);
    } else {
      components[k] = static_cast<T>(values[k]);
    }
    if constexpr (std::is_integral_v<T>) {
      if (static_cast<Wide>(components[k]) == values[k]) continue;
      throw std::overflow_error(
          detail::join({"aether::mpi::allreduce: the sum ", values[k], " does not fit ", what}));
    }
  }
  return item;
}

/// The same for one number.
template <class T>
T allreduce(const T& value, Reduction reduction, MPI_Comm communicator) {
  return mpi::allreduce(Item<T>(value), reduction, communicator)();
}

}  // namespace aether::mpi
