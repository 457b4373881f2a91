// A plug-in that holds its own copy of the library, for plug_in_host.cpp.

#include <aether/aether.h>

// It runs no kernel: that leaves a thread-local destructor, for which glibc keeps any plug-in
// mapped.
extern "C" [[gnu::visibility("default")]] int plug_in_count() {
  const aether::Array<int> x(30, aether::uninitialized);
  return static_cast<int>(x.size());
}
