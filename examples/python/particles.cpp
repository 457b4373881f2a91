// A Python module that runs Aether on the memory of NumPy arrays and PyTorch tensors.

#include <aether/interop/python.h>

#include <aether/aether.h>

#include <nanobind/nanobind.h>

namespace nb = nanobind;

namespace {

using aether::dyn;
using aether::python::from_python;
using aether::python::to_python;

// [python::from_python]
/// Scales each row of an (n, 3) array of doubles to length 1, in place.
void normalize(nb::handle rows) {
  const aether::Tensor tensor = from_python(rows.ptr()).transpose();
  const auto x = tensor.hostView<double, 3, dyn>();
  x /= norm(x);
}
// [python::from_python]

/// Positions that Aether owns, as a structure of arrays.
class Cloud {
 public:
  /// Copies an (n, 3) array of any real type.
  explicit Cloud(nb::handle rows) {
    const aether::Tensor tensor = from_python(rows.ptr()).transpose();
    x_.resize(tensor.rank() == 2 ? tensor.extent(1) : 0);
    aether::copy(tensor, x_);
  }

  /// Returns at once. Whoever takes the positions afterwards waits for the result.
  void shift(double distance) { aether::assign(x_, x_ + distance, stream_); }
  void resize(std::size_t count) { x_.resize(count); }
  double total() const { return sum(x_, stream_); }

  // [python::to_python]
  /// The (3, n) positions themselves, not a copy.
  nb::object positions() { return nb::steal(to_python(x_, stream_)); }
  nb::object frozen() const { return nb::steal(to_python(x_, stream_)); }
  // [python::to_python]

 private:
  aether::Array<double, 3> x_;
  aether::Stream stream_;
};

/// Memory that is not an Array's, and so needs an owner when it is exported.
struct Box {
  std::array<double, 6> corners{0, 0, 0, 1, 1, 1};
};

// [python::to_python_owner]
/// The corners as a (2, 3) array, which keeps its Box alive.
nb::object corners_of(nb::handle box) {
  const auto view = aether::make_view<double, 2, 3>(nb::cast<Box&>(box).corners.data());
  return nb::steal(to_python(view, box.ptr()));
}
// [python::to_python_owner]

}  // namespace

NB_MODULE(particles, module) {
  // [python::Error]
  nb::register_exception_translator([](const std::exception_ptr& error, void*) {
    try {
      std::rethrow_exception(error);
    } catch (const aether::python::Error&) {  // NOLINT(bugprone-empty-catch): Python's is set
    }
  });
  // [python::Error]
  module.def("normalize", normalize);
  // [python::share]
  module.def("share",
             [](nb::handle data) { return nb::steal(to_python(from_python(data.ptr()))); });
  // [python::share]
  nb::class_<Cloud>(module, "Cloud")
      .def(nb::init<nb::handle>())
      .def("shift", &Cloud::shift)
      .def("resize", &Cloud::resize)
      .def("total", &Cloud::total)
      .def("positions", &Cloud::positions)
      .def("frozen", &Cloud::frozen);
  nb::class_<Box>(module, "Box", nb::is_weak_referenceable())
      .def(nb::init<>())
      .def("corners", corners_of);
}
