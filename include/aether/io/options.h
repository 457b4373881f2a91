#pragma once

namespace aether {

/// How a `.npy` file is saved or loaded: `samples_first`, `durable`, both with `|`, or `{}` for
/// neither.
enum class NpyOptions : unsigned {};

/// The file's first axis counts the samples, so it is (n, 3) for an `Array<double, 3>`.
inline constexpr NpyOptions samples_first{1};
/// Saving waits until the disk has the file and its name, even if there is no old one to protect.
inline constexpr NpyOptions durable{2};

/// The options that are in `a` or in `b`.
/// @use{NpyOptions}
constexpr NpyOptions operator|(NpyOptions a, NpyOptions b) {
  return NpyOptions{static_cast<unsigned>(a) | static_cast<unsigned>(b)};
}

namespace detail {

constexpr bool has(NpyOptions options, NpyOptions option) { return (options | option) == options; }

}  // namespace detail
}  // namespace aether
