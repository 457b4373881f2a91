// npy_round_trip MODE FROM TO: loads a file and saves it again, for test_npy.py.

#include <aether/aether.h>

#include <cstdio>

int main(int, char** argv) try {
  const std::string mode = argv[1];
  if (mode == "tensor") {
    aether::save_npy(argv[3], aether::load_npy(argv[2]));
  } else {
    aether::Array<double, 3> x;
    aether::load_npy(argv[2], x,
                     mode == "from_rows" ? aether::samples_first : aether::NpyOptions{});
    aether::save_npy(argv[3], x, mode == "to_rows" ? aether::samples_first : aether::NpyOptions{});
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
