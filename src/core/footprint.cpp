#include <aether/core/footprint.h>

#include <algorithm>
#include <numeric>

namespace aether::detail {
namespace {

/// Decides whether some sum of `step * k`, with 0 <= k <= limit for each term, lies in a window.
/// The problem is NP-complete, so the search has a budget and says yes when that runs out.
class WindowSearch {
 public:
  void add(const Footprint& footprint) {
    for (std::size_t axis = 0; axis < footprint.rank; ++axis) {
      const index_t limit = footprint.extents[axis] - 1;
      if (limit == 0 || footprint.strides[axis] == 0) continue;
      const index_t step = std::abs(footprint.strides[axis]) * footprint.elementSize;
      std::size_t at = 0;
      while (at < count_ && terms_[at].step > step) ++at;
      if (terms_[at].step != step) {
        for (std::size_t k = count_++; k > at; --k) terms_[k] = terms_[k - 1];
        terms_[at] = {step};
      }
      terms_[at].limit += limit;
    }
  }

  bool reaches(index_t low, index_t high) {
    for (std::size_t k = count_; k-- > 0;) {
      terms_[k].reach = terms_[k + 1].reach + terms_[k].step * terms_[k].limit;
      terms_[k].divisor = std::gcd(terms_[k + 1].divisor, terms_[k].step);
    }
    return search(0, low, high);
  }

 private:
  struct Term {
    index_t step = 0;
    index_t limit = 0;
    index_t reach = 0;    // the largest sum of this and all later terms
    index_t divisor = 0;  // divides every such sum
  };

  bool search(std::size_t k, index_t low, index_t high) {
    const Term& term = terms_[k];
    if (high < 0 || low > term.reach) return false;
    if (low <= 0 || --budget_ < 0) return true;
    if (high / term.divisor * term.divisor < low) return false;
    const index_t missing = std::max<index_t>(low - terms_[k + 1].reach, 0);
    const index_t most = std::min(term.limit, high / term.step);
    for (index_t n = (missing + term.step - 1) / term.step; n <= most; ++n) {
      if (search(k + 1, low - n * term.step, high - n * term.step)) return true;
    }
    return false;
  }

  std::array<Term, 2 * max_rank + 1> terms_{};  // by falling step, then a zero term
  std::size_t count_ = 0;
  index_t budget_ = 1 << 20;
};

/// Walks up from a's lowest byte and down from b's highest, which are `gap` apart.
[[gnu::noinline]] bool elements_meet(const Footprint& a, const Footprint& b, index_t gap) {
  WindowSearch search;
  search.add(a);
  search.add(b);
  return search.reaches(gap - (a.elementSize - 1) - (b.elementSize - 1), gap);
}

/// The offset of an axis's last index.
index_t reach_along(const char* function, const Footprint& footprint, std::size_t axis) {
  const index_t last = footprint.extents[axis] - 1;
  const Blocks& blocks = footprint.blocks;
  if (blocks.width == 0 || axis + 1 < footprint.rank)
    return checked_product(function, last, footprint.strides[axis]);
  checked_product(function, last / blocks.width + 2, blocks.stride);
  return sample_offset(footprint, last);
}

bool any_piece_meets(const Footprint& blocked, const Footprint& other) {
  bool meets = false;
  for_each_piece(blocked.shape().back(), {&blocked, 1}, [&](const SamplePiece& piece) {
    meets = meets || may_overlap(piece_of(blocked, piece), other);
  });
  return meets;
}

}  // namespace

ByteRange byte_range(const char* function, const Footprint& footprint) {
  ByteRange range{0, footprint.elementSize};
  if (footprint.empty()) return {};
  for (std::size_t axis = 0; axis < footprint.rank; ++axis) {
    const index_t reach =
        checked_product(function, reach_along(function, footprint, axis), footprint.elementSize);
    range.begin = checked_sum(function, range.begin, std::min<index_t>(reach, 0));
    range.end = checked_sum(function, range.end, std::max<index_t>(reach, 0));
  }
  // Leaves room to add two spans without overflow.
  checked_product(function,
                  checked_sum(function, range.end, checked_product(function, range.begin, -1)), 4);
  return range;
}

bool may_overlap(const Footprint& a, const Footprint& b) {
  return may_overlap(a, byte_range("may_alias", a), b, byte_range("may_alias", b));
}

bool may_overlap(const Footprint& a, ByteRange in_a, const Footprint& b, ByteRange in_b) {
  if (in_a.end == 0 || in_b.end == 0) return false;
  const auto distance = static_cast<index_t>(reinterpret_cast<std::uintptr_t>(b.data) -
                                             reinterpret_cast<std::uintptr_t>(a.data));
  if (distance >= in_a.end - in_b.begin || distance <= in_a.begin - in_b.end) return false;
  if (a.blocks.width > 0) return any_piece_meets(a, b);
  if (b.blocks.width > 0) return any_piece_meets(b, a);
  return elements_meet(a, b, distance + in_b.end - 1 - in_a.begin);
}

void require_data(const char* function, const char* role, const Footprint& footprint) {
  if (footprint.data != nullptr) return;
  refuse(function, {"the ", role, " is null but has the shape ", footprint.shape()});
}

void require_distinct_elements(const char* function, const Footprint& destination) {
  if (destination.blocks.width > 0) return;  // Only slices of whole blocks have them.
  for (std::size_t axis = 0; axis < destination.rank; ++axis) {
    if (destination.extents[axis] > 1 && destination.strides[axis] == 0) {
      refuse(function, {"the destination broadcasts axis ", axis, ": its shape is ",
                        destination.shape(), " and its strides are ", destination.steps()});
    }
  }
  for (std::size_t axis = 0; axis < destination.rank; ++axis) {
    if (destination.extents[axis] <= 1) continue;
    const index_t step = std::abs(destination.strides[axis]);
    index_t reach = 0;
    for (std::size_t other = 0; other < destination.rank; ++other) {
      if (other == axis || destination.extents[other] <= 1) continue;
      const index_t other_step = std::abs(destination.strides[other]);
      if (other_step <= step) reach += (destination.extents[other] - 1) * other_step;
    }
    if (step <= reach) {
      refuse(function,
             {"the destination's strides ", destination.steps(), " interleave for its shape ",
              destination.shape(), "; each must exceed the reach of all smaller ones"});
    }
  }
}

bool same_elements(const Footprint& a, const Footprint& b) {
  if (a.data != b.data || a.elementSize != b.elementSize || a.rank != b.rank ||
      a.blocks != b.blocks)
    return false;
  for (std::size_t axis = 0; axis < a.rank; ++axis) {
    if (a.extents[axis] != b.extents[axis]) return false;
    if (a.extents[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

namespace {

index_t sample_step(const Footprint& footprint) {
  return footprint.strides[footprint.rank - 1] * footprint.elementSize;
}

/// Whether the first sample of `a` may meet a later one of `b`.
bool first_meets_later(Footprint a, Footprint b) {
  a.extents[a.rank - 1] = 1;
  b.extents[b.rank - 1] -= 1;
  b.data = static_cast<const std::byte*>(b.data) + sample_step(b);
  return may_overlap(a, b);
}

}  // namespace

/// With equal steps, any two samples meet as some other meets the first.
bool meet_only_within_samples(const Footprint& a, const Footprint& b) {
  if (a.blocks.width > 0 || b.blocks.width > 0) return false;
  return a.extents[a.rank - 1] == 1 ||
         (sample_step(a) == sample_step(b) && !first_meets_later(a, b) && !first_meets_later(b, a));
}

}  // namespace aether::detail
