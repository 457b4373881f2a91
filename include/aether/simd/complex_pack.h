#pragma once

// std::complex and Kokkos::complex of Packs. The general templates are for plain numbers: they
// branch on values, or refuse any other type.

#include <aether/simd/math.h>

namespace aether::detail {

/// `Self` is the specialisation that derives from it.
template <class Self, class P>
class ComplexPack {
 public:
  using value_type = P;

  ComplexPack() = default;
  template <std::convertible_to<P> Re, std::convertible_to<P> Im = int>
  AETHER_INLINE ComplexPack(const Re& re, const Im& im = 0) : re_(re), im_(im) {}
  AETHER_INLINE ComplexPack(const P& re, const P& im) : re_(re), im_(im) {}
  AETHER_DETAIL_ANY_CALLABLE
  template <class Other>
    requires has_imaginary_part<Other>
  AETHER_INLINE ComplexPack(const Other& z) : re_(z.real()), im_(z.imag()) {}

  AETHER_INLINE P real() const { return re_; }
  AETHER_INLINE P imag() const { return im_; }
  AETHER_INLINE void real(const P& re) { re_ = re; }
  AETHER_INLINE void imag(const P& im) { im_ = im; }

  // These are no templates, so a call prefers them to those of std and Kokkos.
  AETHER_INLINE friend Self operator-(const Self& z) { return {-z.re_, -z.im_}; }
  AETHER_INLINE friend Self conj(const Self& z) { return {z.re_, -z.im_}; }
  AETHER_INLINE friend P abs(const Self& z) { return aether::hypot(z.re_, z.im_); }
  AETHER_INLINE friend auto operator==(const Self& a, const Self& b) {
    return a.re_ == b.re_ && a.im_ == b.im_;
  }
  AETHER_INLINE friend auto operator!=(const Self& a, const Self& b) { return !(a == b); }

  AETHER_INLINE friend Self operator+(const Self& a, const Self& b) {
    return {a.re_ + b.re_, a.im_ + b.im_};
  }
  AETHER_INLINE friend Self operator-(const Self& a, const Self& b) {
    return {a.re_ - b.re_, a.im_ - b.im_};
  }
  AETHER_INLINE friend Self operator*(const Self& a, const Self& b) {
    return {a.re_ * b.re_ - a.im_ * b.im_, a.re_ * b.im_ + a.im_ * b.re_};
  }
  /// The divisor is brought near 1 first, so that its square stays in range.
  AETHER_INLINE friend Self operator/(const Self& a, const Self& b) {
    const P size = aether::max(aether::abs(b.re_), aether::abs(b.im_));
    const Self unit(b.re_ / size, b.im_ / size);
    const P square = unit.re_ * unit.re_ + unit.im_ * unit.im_;
    const Self product = a * Self(unit.re_ / square, -unit.im_ / square);
    return {product.re_ / size, product.im_ / size};
  }

#define AETHER_COMPLEX_PACK(op) \
  AETHER_INLINE friend Self& operator op##=(Self & a, const Self & b) { return a = a op b; }
  AETHER_COMPLEX_PACK(+)
  AETHER_COMPLEX_PACK(-)
  AETHER_COMPLEX_PACK(*)
  AETHER_COMPLEX_PACK(/)
#undef AETHER_COMPLEX_PACK

 private:
  P re_ = 0;
  P im_ = 0;
};

}  // namespace aether::detail

#define AETHER_COMPLEX_PACK(complex)                                                 \
  template <class T, int Width>                                                      \
  class complex<aether::Pack<T, Width>>                                              \
      : public aether::detail::ComplexPack<complex<aether::Pack<T, Width>>,          \
                                           aether::Pack<T, Width>> {                 \
   public:                                                                           \
    using aether::detail::ComplexPack<complex, aether::Pack<T, Width>>::ComplexPack; \
  };
namespace std {
AETHER_COMPLEX_PACK(complex)
}
namespace Kokkos {
AETHER_COMPLEX_PACK(complex)
}
#undef AETHER_COMPLEX_PACK
