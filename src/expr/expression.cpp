#include <aether/expr/reduce.h>

#include "operands.h"

namespace aether::detail {

ArrayLink::ArrayLink(const std::shared_ptr<Mirror>& mirror)
    : held_{mirror, mirror->buffer(Side::device), mirror->samples()} {}

void ArrayLink::copyFrom(const ArrayLink& other) noexcept {
  std::construct_at(&held_, other.held_);
}
void ArrayLink::destroy() noexcept { std::destroy_at(&held_); }

ArrayLink& ArrayLink::operator=(const ArrayLink& other) noexcept {
  if (this != &other) held_ = other.held_;
  return *this;
}

void ArrayLink::check(const char* function, const char* since) const {
  Mirror& mirror = *held_.mirror;
  if (mirror.buffer(Side::device) != held_.buffer || mirror.samples() != held_.samples) {
    refuse(function, {"the Array \"", mirror.label(), "\" was resized or reallocated ", since});
  }
}

void ArrayLink::access(Intent intent, const StreamRef& stream) const {
  held_.mirror->access(Side::device, intent, stream);
}

ArrayLink* append_links(std::span<const ArrayLink> links, ArrayLink* out) {
  return std::ranges::copy(links, out).out;
}

void read_arrays(const char* function, std::span<const ArrayLink> arrays, const StreamRef& stream) {
  require_kokkos(function);
  for (const ArrayLink& array : arrays) array.check(function, since_built);
  for (const ArrayLink& array : arrays) array.access(Intent::read, stream);
}

std::string describe(const TreeShape& shape) {
  std::vector<index_t> all(shape.components.begin(), shape.components.begin() + shape.rank);
  if (shape.samples >= 0) all.push_back(shape.samples);
  return join({shape.samples >= 0 ? "" : "a constant of ", std::span<const index_t>(all)});
}

bool agree(const TreeShape& a, const TreeShape& b, bool elementwise) {
  return (a.samples < 0 || b.samples < 0 || a.samples == b.samples) &&
         (!elementwise || a.rank == 0 || b.rank == 0 || a.components == b.components);
}

void check_operands(const char* function, std::initializer_list<TreeShape> shapes, bool elementwise,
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

void begin_reduction(const char* function, const TreeShape& shape, bool needs_elements,
                     bool keeps_components, std::span<const ArrayLink> reads,
                     const StreamRef& stream) {
  const auto components = std::span(shape.components).first(keeps_components ? 0 : shape.rank);
  if (needs_elements && (shape.samples == 0 || checked_size(function, components) == 0)) {
    refuse(function, {"the input of shape ", describe(shape), " is empty, so it has no extreme"});
  }
  read_arrays(function, reads, stream);
  if (stream.deferred()) stream.sync();
}

}  // namespace aether::detail
