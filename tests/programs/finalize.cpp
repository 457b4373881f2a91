// Everything outlives the program's own Kokkos::finalize: nothing aborts, and later use throws.

#include <aether/aether.h>

#include "expect.h"

namespace {

template <class Use>
void expect_throw(const char* what, const Use& use) {
  try {
    use();
  } catch (const std::logic_error& error) {
    return expect(std::string_view(error.what()).ends_with("Kokkos has been finalized"), what);
  }
  expect(false, what);
}

}  // namespace

int main() {
  Kokkos::initialize();
  std::vector<double> result(3000);
  aether::Array<double, 3> array(1000);
  const auto chunk = aether::Chunk::allocate(aether::Device::current(), 64);
  const aether::Stream stream;
  array.fill(2, stream);
  aether::copy(array, aether::make_view<double, 3, 1000>(result.data()), stream);
  const aether::Event event = stream.record();
  DLManagedTensorVersioned* const exported = aether::to_dlpack(array, stream);
  Kokkos::finalize();

  expect(result.back() == 2, "pending work finishes");
  expect_throw("hostView", [&] { array.hostView(); });
  expect_throw("deviceView", [&] { array.deviceView(aether::read); });
  expect_throw("upload", [&] { array.upload(); });
  expect_throw("resize", [&] { array.resize(1); });
  expect_throw("Chunk", [&] { chunk.data(); });
  expect_throw("Stream", [&] { stream.sync(); });
  expect_throw("Tensor", [&] { aether::from_dlpack(exported).deviceView<double, 3, 1000>(); });
  expect_throw("a new Array", [] { aether::Array<int>(1).size(); });
  return 0;
}
