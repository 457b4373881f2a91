#pragma once

#include "command_line.h"
#include "ranks.h"

namespace examples {

/// The `main` of a program on several ranks. `parse(arguments)` gives its CommandLine before Kokkos
/// starts, so that a mistake need not wait for that. `run` takes it and the World.
template <class Parse, class Run>
int run_program(int argc, char** argv, const char* name, const char* usage, const Parse& parse,
                const Run& run) {
  const World world(argc, argv);
  try {
    const CommandLine line = parse(std::span<char* const>(argv + 1, argv + argc));
    if (line.has("--help")) {
      if (world.rank == 0) std::fputs(usage, stdout);
      return 0;
    }
    const Kokkos::ScopeGuard kokkos(argc, argv);
    run(line, world);
    return 0;
  } catch (const std::exception& error) {
    if (world.rank == 0) std::fprintf(stderr, "%s: %s\n", name, error.what());
    return 1;
  }
}

}  // namespace examples
