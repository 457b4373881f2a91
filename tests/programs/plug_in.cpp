// A plug-in that holds its own copy of the library, for plug_in_host.cpp.

#include <aether/aether.h>

extern "C" [[gnu::visibility("default")]] int plug_in_count() {
  aether::Array<int> x(10);
  const aether::Stream stream;
  x.fill(3, stream);
  return static_cast<int>(sum(x));
}
