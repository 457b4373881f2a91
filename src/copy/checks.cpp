#include <aether/copy/job.h>

namespace aether::detail {
namespace {

void check_side(const char* function, const char* name, const CopySide& side, bool bitwise) {
  if (!side.device.hostAccessible()) require_available(function, side.device);
  if (side.alignment == 0) return;
  require_data(function, name, side.footprint);
  // Kokkos::complex asks for more than its parts do, which other libraries' data may not give.
  const index_t alignment = bitwise ? std::min<index_t>(side.alignment, 8) : side.alignment;
  const auto excess = reinterpret_cast<std::uintptr_t>(side.footprint.data) &
                      static_cast<std::uintptr_t>(alignment - 1);
  if (excess != 0) {
    refuse(function, {"the ", name, " is misaligned: its address is ", excess, " modulo ",
                      alignment, ", the alignment of its elements"});
  }
}

bool runs(const Mover& mover, bool on_device) {
  return mover.kind == Mover::Kind::bitwise ||
         (on_device ? mover.device != nullptr : mover.row != nullptr);
}

void check_route(const char* function, const CopyJob& job) {
  const CopyRoute route = route_of(job);
  const bool from_device = route == CopyRoute::device || route == CopyRoute::download;
  const bool to_device = route == CopyRoute::device || route == CopyRoute::upload;
  const Movers& movers = *job.movers;
  const bool possible =
      from_device == to_device
          ? runs(movers.direct, to_device)
          : movers.canStage && runs(movers.pack, from_device) && runs(movers.unpack, to_device);
  if (!possible) {
    refuse(function,
           {"cannot copy from ", job.source.device.name(), " to ", job.destination.device.name(),
            ": elements that cross must be trivially copyable, and an accessor of device",
            " memory must declare its memory_space"});
  }
}

}  // namespace

CopyRoute route_of(const CopyJob& job) {
  if (job.tuning.route) return *job.tuning.route;
  // Shared memory goes by the other side, and by the device if both are shared.
  if (belongs_to_device(kind_of(job.source.device)) &&
      belongs_to_device(kind_of(job.destination.device)) && runs(job.movers->direct, true)) {
    return CopyRoute::device;
  }
  const bool to_host = job.destination.device.hostAccessible();
  if (job.source.device.hostAccessible()) return to_host ? CopyRoute::host : CopyRoute::upload;
  return to_host ? CopyRoute::download : CopyRoute::device;
}

StridedPlan check_copy(const char* function, const CopyJob& job) {
  const Footprint& source = job.source.footprint;
  const Footprint& destination = job.destination.footprint;
  const AxisList axes = match_axes(function, source, destination);
  if (checked_size(function, source.shape()) == 0) return make_plan(axes);

  const bool bitwise = job.movers->direct.kind == Mover::Kind::bitwise;
  const ByteRange read = byte_range(function, source);
  const ByteRange written = byte_range(function, destination);
  check_side(function, "source", job.source, bitwise);
  check_side(function, "destination", job.destination, bitwise);
  require_distinct_elements(function, destination);
  if (source.data != nullptr && destination.data != nullptr &&
      may_overlap(source, read, destination, written)) {
    refuse(function, {"source and destination overlap: their shape is ", source.shape(),
                      ", their strides are ", source.steps(), " and ", destination.steps(),
                      "; copy through a temporary"});
  }
  check_route(function, job);
  if (!job.blocked()) return make_plan(axes);
  std::optional<StridedPlan> largest;
  for_each_plan(job, [&](const StridedPlan& plan) {
    if (!largest) largest = plan;
  });
  return *largest;
}

void for_each_plan(const CopyJob& job, FunctionRef<const StridedPlan&> visit) {
  // Axes of length 1 pair with nothing, so the samples may not be the last axis of either side.
  std::array sides{job.source.footprint, job.destination.footprint};
  for (Footprint& side : sides) {
    if (side.rank > 0 && side.shape().back() == 1) side.blocks = {};
    while (side.rank > 0 && side.shape().back() == 1) --side.rank;
  }
  const AxisList axes = match_axes("copy", sides[0], sides[1]);
  if (axes.rank == 0) return visit(make_plan(axes));
  for_each_piece(sides[0].shape().back(), sides, [&](const SamplePiece& piece) {
    AxisList cut = axes;
    cut[cut.rank - 1].extent = piece.length;
    cut.push({piece.repeats, sample_offset(sides[0], piece.period),
              sample_offset(sides[1], piece.period)});
    visit(
        make_plan(cut, sample_offset(sides[0], piece.first), sample_offset(sides[1], piece.first)));
  });
}

}  // namespace aether::detail
