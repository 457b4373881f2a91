// The copy kernels for registers of 64 bytes in plain C++, so that any CPU tests AVX-512's code.

#include "../../../src/copy/portable.h"

namespace aether::detail {

extern const HostKernels wide_portable_kernels = Kernels<Portable<4>>::table();

}  // namespace aether::detail
