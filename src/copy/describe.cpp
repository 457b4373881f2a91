#include <aether/copy/describe.h>

#include <ostream>

#include "engine.h"

namespace aether {
namespace {

const char* reason(CopyKernel kernel, CopyKernel planned) {
  switch (kernel) {
    case CopyKernel::none:
      return "none: the views are empty";
    case CopyKernel::flat:
      return "flat: both sides are one contiguous run";
    case CopyKernel::rows:
      return "rows: both sides run fastest along the same axis";
    case CopyKernel::tiled:
      return planned == kernel ? "tiled: the sides are contiguous along different axes"
                               : "tiled: the sides share a short run and then differ in order";
    case CopyKernel::generic:
      break;
  }
  return "generic: the sides run fastest along different axes, and one has gaps along its own";
}

}  // namespace

CopyDescription detail::describe(const CopyJob& job) {
  const StridedPlan plan = check_copy("describe_copy", job);
  const CopyRoute route = route_of(job);
  const CopyKernel kernel =
      route == CopyRoute::host ? host_kernel(plan, job.movers->direct) : plan.kernel;
  const auto list = [&](index_t CopyAxis::* member) {
    std::vector<index_t> values;
    for (const CopyAxis& axis : plan.axes) values.push_back(axis.*member);
    return join({values});
  };
  constexpr std::array<const char*, 4> routes{"on the host", "on the device", "from host to device",
                                              "from device to host"};
  const bool converts = job.movers->direct.kind != Mover::Kind::bitwise;
  return {kernel, plan.axes.rank, route == CopyRoute::upload || route == CopyRoute::download,
          join({reason(kernel, plan.kernel), "; merged extents ", list(&CopyAxis::extent),
                ", source strides ", list(&CopyAxis::source), ", destination strides ",
                list(&CopyAxis::destination), "; ", routes.at(static_cast<std::size_t>(route)),
                converts ? ", assigning each element" : ", as bytes"})};
}

std::ostream& operator<<(std::ostream& stream, const CopyDescription& description) {
  return stream << description.text;
}

}  // namespace aether
