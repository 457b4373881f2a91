#include <support/arrays.h>

namespace complex_tests {

using C = Kokkos::complex<double>;

/// Both sides of every branch cut, and arguments that overflow a naive formula.
std::vector<C> arguments() {
  std::vector<C> values;
  for (const double x : {0.0, 1e-200, 0.3, 1.0, 4.0, 30.0, 710.0, 800.0, 1e200}) {
    for (const double y : {0.0, 1e-200, 0.3, 1.0, 4.0, 30.0, 710.0, 800.0, 1e200}) {
      values.insert(values.end(), {C(x, y), C(-x, y), C(x, -y), C(-x, -y)});
    }
  }
  return values;
}

void expect_close(const char* name, C z, C value, std::complex<double> wanted) {
  if (!std::isfinite(std::abs(wanted))) return;
  EXPECT_LE(std::abs(std::complex<double>(value) - wanted), 1e-14 * std::abs(wanted))
      << name << z << " is " << value << ", not " << wanted;
}

template <class Ours, class Standard>
void check(const char* name, const Ours& ours, C (*for_a_gpu)(C), const Standard& standard) {
  const std::vector<C> z = arguments();
  aether::Array<C> array(z.size());
  aether::copy(aether::make_view<const C, dyn>(z.data(), z.size()), array);
  array = ours(array);
  const auto values = array.hostView(aether::read);
  for (std::size_t k = 0; k < z.size(); ++k) {
    const std::complex<double> wanted = standard(std::complex<double>(z[k]));
    expect_close(name, z[k], for_a_gpu(z[k]), wanted);
    // A GPU's sine need not be right for so large an angle.
    if (!aether::detail::gpu_build || Kokkos::abs(z[k]) < 1e6)
      expect_close(name, z[k], values(k), wanted);
  }
}

TEST(Complex, FunctionsAgreeWithTheStandardLibraryOnBranchCutsAndLargeArguments){
#define CHECK_COMPLEX(name)                                 \
  check(                                                    \
      #name, [](const auto& z) { return aether::name(z); }, \
      aether::detail::ComplexFormulas<double>::name, [](auto z) { return std::name(z); });
    AETHER_DETAIL_FOR_EACH_COMPLEX_FUNCTION(CHECK_COMPLEX)}

TEST(Complex, APowerFollowsTheBranchCutOfTheLogarithm) {
  using Formulas = aether::detail::ComplexFormulas<double>;
  for (const double zero : {0.0, -0.0}) {
    const C z(-4, zero);
    const std::complex<double> root(0, std::copysign(2, zero));
    expect_close("pow", z, aether::pow(z, 0.5), root);
    expect_close("pow", z, Formulas::pow(z, C(0.5)), root);
  }
  EXPECT_EQ(aether::pow(C(0), C(0)), C(1));
  EXPECT_EQ(Formulas::pow(C(0), C(2)), C(0));
}

}  // namespace complex_tests
