#pragma once

// Runs a team on several threads of a CPU, and finds what would be a race on a GPU. Between two
// barriers it notes who touches each element of scratch. One that two have touched, and that has
// changed, is reported however the threads happened to run.

#include <aether/exec/team_shape.h>

namespace aether::detail {

inline constexpr int checked_workers = 4;

/// The room for tiles that lie one after the other, each from the start of a cache line.
constexpr std::size_t packed_bytes(std::span<const TileSize> tiles) {
  std::size_t bytes = 0;
  for (const TileSize tile : tiles) {
    bytes += (tile.elementBytes * tile.count + cache_line - 1) / cache_line * cache_line;
  }
  return bytes;
}

/// The work of one worker for one team. `exchange` has `room_bytes` for each worker.
struct CheckedTurn {
  index_t team;
  int worker;
  std::byte* scratch;
  std::byte* exchange;
};

/// Has every worker call `work` for each of `teams` teams, with poisoned scratch. Throws what
/// `work` throws, or std::logic_error for the first fault.
void run_checked_teams(const std::string& label, index_t teams, std::span<const TileSize> tiles,
                       std::size_t room_bytes, FunctionRef<const CheckedTurn&> work);

/// For the threads of run_checked_teams.
struct CheckedLink {
  template <class T>
  struct Accessor : Kokkos::default_accessor<T> {
    T& access(T* data, std::size_t offset) const {
      touch(data + offset);
      return data[offset];
    }
  };

  static void barrier();
  static bool any(bool value);
  static void enter(int flat);
  static void leave();
  static void touch(const void* element);
};

}  // namespace aether::detail
