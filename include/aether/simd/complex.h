#pragma once

// Functions of complex numbers. Kokkos's overflow early and ignore the sign of zero on a branch
// cut, so the host uses std::complex, and a GPU the formulas below. Those of the inverse functions
// follow W. Kahan, "Branch cuts for complex elementary functions" (1987).

#include <aether/simd/number.h>

#include <complex>

namespace aether::detail {

template <class T>
struct ComplexFormulas {
  using C = Kokkos::complex<T>;
  static constexpr T quarter_turn = Kokkos::numbers::pi_v<T> / 2;
  static constexpr T ln2 = Kokkos::numbers::ln2_v<T>;
  /// Beside this, 1 is negligible.
  static constexpr T huge = 4 / std::numeric_limits<T>::epsilon();

  KOKKOS_FUNCTION static C timesI(C z) { return {-z.imag(), z.real()}; }
  KOKKOS_FUNCTION static C overI(C z) { return {z.imag(), -z.real()}; }
  KOKKOS_FUNCTION static T longer(C z) {
    return Kokkos::fmax(Kokkos::abs(z.real()), Kokkos::abs(z.imag()));
  }
  /// factor exp(x), which may be finite although exp(x) is not.
  KOKKOS_FUNCTION static T timesExp(T factor, T x) {
    if (factor == 0) return factor;
    return x < 64 ? factor * Kokkos::exp(x) : factor * Kokkos::exp(x / 2) * Kokkos::exp(x / 2);
  }

  KOKKOS_FUNCTION static C sqrt(C z) {
    if (longer(z) == 0) return {0, z.imag()};
    const T scale = longer(z) > 1 ? T{0.25} : T{0x1p60};
    const T x = z.real() * scale;
    const T main = Kokkos::sqrt((Kokkos::abs(x) + Kokkos::hypot(x, z.imag() * scale)) / 2) /
                   Kokkos::sqrt(scale);
    const T other = Kokkos::abs(z.imag()) / (2 * main);
    return {x < 0 ? other : main, Kokkos::copysign(x < 0 ? main : other, z.imag())};
  }
  KOKKOS_FUNCTION static C exp(C z) {
    return {timesExp(Kokkos::cos(z.imag()), z.real()), timesExp(Kokkos::sin(z.imag()), z.real())};
  }
  KOKKOS_FUNCTION static C log(C z) {
    const T angle = Kokkos::atan2(z.imag(), z.real());
    const T a = longer(z);
    const T b = Kokkos::fmin(Kokkos::abs(z.real()), Kokkos::abs(z.imag()));
    if (a > T{0.5} && a < 2) return {Kokkos::log1p((a - 1) * (a + 1) + b * b) / 2, angle};
    return {Kokkos::log(a) + (a == 0 ? 0 : Kokkos::log1p(b / a * (b / a)) / 2), angle};
  }
  KOKKOS_FUNCTION static C log10(C z) { return log(z) / T{Kokkos::numbers::ln10_v<T>}; }
  KOKKOS_FUNCTION static C pow(C z, C w) {
    if (longer(w) == 0) return {1, 0};
    return longer(z) == 0 && w.real() > 0 ? C(0, 0) : exp(w * log(z));
  }

  /// a cosh(x) and a sinh(x)
  KOKKOS_FUNCTION static T timesCosh(T a, T x) {
    return Kokkos::abs(x) < 40 ? a * Kokkos::cosh(x) : timesExp(a / 2, Kokkos::abs(x));
  }
  KOKKOS_FUNCTION static T timesSinh(T a, T x) {
    return Kokkos::abs(x) < 40 ? a * Kokkos::sinh(x) : timesCosh(x < 0 ? -a : a, x);
  }
  KOKKOS_FUNCTION static C sinh(C z) {
    return {timesSinh(Kokkos::cos(z.imag()), z.real()), timesCosh(Kokkos::sin(z.imag()), z.real())};
  }
  KOKKOS_FUNCTION static C cosh(C z) {
    return {timesCosh(Kokkos::cos(z.imag()), z.real()), timesSinh(Kokkos::sin(z.imag()), z.real())};
  }
  KOKKOS_FUNCTION static C tanh(C z) {
    const T sine = Kokkos::sin(z.imag());
    const T cosine = Kokkos::cos(z.imag());
    if (Kokkos::abs(z.real()) > 20) {
      return {Kokkos::copysign(T{1}, z.real()),
              4 * sine * cosine * Kokkos::exp(-2 * Kokkos::abs(z.real()))};
    }
    const T s = Kokkos::sinh(z.real());
    const T divisor = s * s + cosine * cosine;
    return {s * Kokkos::cosh(z.real()) / divisor, sine * cosine / divisor};
  }
  KOKKOS_FUNCTION static C sin(C z) { return overI(sinh(timesI(z))); }
  KOKKOS_FUNCTION static C cos(C z) { return cosh(timesI(z)); }
  KOKKOS_FUNCTION static C tan(C z) { return overI(tanh(timesI(z))); }

  KOKKOS_FUNCTION static C asin(C z) {
    if (longer(z) > huge) {
      return {Kokkos::atan2(z.real(), Kokkos::abs(z.imag())),
              Kokkos::copysign(log(z).real() + ln2, z.imag())};
    }
    const C a = sqrt({1 - z.real(), -z.imag()});
    const C b = sqrt({1 + z.real(), z.imag()});
    return {Kokkos::atan2(z.real(), a.real() * b.real() - a.imag() * b.imag()),
            Kokkos::asinh(a.real() * b.imag() - a.imag() * b.real())};
  }
  KOKKOS_FUNCTION static C acos(C z) {
    const T angle = longer(z) > huge ? Kokkos::atan2(Kokkos::abs(z.imag()), z.real())
                                     : 2 * Kokkos::atan2(sqrt({1 - z.real(), z.imag()}).real(),
                                                         sqrt({1 + z.real(), z.imag()}).real());
    return {angle, -asin(z).imag()};
  }
  KOKKOS_FUNCTION static C atanh(C z) {
    const T x = Kokkos::abs(z.real());
    const T y = z.imag();
    if (longer(z) > huge) {
      const T half_size = Kokkos::hypot(x / 2, y / 2);
      return {z.real() / 4 / half_size / half_size, Kokkos::copysign(T{quarter_turn}, y)};
    }
    const T real = x == 1 ? log({2, y}).real() - Kokkos::log(Kokkos::abs(y))
                          : Kokkos::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 2;
    return {Kokkos::copysign(real / 2, z.real()),
            Kokkos::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
  }
  KOKKOS_FUNCTION static C atan(C z) { return overI(atanh(timesI(z))); }
  KOKKOS_FUNCTION static C asinh(C z) { return overI(asin(timesI(z))); }
  KOKKOS_FUNCTION static C acosh(C z) {
    const C angle = acos(z);
    return {Kokkos::abs(angle.imag()), Kokkos::copysign(angle.real(), z.imag())};
  }
};

/// Applies `X` to the name of each function of one complex number.
// clang-format off
#define AETHER_DETAIL_FOR_EACH_COMPLEX_FUNCTION(X) \
  X(sqrt) X(exp) X(log) X(log10) X(sin) X(cos) X(tan) X(sinh) X(cosh) X(tanh) X(asin) X(acos) \
  X(atan) X(asinh) X(acosh) X(atanh)
// clang-format on

template <class T>
KOKKOS_FUNCTION Kokkos::complex<T> complex_pow(const Kokkos::complex<T>& z,
                                               const Kokkos::complex<T>& w) {
  KOKKOS_IF_ON_HOST(
      (return w == T{0} ? std::complex<T>(1) : std::pow(std::complex<T>(z), std::complex<T>(w));))
  KOKKOS_IF_ON_DEVICE((return ComplexFormulas<T>::pow(z, w);))
}

}  // namespace aether::detail

namespace aether {

#define AETHER_COMPLEX_FUNCTION(name)                                           \
  template <class C>                                                            \
    requires detail::is_complex<C>                                              \
  KOKKOS_FUNCTION C name(const C& z) {                                          \
    using T = typename C::value_type;                                           \
    KOKKOS_IF_ON_HOST((return std::name(std::complex<T>(z.real(), z.imag()));)) \
    KOKKOS_IF_ON_DEVICE((return detail::ComplexFormulas<T>::name(z);))          \
  }

/// The function of this name in `<complex>`, of a `Kokkos::complex`. It agrees with `std::complex`
/// on branch cuts and for large arguments too, and also runs on a GPU.
/// @use{simd::complex}
AETHER_DETAIL_FOR_EACH_COMPLEX_FUNCTION(AETHER_COMPLEX_FUNCTION)
#undef AETHER_COMPLEX_FUNCTION

}  // namespace aether
