#include <aether/expr/reduce.h>

#include "operands.h"

namespace aether::detail {

ArrayLink* append_links(std::span<const ArrayLink> links, ArrayLink* out) {
  return std::ranges::copy(links, out).out;
}

ArrayLink* append_links(std::span<ArrayLink> links, ArrayLink* out) {
  for (ArrayLink& link : links) (out++)->take(link);
  return out;
}

Operand* list_operands(const char* function, const Reads& reads, Operand* out) {
  if (reads.views.size() > reads.arrays.size() ||
      !std::ranges::all_of(reads.arrays, &ArrayLink::operator bool)) {
    for (const Footprint& view : reads.views) *out++ = {.elements = &view, .role = "view"};
  }
  for (const ArrayLink& link : reads.arrays) {
    *out++ = {.array = link.checked(function, since_built),
              .owner = link ? nullptr : &link.memory()};
  }
  return out;
}

std::string describe(const TreeShape& shape) {
  std::vector<index_t> all(shape.extents().begin(), shape.extents().end());
  if (shape.samples >= 0) all.push_back(shape.samples);
  return join({shape.samples >= 0 ? "" : "a constant of ", std::span<const index_t>(all)});
}

bool agree(const TreeShape& a, const TreeShape& b, bool elementwise) {
  return (a.samples < 0 || b.samples < 0 || a.samples == b.samples) &&
         (!elementwise || a.rank == 0 || b.rank == 0 ||
          std::ranges::equal(a.extents(), b.extents(), std::equal_to{}));
}

void check_shapes(const char* function, std::initializer_list<TreeShape> shapes, bool elementwise,
                  const char* unmet) {
  for (const TreeShape* a = shapes.begin(); a != shapes.end(); ++a) {
    for (const TreeShape* b = a + 1; b != shapes.end(); ++b) {
      if (unmet == nullptr && agree(*a, *b, elementwise)) continue;
      const char* const rule = elementwise
                                   ? "they must be equal, or one must be a scalar for each sample"
                                   : "the numbers of samples must be equal";
      refuse(function, {"the shapes ", describe(*a), " and ", describe(*b),
                        " do not fit: ", unmet != nullptr ? unmet : rule});
    }
  }
  if (unmet != nullptr) {
    refuse(function, {"the shape ", describe(*shapes.begin()), " does not fit: ", unmet});
  }
}

void launch_reduction(const Reduction& reduction, const StreamRef& stream,
                      FunctionRef<const SweepPlan&> reduce) {
  const auto& [function, shape, reads, scratch, flat, needs_elements, keeps_components] = reduction;
  const auto components = std::span(shape.components).first(keeps_components ? 0 : shape.rank);
  if (needs_elements && (shape.samples == 0 || checked_size(function, components) == 0)) {
    refuse(function, {"the input of shape ", describe(shape), " is empty, so it has no extreme"});
  }
  const std::span operands(scratch.operands, list_operands(function, reads, scratch.operands));
  launch_and_wait(function, operands, stream,
                  [&] { for_each_sweep(reads.views, flat, scratch.strides, reduce); });
}

}  // namespace aether::detail
