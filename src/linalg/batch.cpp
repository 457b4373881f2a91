#include <aether/linalg/batch.h>

namespace aether::linalg::detail {
namespace {

[[noreturn]] void refuse_shapes(const char* function, std::span<const SampleShape> shapes,
                                std::span<const Footprint> footprints) {
  std::string given;
  for (const Footprint& footprint : footprints) given += join({" ", footprint.shape()});
  std::string wanted;
  for (const SampleShape& shape : shapes) {
    wanted += " (";
    for (const char letter : std::span(shape.letters).first(shape.rank)) {
      wanted.append({letter, ',', ' '});
    }
    wanted += "samples)";
  }
  refuse(function, {"the shapes do not fit together:", given, "; they must be", wanted});
}

}  // namespace

void check_batch(const char* function, std::span<const SampleShape> shapes,
                 std::span<const Footprint> footprints, std::span<const Operand> operands) {
  ShapeMatcher matcher;
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    if (!matcher.accepts(shapes[k], footprints[k].shape()))
      refuse_shapes(function, shapes, footprints);
  }
  for (std::size_t output = 0; output < footprints.size(); ++output) {
    // `launch` has the better message for a null view.
    if (operands[output].intent == Intent::read || footprints[output].data == nullptr) continue;
    for (std::size_t other = 0; other < footprints.size(); ++other) {
      if (other == output || !may_overlap(footprints[output], footprints[other])) continue;
      refuse(function, {"an output shares memory with another operand; inputs are left unchanged,",
                        " so give it an Array of its own"});
    }
  }
}

}  // namespace aether::linalg::detail
