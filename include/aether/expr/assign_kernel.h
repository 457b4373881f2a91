#pragma once

#include <aether/expr/sweep.h>

namespace aether::detail {
inline namespace AETHER_DETAIL_BUILD {

/// Element by element where the tree is flat and all blocks are alike, and sample by sample
/// otherwise.
template <class Destination, class Tree>
struct AssignKernel {
  using T = typename Destination::value_type;
  using Accessor = typename Destination::accessor_type;
  static constexpr std::size_t rank = Destination::rank();
  static constexpr bool flat =
      Tree::template flat<rank - 1> &&
      joint_block({Tree::block, block_width_of<Destination>}) != mixed_blocks;
  static constexpr bool blocked = block_width_of<Destination> > 0;
  static constexpr std::size_t operands = flat ? 1 + Tree::leaves : 1;
  static constexpr bool packed = std::is_same_v<PackedLane<Tree>, T> && is_transparent<Accessor>;
  static constexpr bool large = Tree::large;
  static constexpr std::size_t widest_element =
      std::max(Tree::widest_element, Leaf<Destination>::widest_element);

  Destination destination;
  Tree tree;

  template <class Index, class Value>
  AETHER_INLINE void write(Index sample, Value value) const {
    SampleRef<Destination, Index> target(destination, sample);
    copy_components<rank - 1>(
        target.extents(), [&](auto... index) { return component_of(value, index...); }, target);
  }

  template <class AnyRow, class Index>
  AETHER_INLINE void operator()(const AnyRow& row, const Index& k) const {
    if constexpr (!flat) {
      auto sample = sample_at(row, k);
      write(sample, tree.sample(sample));
    } else if constexpr (is_word<Index>) {
      Index::store(row.template address<0>(destination.data(), k),
                   tree.template element<1>(row, k));
    } else if constexpr (SampleGroup<Index>) {
      tree.template element<1>(row, k).store(row.template address<0>(destination.data(), k));
    } else if constexpr (is_spaced<Index>) {
      auto values = tree.template element<1>(row, k);
      for (int lane = 0; lane < k.count; ++lane) {
        *row.template address<0>(destination.data(), k.first + lane) = values[lane];
      }
    } else {
      Accessor{}.access(row.template address<0>(destination.data(), k), 0) =
          tree.template element<1>(row, k);
    }
  }

  [[gnu::flatten]] static void runRow(const void* erased, const SweepPlan& plan, int,
                                      const index_t* offsets, index_t count) {
    AssignKernel kernel = *static_cast<const AssignKernel*>(erased);
    auto row = load_row<operands>(plan, offsets);
    index_t k = 0;
    if constexpr (packed) {
      // Every element goes through Packs: a compiler may fuse plain numbers in another way.
      constexpr int width = Lanes<T>::width;
      if (!flat || plan.adjacent) {
        for (; k + width <= count; k += width) kernel(row, Lanes<T>(k));
      }
      for (; k < count; k += width) {
        kernel(row, Spaced<width>{k, static_cast<int>(std::min<index_t>(width, count - k))});
      }
    } else if (!flat || plan.adjacent) {
      AETHER_DETAIL_INDEPENDENT
      for (; k < count; ++k) kernel(row, Adjacent{k});
    } else if constexpr (flat) {
      for (; k < count; ++k, stay_scalar()) kernel(row, k);
    }
  }

  static std::shared_ptr<const void> copy(const void* erased) {
    return share(new auto(*static_cast<const AssignKernel*>(erased)));
  }
};

}  // namespace AETHER_DETAIL_BUILD
}  // namespace aether::detail
