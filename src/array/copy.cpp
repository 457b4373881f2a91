#include <aether/array/copy.h>

namespace aether::detail {

void Mirror::overwriteWith(Mirror& source) {
  const char* const function = "Array::operator=";
  const Side from = source.newest();
  const Range all{0, buffers_.samples()};
  launch(function, std::array{Operand{Intent::read, &source, from}, Operand{Intent::write, this}},
         {}, [&] {
           copy_bytes(function, source.buffers_.cells(from, all), buffers_.cells(Side::device, all),
                      {});
         });
}

void launch_copy(const CopyJob& job, const Operand& source, const Operand& destination,
                 const StreamRef& stream) {
  const StridedPlan plan = check_copy("copy", job);
  launch("copy", std::array{source, destination}, stream, [&] {
    run_copy(job, plan, stream);
    if (!stream.deferred()) return;
    const auto count_owner = [&](const CopySide& side, const Operand& operand) {
      if (!side.owner || operand.array != nullptr) return;
      const Footprint& elements = side.footprint;
      StreamAccess::holds(stream, side.erased(),
                          checked_size("copy", elements.shape()) * elements.elementSize);
    };
    count_owner(job.source, source);
    count_owner(job.destination, destination);
    // On a GPU only work that ends with a check counts as able to fail, as a user's assignment is.
    if (gpu_build && StreamAccess::reportsAtSync(stream) &&
        job.movers->direct.kind == Mover::Kind::opaque) {
      StreamAccess::submitCheck(stream, [] {});
    }
  });
}

}  // namespace aether::detail
