#include <aether/linalg/batch.h>

#include <bit>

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

SlotPlan plan_slots(const char* function, index_t samples, index_t slot_size, index_t element_size,
                    bool in_teams, const DeviceExecutionSpace& space) {
  const index_t bytes = checked_product(function, slot_size, element_size);
  const index_t concurrency = space.concurrency();
  SlotPlan plan{std::min(samples, concurrency), 1, nullptr};
  if (in_teams) {
    // A thread for about every 16 elements.
    const auto useful = std::clamp<index_t>(slot_size / 16, team_limits.warp, largest_team);
    plan.threads = static_cast<int>(
        std::bit_floor<std::uint64_t>(gpu_build ? useful : std::min(useful, concurrency)));
    plan.slots = std::min(samples, index_t{1} << 20);
    if (bytes <= static_cast<index_t>(team_limits.sharedBytes)) return plan;
    constexpr index_t budget = index_t{64} << 20;
    plan.slots = std::min({samples, concurrency / plan.threads + 1, budget / bytes + 1});
  }
  plan.workspace =
      allocate_bytes(function, Device::current(), static_cast<std::size_t>(plan.slots * bytes),
                     "aether::linalg::workspace");
  return plan;
}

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
