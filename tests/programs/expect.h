#pragma once

#include <cstdio>
#include <cstdlib>

/// An assertion for programs that do without GoogleTest.
inline void expect(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::_Exit(1);
}
