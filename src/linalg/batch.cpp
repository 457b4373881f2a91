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

SlotPlan plan_slots(const char* function, index_t samples, index_t slot_size, index_t staged_size,
                    index_t element_size, index_t concurrency) {
  SlotPlan plan{std::min(samples, concurrency), slot_size / 16 * 16 + 16};
  const index_t slot_bytes = checked_product(function, plan.slotSize, element_size);
  if (staged_size == 0) return plan;

  // A thread for about every 16 elements.
  const auto useful = std::clamp<index_t>(plan.slotSize / 16, team_limits.warp, largest_team);
  plan.threads = static_cast<int>(std::bit_floor<std::uint64_t>(useful));
  // A few samples are better spread over all multiprocessors, of about 2048 threads each.
  const index_t in_sector = index_t{sector_bytes} / element_size;
  plan.together = samples >= in_sector * (concurrency / 2048) ? in_sector : 1;
  plan.stagesSize = plan.together * staged_size;

  // With more shared memory than this for each thread, a multiprocessor would run fewer teams.
  constexpr index_t roomy_bytes = 224;
  const index_t all_bytes = slot_bytes + plan.stagesSize * element_size;
  const auto fits = [](index_t bytes) {
    return bytes <= static_cast<index_t>(team_limits.sharedBytes);
  };
  if (fits(slot_bytes)) plan.sharedSize = plan.slotSize;
  if (fits(all_bytes) && all_bytes <= roomy_bytes * std::max(plan.threads, team_limits.warp)) {
    plan.sharedSize += plan.stagesSize;
  }

  plan.slots = std::min((samples + plan.together - 1) / plan.together, index_t{1} << 20);
  if (const index_t bytes = plan.workspaceSize() * element_size; bytes > 0) {
    constexpr index_t budget = index_t{64} << 20;
    plan.slots = std::min({plan.slots, concurrency / plan.threads + 1, budget / bytes + 1});
  }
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
