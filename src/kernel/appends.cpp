#include <aether/algorithm/nonzero.h>
#include <aether/algorithm/scan.h>
#include <aether/expr/functions.h>
#include <aether/expr/reduce.h>
#include <aether/kernel/appends.h>

namespace aether::detail {

index_t staged_entries(index_t samples, index_t most) {
  if (most < 0) refuse("appends", {"the most that a sample may append, ", most, ", is negative"});
  return checked_product("appends", samples, most);
}

index_t place_entries(const std::string& label, Array<index_t>& counts, index_t most,
                      const StreamRef& stream) {
  if (aether::max(counts, stream) > most) {
    const index_t sample = aether::nonzero(counts > most, stream).hostView(read)(0);
    refuse("appends",
           {"in \"", label, "\", sample ", sample, " appended ", counts.hostView(read)(sample),
            " entries, but the call allows ", most, "; nothing has been appended"});
  }
  return aether::exclusive_scan(counts, counts, stream);
}

}  // namespace aether::detail
