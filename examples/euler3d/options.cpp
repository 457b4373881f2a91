#include "options.h"

#include <charconv>
#include <map>

#include "basis.h"

namespace euler3d {

const char* const usage = R"(usage: euler3d [options]

Solves the 3-D compressible Euler equations on a periodic cube, and prints the errors of density,
momentum and energy. Under mpirun each rank has one thread, unless OMP_NUM_THREADS is set.

  --case NAME        source-terms (default), taylor-green or blast-wave
  --elements COUNT   elements along each edge; by default 4 for source-terms and 8 for the others
  --degree DEGREE    of the polynomials, from 2 to 7; by default 3
  --final-time TIME  by default 5, 0.5 and 0.4 for the three cases
  --cfl NUMBER       scales the time step; by default 0.6, 1.4 and 1.3
  --output FILE.vtk  writes the final state for ParaView
  --gpu-aware-mpi    hands device buffers to MPI
  --kokkos-...       Kokkos's own options, such as --kokkos-num-threads=2
  --help             prints this
)";

namespace {

template <class T>
T parse_number(const std::string& option, const std::string& text, T low, T high,
               const std::string& expected) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= low && value <= high) {
    return value;
  }
  throw std::invalid_argument(option + " must be " + expected + ", not \"" + text + "\"");
}

Case find_case(const std::string& name) {
  for (const Case& candidate : cases) {
    if (name == candidate.name) return candidate;
  }
  throw std::invalid_argument("--case must be source-terms, taylor-green or blast-wave, not \"" +
                              name + "\"");
}

}  // namespace

Options parse_options(std::span<char* const> arguments) {
  Options options;
  std::map<std::string, std::optional<std::string>> values{{"--case", {}},   {"--elements", {}},
                                                           {"--degree", {}}, {"--final-time", {}},
                                                           {"--cfl", {}},    {"--output", {}}};
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const std::string argument = arguments[k];
    const std::string name = argument.substr(0, argument.find('='));
    if (argument == "--help" || argument == "-h") {
      options.help = true;
    } else if (argument == "--gpu-aware-mpi") {
      options.gpuAwareMpi = true;
    } else if (values.contains(name)) {
      if (name == argument && ++k == arguments.size())
        throw std::invalid_argument(name + " needs a value");
      values[name] = name == argument ? arguments[k] : argument.substr(name.size() + 1);
    } else if (!argument.starts_with("--kokkos-")) {
      throw std::invalid_argument("unknown option \"" + argument + "\"; see --help");
    }
  }

  // The case comes first, since it sets the defaults of the rest.
  Case& setup = options.setup = find_case(values["--case"].value_or(cases[0].name));
  const auto read = [&]<class T>(const std::string& name, T& value, T low, T high,
                                 const char* expected) {
    if (values[name]) value = parse_number(name, *values[name], low, high, expected);
  };
  read("--elements", setup.side, index_t{1}, index_t{100000}, "a whole number from 1 to 100000");
  read("--degree", setup.degree, min_degree, max_degree, "a whole number from 2 to 7");
  read("--final-time", setup.finalTime, 0.0, 1e9, "a number from 0 to 1e9");
  read("--cfl", setup.cfl, 1e-3, 1e3, "a number from 0.001 to 1000");
  options.output = values["--output"].value_or("");
  if (values["--output"] && !options.output.ends_with(".vtk")) {
    throw std::invalid_argument(
        "--output must end in .vtk, by which ParaView knows the format, not \"" + options.output +
        "\"");
  }
  return options;
}

}  // namespace euler3d
