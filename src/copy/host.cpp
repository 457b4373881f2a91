// Chooses the instruction set, the driver, the threads and whether to stream.

#include "host.h"

#include <unistd.h>

namespace aether::detail {
namespace {

/// A shared run shorter than this is too short to stream by itself, so it moves as one element.
constexpr index_t longest_block = 512;

const HostKernels& kernels_for(Isa isa) {
#ifdef __x86_64__
  if (isa == Isa::avx512) return avx512_kernels;
  if (isa == Isa::avx2) return avx2_kernels;
#endif
  return portable_kernels;
}

Isa best_isa() {
  static const Isa best = isa_supported(Isa::avx512) ? Isa::avx512
                          : isa_supported(Isa::avx2) ? Isa::avx2
                                                     : Isa::portable;
  return best;
}

/// An output this large will not stay in cache, so reading its lines first would be wasted.
index_t streaming_threshold() {
  static const index_t threshold = [] {
    index_t cache = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    return std::clamp<index_t>(cache / 4, index_t{4} << 20, index_t{16} << 20);
  }();
  return threshold;
}

void set_geometry(HostCopy& copy, const StridedPlan& plan, const Mover& mover) {
  copy.mover = &mover;
  copy.kernel = plan.kernel;
  copy.sourceSize = mover.sourceSize;
  copy.destinationSize = mover.destinationSize;
  if (mover.kind == Mover::Kind::opaque) {
    copy.axes = plan.axes;
    if (copy.kernel == CopyKernel::tiled) copy.kernel = CopyKernel::generic;
    return;
  }
  for (const CopyAxis& axis : plan.axes) {
    copy.axes.push(
        {axis.extent, axis.source * mover.sourceSize, axis.destination * mover.destinationSize});
  }
  const CopyAxis& first = plan.axes[0];
  if (copy.bitwise() && plan.axes.rank > 1 && first.source == 1 && first.destination == 1 &&
      first.extent * mover.sourceSize <= longest_block) {
    copy.sourceSize = copy.destinationSize = copy.axes.take(0).extent * mover.sourceSize;
    const int fastest = fastest_in_source(copy.axes);
    if (fastest > 0 && copy.axes[0].destination == copy.sourceSize &&
        std::abs(copy.axes[fastest].source) == copy.sourceSize) {
      copy.kernel = CopyKernel::tiled;
    }
  }
  if (copy.kernel == CopyKernel::tiled && copy.sourceSize > longest_block) {
    copy.kernel = CopyKernel::generic;
  }
}

/// Flips the axis along which the source is contiguous, if it runs downwards.
void read_upwards(HostCopy& copy) {
  for (int k = 1; k < copy.axes.rank; ++k) {
    CopyAxis& axis = copy.axes[k];
    if (axis.source != -copy.sourceSize) continue;
    copy.source += (axis.extent - 1) * axis.source;
    copy.destination += (axis.extent - 1) * axis.destination;
    axis = {axis.extent, -axis.source, -axis.destination};
  }
}

std::optional<Respacing> respacing_of(const HostCopy& copy) {
  const auto [count, from, to] = copy.axes[0];
  const index_t size = copy.sourceSize;
  const index_t wider = std::max(from, to);
  if (!copy.bitwise() || count < 64 || from < size || wider == size || wider > 16 ||
      copy.kernel == CopyKernel::tiled)
    return std::nullopt;
  Respacing shape{{}, 0, (16 - size) / wider + 1, from, to, to > size};
  for (index_t k = 0; k < shape.each; ++k) {
    for (index_t byte = 0; byte < size; ++byte) {
      shape.picks[k * to + byte] = static_cast<std::uint8_t>(k * from + byte);
      shape.written |= 1U << (k * to + byte);
    }
  }
  return shape;
}

const std::string& label_of(CopyKernel kernel) {
  static const auto& labels =
      *new std::array<std::string, 5>{"aether::copy", "aether::copy::flat", "aether::copy::rows",
                                      "aether::copy::tiled", "aether::copy::generic"};
  return labels.at(static_cast<std::size_t>(kernel));
}

}  // namespace

bool isa_supported(Isa isa) {
#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)
  if (isa == Isa::avx2) return __builtin_cpu_supports("avx2");
  if (isa == Isa::avx512) return __builtin_cpu_supports("avx512bw");
#endif
  return isa == Isa::portable;
}

CopyKernel host_kernel(const StridedPlan& plan, const Mover& mover) {
  HostCopy copy;
  set_geometry(copy, plan, mover);
  return copy.kernel;
}

void copy_on_host(const Transfer& transfer, const CopyTuning& tuning,
                  const HostExecutionSpace& space) {
  const auto& [plan, mover, source, destination] = transfer;
  HostCopy copy;
  set_geometry(copy, plan, mover);
  copy.source = static_cast<const std::byte*>(source);
  copy.destination = static_cast<std::byte*>(const_cast<void*>(destination));
  const index_t bytes = copy.axes.size() * copy.destinationSize;
  if (mover.kind == Mover::Kind::opaque) {
    copy.origin = {plan.sourceOffset, plan.destinationOffset};
  } else {
    copy.source += plan.sourceOffset * mover.sourceSize;
    copy.destination += plan.destinationOffset * mover.destinationSize;
    copy.streaming = tuning.streaming.value_or(bytes >= streaming_threshold());
  }
  if (copy.kernel == CopyKernel::tiled) read_upwards(copy);
  copy.respacing = respacing_of(copy);
  copy.kernels =
      tuning.kernels != nullptr ? tuning.kernels : &kernels_for(tuning.isa.value_or(best_isa()));

  const auto parts =
      static_cast<int>(std::clamp<index_t>(bytes / tuning.bytesPerThread, 1, space.concurrency()));
  const auto run = [&](const HostCopy& piece) {
    const auto driver = piece.kernel != CopyKernel::tiled ? copy_rows
                        : takes_strips(piece)             ? copy_strips
                                                          : copy_tiles;
    const auto run_part = [&](int part) { driver(piece, part, parts); };
    if (thread_role().inCallback) return run_in_callback(parts, run_part);
    run_chunks(label_of(piece.kernel), space, parts, run_part);
  };
  if (!tuning.tiling && copy.kernel == CopyKernel::tiled && takes_strips(copy))
    return race_tilings(copy, tuning.bytesPerTrial * parts, run);
  copy.tiling = tuning.tiling.value_or(Tiling{});
  run(copy);
}

}  // namespace aether::detail
