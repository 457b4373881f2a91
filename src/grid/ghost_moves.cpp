#include "ghost_moves.h"

namespace aether::detail {
namespace {

template <class Word>
struct MoveBoxes {
  const BoxMove* moves;
  index_t count;
  const Word* from;
  Word* to;
  /// On a CPU, the number of threads.
  index_t parts;

  KOKKOS_FUNCTION void operator()(index_t thread) const {
    if constexpr (gpu_build) {
      moveWord(thread);
    } else {
      for (const BoxMove* move = moves; move != moves + count; ++move) {
        const BoxMove* const first = move;
        move += int{move->words == 1 && move + 1 != moves + count && move->sameShape(move[1])};
        movePart(BoxMove(*first), move->from.first - first->from.first,
                 move->to.first - first->to.first, thread);
      }
    }
  }

  KOKKOS_FUNCTION void moveWord(index_t word) const {
    const BoxMove* move = moves;
    for (index_t left = count; left > 1; left -= left / 2) {
      if (move[left / 2].wordsBefore <= word) move += left / 2;
    }
    word -= move->wordsBefore;
    const index_t row = word / move->words;
    const index_t z = row / move->rows;
    const index_t y = row - z * move->rows;
    const index_t x = word - row * move->words;
    to[move->to.first + z * move->to.plane + y * move->to.row + x] =
        from[move->from.first + z * move->from.plane + y * move->from.row + x];
  }

  /// Parts follow the slowest axis, so a thread gets the cells that it also computes. Rows of one
  /// word move together with a twin, so far away, since opposite faces share cache lines.
  KOKKOS_FUNCTION void movePart(const BoxMove& move, index_t twin_from, index_t twin_to,
                                index_t part) const {
    const auto share = [&](index_t length, bool cut) {
      return cut ? Range{length * part / parts, length * (part + 1) / parts} : Range{0, length};
    };
    const Range planes = share(move.planes, move.planes > 1);
    const Range rows = share(move.rows, move.planes == 1);
    for (index_t z = planes.begin; z < planes.end; ++z) {
      const Word* source =
          from + move.from.first + z * move.from.plane + rows.begin * move.from.row;
      Word* target = to + move.to.first + z * move.to.plane + rows.begin * move.to.row;
      for (index_t y = rows.begin; y < rows.end;
           ++y, source += move.from.row, target += move.to.row) {
        if (move.words == 1) {
          target[0] = source[0];
          target[twin_to] = source[twin_from];
        } else {
          memcpy(target, source, move.words * sizeof(Word));
        }
      }
    }
  }
};

}  // namespace

BoxMoves::BoxMoves(std::vector<BoxMove> moves, index_t word_bytes)
    : table_("aether::ghosts::moves", moves.size(), uninitialized), wordBytes_(word_bytes) {
  std::ranges::sort(moves, {}, [](const BoxMove& move) {
    return std::array{move.words, move.planes, move.rows, move.to.first};
  });
  for (BoxMove& move : moves) {
    move.wordsBefore = std::exchange(words_, words_ + move.planes * move.rows * move.words);
    lines_ += move.planes * move.rows * (1 + move.words * word_bytes / cache_line);
  }
  std::ranges::copy(moves, table_.hostView(write).data());
}

void BoxMoves::launch(const char* function, Mirror& from, Mirror& to, Intent intent,
                      const StreamRef& stream) const {
  if (words_ == 0) return;
  const Operand operands[] = {
      {intent, &to}, {Intent::read, ArrayAccess::mirror(table_).get()}, {Intent::read, &from}};
  constexpr index_t lines_for_a_thread = 128;
  const index_t threads = gpu_build ? words_
                                    : std::clamp<index_t>(lines_ / lines_for_a_thread, 1,
                                                          HostExecutionSpace().concurrency());
  const auto move_as = [&]<class Word>(Word) {
    aether::parallel_for(
        label<"ghosts">(), threads,
        MoveBoxes<Word>{ArrayAccess::deviceView(table_).data(), table_.extent(0),
                        reinterpret_cast<const Word*>(from.buffer(Side::device)->data()),
                        reinterpret_cast<Word*>(to.buffer(Side::device)->data()), threads},
        stream);
  };
  detail::launch(function, std::span(operands).first(&from == &to ? 2 : 3), stream, [&] {
    if (wordBytes_ == 8) return move_as(std::uint64_t{});
    if (wordBytes_ == 4) return move_as(std::uint32_t{});
    move_as(std::uint8_t{});
  });
}

}  // namespace aether::detail
