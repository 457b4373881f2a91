#pragma once

// The shapes that a routine needs of its operands. Extents with equal letters must be equal.

#include <aether/core/extents.h>

namespace aether::linalg::detail {

struct SampleShape {
  std::size_t rank;
  std::array<char, 2> letters;
  /// Whether a vector may stand for a matrix of one column.
  bool orVector = false;

  static constexpr SampleShape scalar() { return {0, {}}; }
  static constexpr SampleShape vector(char length) { return {1, {length}}; }
  static constexpr SampleShape matrix(char rows, char columns) { return {2, {rows, columns}}; }
  static constexpr SampleShape vectorOrMatrix(char rows, char columns) {
    return {2, {rows, columns}, true};
  }
};

/// Compares operands one after another, at compile time and at run time alike.
class ShapeMatcher {
 public:
  /// `given` ends with the number of samples. An extent of `dyn` fits anything.
  constexpr bool accepts(const SampleShape& wanted, std::span<const index_t> given) {
    const std::size_t rank = given.size() - 1;
    const bool vector_stands_in = wanted.orVector && rank == 1;
    if (rank != wanted.rank && !vector_stands_in) return false;
    for (std::size_t axis = 0; axis != rank; ++axis) {
      if (!agrees(known_[wanted.letters[axis] - 'a'], given[axis])) return false;
    }
    if (vector_stands_in && !agrees(known_[wanted.letters[1] - 'a'], no_such_axis)) return false;
    return agrees(samples_, given.back());
  }

 private:
  static constexpr auto unknown = static_cast<index_t>(dyn);
  static constexpr index_t no_such_axis = unknown - 1;

  struct Known {
    index_t extent = unknown;
  };

  static constexpr bool agrees(Known& known, index_t extent) {
    if (known.extent == unknown) known.extent = extent;
    return extent == unknown || extent == known.extent;
  }

  Known known_[26] = {};
  Known samples_;
};

}  // namespace aether::linalg::detail
