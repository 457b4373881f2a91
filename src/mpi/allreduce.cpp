#include <aether/mpi/allreduce.h>

#include <cmath>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

constexpr const char* allreduce_name = "mpi::allreduce";

/// Checks that all ranks ask for the same, then combines what they hold.
template <class T>
void combine(const std::string& what, std::vector<T>& values, MPI_Datatype type, MPI_Op operation,
             Reduction reduction, MPI_Comm original) {
  const char* const name = reduction == Reduction::sum   ? "the sum of "
                           : reduction == Reduction::min ? "the minimum of "
                                                         : "the maximum of ";
  const auto communicator = Communicator::of(allreduce_name, original);
  communicator->agree(allreduce_name, name + what);
  complete(MPI_Iallreduce, MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type,
           operation, communicator->handle());
}

MPI_Op operation_of(Reduction reduction) {
  if (reduction == Reduction::sum) return MPI_SUM;
  return reduction == Reduction::min ? MPI_MIN : MPI_MAX;
}

/// Integers travel as signed words. Flipping its top bit keeps an unsigned one in order.
template <class T>
void combine_integers(const std::string& what, std::vector<T>& values, Reduction reduction,
                      MPI_Comm communicator) {
  const std::size_t count = values.size();
  const bool sums = reduction == Reduction::sum;
  constexpr T sign = std::is_signed_v<T> ? T{0} : T{1} << 63;
  // The halves of the values are summed apart. Neither can overflow, so the total's overflow shows.
  std::vector<std::int64_t> words(sums ? 2 * count : count);
  for (std::size_t k = 0; k < count; ++k) {
    words[k] = static_cast<std::int64_t>(sums ? values[k] >> 32 : values[k] ^ sign);
    if (sums) words[count + k] = static_cast<std::int64_t>(values[k] & 0xffffffff);
  }
  combine(what, words, MPI_INT64_T, operation_of(reduction), reduction, communicator);
  for (std::size_t k = 0; k < count; ++k) {
    if (!sums) {
      values[k] = static_cast<T>(words[k]) ^ sign;
    } else if (__builtin_mul_overflow(words[k] + (words[count + k] >> 32), std::int64_t{1} << 32,
                                      &values[k])) {
      throw std::overflow_error(
          join({"aether::", allreduce_name, ": the sum does not fit ", what}));
    } else {
      values[k] += static_cast<T>(words[count + k] & 0xffffffff);
    }
  }
}

}  // namespace

void allreduce(const std::string& what, std::vector<double>& values, Reduction reduction,
               MPI_Comm communicator) {
  if (reduction == Reduction::sum) {
    return combine(what, values, MPI_DOUBLE, MPI_SUM, reduction, communicator);
  }
  // MPI does not say what MIN and MAX make of NaN, so each value has a flag that wins.
  const std::size_t count = values.size();
  const double wins = reduction == Reduction::max ? 1 : -1;
  values.resize(2 * count);
  for (std::size_t k = 0; k < count; ++k) {
    if (!std::isnan(values[k])) continue;
    values[k] = 0;
    values[count + k] = wins;
  }
  combine(what, values, MPI_DOUBLE, operation_of(reduction), reduction, communicator);
  for (std::size_t k = 0; k < count; ++k) {
    if (values[count + k] == wins) values[k] = std::numeric_limits<double>::quiet_NaN();
  }
  values.resize(count);
}

void allreduce(const std::string& what, std::vector<std::int64_t>& values, Reduction reduction,
               MPI_Comm communicator) {
  combine_integers(what, values, reduction, communicator);
}

void allreduce(const std::string& what, std::vector<std::uint64_t>& values, Reduction reduction,
               MPI_Comm communicator) {
  combine_integers(what, values, reduction, communicator);
}

}  // namespace aether::mpi::detail
