// plug_in_host FILE: a Kokkos program that unloads a plug-in before it stops Kokkos.

#include <Kokkos_Core.hpp>

#include <dlfcn.h>

#include "expect.h"

int main(int argc, char** argv) {
  expect(argc == 2, "the plug-in's file");
  const Kokkos::ScopeGuard kokkos;
  void* const plug_in = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  expect(plug_in != nullptr, dlerror());
  expect(reinterpret_cast<int (*)()>(dlsym(plug_in, "plug_in_count"))() == 30, "its result");
  expect(dlclose(plug_in) == 0, "unloading");
  return 0;
}
