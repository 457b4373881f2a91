#pragma once

#include <aether/core/error.h>
#include <aether/core/half.h>
#include <aether/simd/math.h>

#include <dlpack/dlpack.h>

#include <complex>
#include <string>
#include <typeinfo>

namespace aether {
namespace detail {

template <class T>
inline constexpr bool is_std_complex = false;
template <class T>
inline constexpr bool is_std_complex<std::complex<T>> = true;

/// The code of T, or kDLOpaqueHandle if DLPack has none.
template <class T>
constexpr DLDataTypeCode type_code() {
  if (std::is_same_v<T, bool>) return kDLBool;
  if (std::is_integral_v<T>) return std::is_signed_v<T> ? kDLInt : kDLUInt;
  if (std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, Half> ||
      std::is_same_v<T, Kokkos::Experimental::half_t>) {
    return kDLFloat;
  }
  return (is_complex<T> || is_std_complex<T>) && sizeof(T) <= 16 ? kDLComplex : kDLOpaqueHandle;
}

template <class T>
constexpr bool has_dtype(DLDataType dtype) {
  return dtype.code == type_code<std::remove_cv_t<T>>() && dtype.bits == 8 * sizeof(T) &&
         dtype.lanes == 1;
}

template <class Function, class... T>
bool visit_among(DLDataType dtype, const Function& function) {
  return ((has_dtype<T>(dtype) && (function(std::type_identity<T>{}), true)) || ...);
}

/// Calls `function(std::type_identity<T>)` with the type that `dtype` names, if Aether has one.
template <class Function>
bool visit_dtype(DLDataType dtype, const Function& function) {
  return visit_among<Function, bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                     std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, Half, float, double,
                     Kokkos::complex<float>, Kokkos::complex<double>>(dtype, function);
}

/// visit_dtype, but with `Own` itself where that is the type, so that elements can move as bytes.
template <class Own, class Function>
void visit_dtype_or_own(DLDataType dtype, const Function& function) {
  if (has_dtype<Own>(dtype)) {
    function(std::type_identity<Own>{});
  } else {
    visit_dtype(dtype, function);
  }
}

/// How elements from elsewhere are read into `To`. A foreign `true` may be any byte but 0, and
/// becomes 1 on its way in.
template <class T, class To>
using Foreign =
    std::conditional_t<std::is_same_v<T, bool> && std::is_same_v<To, bool>, std::uint8_t, T>;

/// As NumPy would name it, such as "float64".
std::string dtype_name(DLDataType dtype);

/// The same for any type, as messages name it and ranks compare it.
template <class T>
std::string type_name() {
  if constexpr (type_code<T>() == kDLOpaqueHandle) {
    return join({typeid(T).name(), " of ", sizeof(T), " bytes"});
  } else {
    return dtype_name({static_cast<std::uint8_t>(type_code<T>()), 8 * sizeof(T), 1});
  }
}

}  // namespace detail

/// DLPack's description of the element type `T`, whether that is const or not.
/// @needs `T` is `bool`, an integer, `Half`, Kokkos's `half_t`, `float`, `double`, or a
/// `Kokkos::complex` or `std::complex` of the last two.
/// @use{dtype_of}
template <class T>
constexpr DLDataType dtype_of() {
  constexpr DLDataTypeCode code = detail::type_code<std::remove_cv_t<T>>();
  static_assert(code != kDLOpaqueHandle, "aether: DLPack has no code for this element type");
  return {static_cast<std::uint8_t>(code), 8 * sizeof(T), 1};
}

}  // namespace aether
