#pragma once

// The small values that Array's functions take and return.

#include <aether/core/config.h>

#include <tuple>

namespace aether {

/// What the caller will do through a view. Functions take it as one of the constants `read`,
/// `write` and `read_write`.
enum class Intent {
  read,       ///< Only read.
  write,      ///< Overwrite every element, without reading it first.
  read_write  ///< Read and write, or write only some elements.
};

/// An `Intent` as a type, so that it can decide whether a view is const.
template <Intent Value>
struct IntentTag {
  explicit IntentTag() = default;
};

/// The intent that brings a side up to date and gives a const view.
inline constexpr IntentTag<Intent::read> read{};
/// The intent that promises to overwrite every element, and so moves nothing. The side becomes the
/// newer one.
inline constexpr IntentTag<Intent::write> write{};
/// The intent that brings a side up to date and makes it the newer one.
inline constexpr IntentTag<Intent::read_write> read_write{};

/// How an Array is allocated. Combine them with `|`, or list them.
enum class ArrayOptions : unsigned {};

/// The option that skips an Array's zero fill.
inline constexpr ArrayOptions uninitialized{1};
/// The default, in which the pitch of `layout_soa` is the capacity. It overrides `padded`.
inline constexpr ArrayOptions packed{2};
/// The option that lets `layout_soa` [pad an Array's pitch](arrays.md#pad-against-cache-conflicts).
inline constexpr ArrayOptions padded{8};
/// The option that page-locks an Array's host side, so that transfers need no staging.
inline constexpr ArrayOptions pinned{4};

/// The options of both `a` and `b`.
/// @use{ArrayOptions}
constexpr ArrayOptions operator|(ArrayOptions a, ArrayOptions b) {
  return ArrayOptions{static_cast<unsigned>(a) | static_cast<unsigned>(b)};
}

/// Which side of an Array has the newer values; the other is stale.
enum class MirrorState {
  synced,       ///< Both sides are up to date.
  host_newer,   ///< The device side needs an upload.
  device_newer  ///< The host side needs a download.
};

/// The transfers between one Array's two buffers. Empty ones do not count.
/// @use{TransferStats}
struct TransferStats {
  std::size_t uploads = 0;          ///< The number of transfers to the device.
  std::size_t downloads = 0;        ///< The number of transfers to the host.
  std::size_t bytesUploaded = 0;    ///< The bytes sent to the device, without padding.
  std::size_t bytesDownloaded = 0;  ///< The bytes sent to the host, without padding.

  /// The number of transfers in both directions.
  std::size_t transfers() const { return uploads + downloads; }
  /// The bytes sent in both directions.
  std::size_t bytes() const { return bytesUploaded + bytesDownloaded; }
  friend bool operator==(const TransferStats&, const TransferStats&) = default;
};

namespace detail {

enum class Side { host, device };

constexpr Side other(Side side) { return side == Side::host ? Side::device : Side::host; }

constexpr bool has(ArrayOptions options, ArrayOptions option) {
  return (options | option) == options;
}

inline std::tuple<> unless_options(ArrayOptions) { return {}; }
template <class Argument>
std::tuple<const Argument&> unless_options(const Argument& argument) {
  return {argument};
}

}  // namespace detail
}  // namespace aether
