// Stencils, and their ghosts.

#include "../grid_steps.h"
#include "counted.h"

namespace counts {

template <std::size_t Count>
void count_step(const std::string& name) {
  const auto now = perf::uneven<Count>(aether::Domain<3>({16, 16, 128}, {true, true, true}));
  auto next = now.similar();
  count(name, [&] { perf::step(now, next); });
}

void count_grids() {
  count_step<1>("7 points");
  count_step<19>("D3Q19");
}

}  // namespace counts
