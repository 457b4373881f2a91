#pragma once

// What the example programs share: reading options, and a line of progress.

#include <unistd.h>

#include <Kokkos_Core.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <map>
#include <set>
#include <span>
#include <stdexcept>
#include <string>

namespace examples {

/// With all its digits, and without an exponent if it is a whole number.
inline std::string to_text(double number) {
  std::array<char, 32> text{};
  const auto format = std::abs(number) < 1e15 && number == std::floor(number)
                          ? std::chars_format::fixed
                          : std::chars_format::general;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format).ptr};
}

/// Options written `--name value` or `--name=value`, and flags. A bad one throws
/// std::invalid_argument, and those of Kokkos are left alone.
class CommandLine {
 public:
  CommandLine(std::span<char* const> arguments, const std::set<std::string>& with_values,
              const std::set<std::string>& flags = {}) {
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      const std::string argument = arguments[k];
      const std::string name = argument.substr(0, argument.find('='));
      if (argument == "--help" || argument == "-h") {
        given_["--help"];
      } else if (flags.contains(argument)) {
        given_[argument];
      } else if (with_values.contains(name)) {
        if (name == argument && ++k == arguments.size())
          throw std::invalid_argument(name + " needs a value");
        given_[name] = name == argument ? arguments[k] : argument.substr(name.size() + 1);
        if (given_[name].empty()) throw std::invalid_argument(name + " needs a value");
      } else if (!argument.starts_with("--kokkos-")) {
        throw std::invalid_argument("unknown option \"" + argument + "\"; see --help");
      }
    }
  }

  bool has(const std::string& name) const { return given_.contains(name); }

  std::string text(const std::string& name, const std::string& otherwise = "") const {
    return has(name) ? given_.at(name) : otherwise;
  }

  /// Refuses the option `name` without the option `other`.
  void needs(const std::string& name, const std::string& other) const {
    if (has(name) && !has(other)) throw std::invalid_argument(name + " needs " + other);
  }

  /// Gives an option the value that a checkpoint has, unless it was given.
  void assume(const std::string& name, double value) { given_.emplace(name, to_text(value)); }

  /// The same, but refuses another value.
  void insist(const std::string& name, const std::string& value) {
    if (given_.emplace(name, value).first->second == value) return;
    throw std::invalid_argument(name + " is " + given_[name] + ", but the checkpoint has " + value);
  }
  void insist(const std::string& name, double value) {
    if (!has(name) || std::strtod(given_[name].c_str(), nullptr) != value)
      insist(name, to_text(value));
  }

  /// Leaves `value` as it is if the option was not given.
  template <class T>
  void read(const std::string& name, T& value, T low, T high, const char* expected) const {
    if (!has(name)) return;
    const std::string& digits = given_.at(name);
    const char* const last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), last, value);
    if (error == std::errc() && end == last && value >= low && value <= high) return;
    throw std::invalid_argument(name + " must be " + expected + ", not \"" + digits + "\"");
  }

 private:
  std::map<std::string, std::string> given_;
};

/// One line on a terminal, replaced at most ten times a second and erased at the end.
class Progress {
 public:
  explicit Progress(bool wanted = true) : shows_(wanted && isatty(STDERR_FILENO) != 0) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shows_) std::fputs("\033[K", stderr);
  }

  template <class... Value>
  void show(const char* format, Value... values) {
    if (!shows_ || timer_.seconds() < shown_ + 0.1) return;
    shown_ = timer_.seconds();
    std::fputs("\033[K", stderr);
    std::fprintf(stderr, format, values...);
    // The cursor returns to the start, so that whatever comes next replaces the line.
    std::fputc('\r', stderr);
  }

  double seconds() const { return timer_.seconds(); }

 private:
  bool shows_;
  Kokkos::Timer timer_;
  double shown_ = -1;
};

}  // namespace examples
