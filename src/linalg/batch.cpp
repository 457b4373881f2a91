#include <aether/linalg/batch.h>

#include <map>

namespace aether::linalg::detail {
namespace {

bool matches_pattern(std::string_view pattern, std::span<const BatchOperand> operands) {
  std::map<char, index_t> known;
  for (const BatchOperand& operand : operands) {
    const std::string_view word = take_word(pattern);
    const auto agrees = [&](char letter, index_t extent) {
      return known.try_emplace(letter, extent).first->second == extent;
    };
    const auto shape = operand.footprint.shape();
    if (!agrees(' ', shape.back())) return false;
    for (std::size_t axis = 0; axis < word.size(); ++axis) {
      if (!agrees(word[axis], axis + 1 < shape.size() ? shape[axis] : -1)) return false;
    }
  }
  return true;
}

/// "nn n" as " (n, n, samples) (n, samples)".
std::string spell(std::string_view pattern) {
  std::string shapes;
  while (!pattern.empty()) {
    shapes += " (";
    for (const char letter : take_word(pattern)) {
      if (letter != '-') shapes.append({letter, ',', ' '});
    }
    shapes += "samples)";
  }
  return shapes;
}

}  // namespace

std::vector<ArrayLink> check_batch(const char* function, std::string_view pattern,
                                   std::span<const BatchOperand> operands) {
  require_kokkos(function);
  if (!matches_pattern(pattern, operands)) {
    std::string shapes;
    for (const BatchOperand& operand : operands) shapes += join({" ", operand.footprint.shape()});
    refuse(function, {"the shapes do not fit together:", shapes, "; they must be", spell(pattern)});
  }
  std::vector<ArrayLink> arrays;
  for (const BatchOperand& operand : operands) {
    if (operand.array != nullptr) arrays.push_back(*operand.array);
    if (checked_size(function, operand.footprint.shape()) == 0) continue;
    if (operand.footprint.data == nullptr) {
      refuse(function, {"a view of shape ", operand.footprint.shape(), " is null"});
    }
    if (!operand.written) continue;
    require_distinct_elements(function, operand.footprint);
    for (const BatchOperand& other : operands) {
      if (&other != &operand && may_overlap(operand.footprint, other.footprint)) {
        refuse(function,
               {"an output shares memory with another operand; inputs are left unchanged,",
                " so give it an Array of its own"});
      }
    }
  }
  return arrays;
}

void access_batch(std::span<const BatchOperand> operands, Intent writing, const StreamRef& stream) {
  for (const BatchOperand& operand : operands) {
    if (operand.array != nullptr)
      operand.array->access(operand.written ? writing : Intent::read, stream);
  }
}

}  // namespace aether::linalg::detail
