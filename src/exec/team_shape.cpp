#include <aether/core/error.h>
#include <aether/exec/team_shape.h>

namespace aether::detail {

void require_team_fits(const std::string& label, const TeamNeeds& needs, const TeamShape& shape,
                       std::size_t shared_limit, std::size_t device_limit) {
  const auto require = [&](std::size_t bytes, std::size_t limit, const char* what,
                           const char* advice) {
    if (bytes <= limit) return;
    throw std::length_error(join({"aether::teams: in \"", label, "\", a team of ", shape.samples,
                                  " samples and ", shape.threads(), " threads needs ", bytes,
                                  " bytes of ", what, ", and can have ", limit, "; ", advice}));
  };
  require(shape.scratchBytes(needs, 1), device_limit, "scratch", "use smaller tiles");
  require(shape.sharedBytes(needs), shared_limit, "shared memory", "reduce a smaller value");
}

}  // namespace aether::detail
