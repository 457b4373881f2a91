#pragma once

#include <aether/algorithm/input.h>
#include <aether/array/copy.h>
#include <aether/mpi/communicator.h>

#include <vector>

namespace aether::mpi {

/// How `allreduce` combines the ranks' values.
enum class Reduction {
  sum,  ///< Their total.
  min,  ///< The least, or NaN if any is.
  max   ///< The greatest, or NaN if any is.
};

namespace detail {

/// What a rank brings beside its values.
struct Contribution {
  const char* function = "mpi::allreduce";
  /// Whether it has nothing to put into a minimum or a maximum.
  bool isEmpty = false;
  std::exception_ptr failure = nullptr;
};

struct Combination {
  Reduction reduction;
  MPI_Comm communicator;
  /// What `describe_combination` gives, by which the ranks compare their calls.
  std::string_view what;
  const Contribution& own;
};

std::string describe_combination(Reduction reduction, const std::string& type,
                                 std::span<const index_t> shape);

/// Combines `values` over all ranks, in place.
void allreduce(const Combination& call, std::span<double> values);
void allreduce(const Combination& call, std::span<std::int64_t> values);
void allreduce(const Combination& call, std::span<std::uint64_t> values);

/// The same for values of any type of number, a bounded piece at a time.
template <class T>
void allreduce_each(std::span<T> all, std::span<const index_t> shape, Reduction reduction,
                    MPI_Comm communicator, const Contribution& own = {}) {
  const Region region(own.function);
  constexpr bool complex = is_complex<T> || is_std_complex<T>;
  static_assert(complex ? sizeof(T) <= 16 : std::is_arithmetic_v<T> && sizeof(T) <= 8,
                "aether::mpi::allreduce: the values must be numbers of at most double precision");
  using Integer = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using Wide = std::conditional_t<std::is_integral_v<T>, Integer, double>;
  // Making this text would take a quarter of the time of one number's allreduce.
  static const std::array of_one{describe_combination(Reduction::sum, type_name<T>(), {}),
                                 describe_combination(Reduction::min, type_name<T>(), {}),
                                 describe_combination(Reduction::max, type_name<T>(), {})};
  const std::string of_many =
      shape.empty() ? "" : describe_combination(reduction, type_name<T>(), shape);
  const std::string_view what =
      shape.empty() ? of_one.at(static_cast<std::size_t>(reduction)) : of_many;
  std::vector<Wide> values;
  do {
    const std::span piece = all.first(std::min(all.size(), std::size_t{1} << 20));
    all = all.subspan(piece.size());
    values.clear();
    for (const T& component : piece) {
      if constexpr (complex) {
        values.push_back(component.real());
        values.push_back(component.imag());
      } else {
        values.push_back(component);
      }
    }
    allreduce({reduction, communicator, what, own}, values);

    // All ranks now hold the same arguments and values, so they throw together.
    if (complex && reduction != Reduction::sum) {
      refuse("mpi::allreduce", {"complex numbers have no minimum or maximum"});
    }
    for (std::size_t k = 0; k != piece.size(); ++k) {
      if constexpr (complex) {
        piece[k] = T(values[2 * k], values[2 * k + 1]);
      } else {
        piece[k] = static_cast<T>(values[k]);
      }
      if constexpr (std::is_integral_v<T>) {
        if (static_cast<Wide>(piece[k]) == values[k]) continue;
        throw std::overflow_error(join(
            {"aether::", own.function, ": the sum ", values[k], " does not fit ", type_name<T>()}));
      }
    }
  } while (!all.empty());
}

}  // namespace detail

/// Combines each component of an Item over all ranks, and returns the same Item on each. It is
/// collective. Floats are summed as doubles and, as in `aether::min` and `max`, NaN passes through.
/// @needs The same type, shape and reduction on all ranks. The values are numbers of at most double
/// precision, and complex ones can only be summed.
/// @throws std::overflow_error on every rank, if an integer sum does not fit `T`.
/// @use{mpi::allreduce_item}
template <class T, std::size_t... Extent>
Item<T, Extent...> allreduce(Item<T, Extent...> item, Reduction reduction, MPI_Comm communicator) {
  detail::allreduce_each(std::span<T>(item.data(), item.size()), detail::shape_of(item.extents()),
                         reduction, communicator);
  return item;
}

/// As `allreduce` of an Item, for one number. It needs and throws the same.
/// @use{mpi::allreduce}
template <class T>
  requires(!detail::Batch<T>)
T allreduce(const T& value, Reduction reduction, MPI_Comm communicator) {
  return mpi::allreduce(Item<T>(value), reduction, communicator)();
}

/// As `allreduce` of an Item, for each element of an Array, a view or an expression, into a new
/// Array. It passes through the host, and waits for `stream`.
/// @return A new Array.
/// @needs As for an Item, so the number of samples is the same on all ranks too.
/// @throws std::overflow_error on every rank, if an integer sum does not fit the element type.
/// @use{mpi::allreduce_array}
template <detail::Batch Source>
[[nodiscard]] auto allreduce(const Source& source, Reduction reduction, MPI_Comm communicator,
                             const StreamRef& stream = {}) {
  using T = typename Source::value_type;
  using Extents = std::remove_cvref_t<decltype(source.extents())>;
  const char* const function = "mpi::allreduce";
  const detail::Region region(function);
  const auto shared = detail::Communicator::of(function, communicator);
  const auto shape = detail::shape_of(source.extents());
  decltype(detail::array_like(function, detail::in_memory(source, stream), shape)) result;
  // In one order, whatever the layout on each rank.
  View<T, Extents, layout_right> flat;
  detail::BufferPtr buffer;
  shared->agree(function, "an Array", [&] {
    const auto& values = detail::in_memory(source, stream);
    result = detail::array_like(function, values, shape);
    buffer = detail::allocate_bytes(function, Device::host(), values.size() * sizeof(T),
                                    "aether::mpi::allreduce");
    flat = decltype(flat)(reinterpret_cast<T*>(buffer->data()), source.extents());
    aether::copy(values, flat, stream);
    detail::StreamAccess::settle(stream);
  });
  detail::allreduce_each(std::span(flat.data(), flat.size()), shape, reduction, communicator);
  aether::copy(flat, result);
  return result;
}

}  // namespace aether::mpi
