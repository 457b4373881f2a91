#include "portable.h"

const aether::detail::HostKernels aether::detail::portable_kernels = Kernels<Portable<1>>::table();
