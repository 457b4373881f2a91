#pragma once

// The small values that Array's functions take and return.

#include <aether/core/config.h>

namespace aether {

/// What the caller will do through a view.
enum class Intent { read, write, read_write };

template <Intent Value>
struct IntentTag {
  explicit IntentTag() = default;
};

/// Brings the side up to date and gives a const view.
inline constexpr IntentTag<Intent::read> read{};
/// Promises to overwrite every element, so moves nothing; the side becomes the newer one.
inline constexpr IntentTag<Intent::write> write{};
/// Brings the side up to date, and it becomes the newer one.
inline constexpr IntentTag<Intent::read_write> read_write{};

/// How an Array is allocated. Combine them with `|`, or list them.
enum class ArrayOptions : unsigned {};

/// Skips the zero fill.
inline constexpr ArrayOptions uninitialized{1};
/// Never pads the pitch.
inline constexpr ArrayOptions packed{2};
/// Page-locks the host mirror, so that transfers need no staging.
inline constexpr ArrayOptions pinned{4};

constexpr ArrayOptions operator|(ArrayOptions a, ArrayOptions b) {
  return ArrayOptions{static_cast<unsigned>(a) | static_cast<unsigned>(b)};
}

enum class MirrorState { synced, host_newer, device_newer };

/// The transfers between one Array's two buffers.
struct TransferStats {
  std::size_t uploads = 0;
  std::size_t downloads = 0;
  std::size_t bytesUploaded = 0;
  std::size_t bytesDownloaded = 0;

  std::size_t transfers() const { return uploads + downloads; }
  std::size_t bytes() const { return bytesUploaded + bytesDownloaded; }
  friend bool operator==(const TransferStats&, const TransferStats&) = default;
};

namespace detail {

enum class Side { host, device };

constexpr Side other(Side side) { return side == Side::host ? Side::device : Side::host; }

constexpr bool has(ArrayOptions options, ArrayOptions option) {
  return (options | option) == options;
}

}  // namespace detail
}  // namespace aether
