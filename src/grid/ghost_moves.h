#pragma once

// Many small boxes of words, copied by one kernel.

#include <aether/array/array.h>
#include <aether/grid/cell_box.h>

#include <vector>

namespace aether::detail {

/// Offsets count words, and rows are adjacent on both sides.
struct BoxMove {
  struct Side {
    index_t first;
    index_t plane;
    index_t row;
  };
  Side from;
  Side to;
  index_t planes;
  index_t rows;
  index_t words;
  /// Those of the moves before it.
  index_t wordsBefore;

  /// The moves of one table then have the same strides too.
  KOKKOS_FUNCTION bool sameShape(const BoxMove& other) const {
    return planes == other.planes && rows == other.rows && words == other.words;
  }
};

class BoxMoves {
 public:
  BoxMoves() = default;
  BoxMoves(std::vector<BoxMove> moves, index_t word_bytes);

  /// Between the device sides of two Arrays, or within one.
  void launch(const char* function, Mirror& from, Mirror& to, Intent intent,
              const StreamRef& stream) const;

 private:
  Array<BoxMove> table_;
  index_t wordBytes_ = 1;
  index_t words_ = 0;
  /// Roughly how many cache lines they touch.
  index_t lines_ = 0;
};

}  // namespace aether::detail
