#pragma once

// An assignment without its types, as the compiled code in src/expr/ takes it.

#include <aether/array/array_link.h>
#include <aether/expr/sweep.h>

namespace aether::detail {

/// When a destination may share memory with an operand and still be written in place.
enum class InPlace {
  never,
  same_elements,  ///< each element is read before it is written
  same_samples,   ///< each sample is read before it is written
};

/// An assignment without its types.
struct Assignment {
  /// Where the kernel writes, and then what it reads.
  std::span<Footprint> views;
  std::span<const ArrayLink> arrays;
  TreeShape shape;
  Mirror* written;  ///< null for a view
  Intent intent;
  InPlace inPlace;
  Device device;
  bool readsHostMemory;
  SweepScratch scratch;
};

/// Where the destination is, if writing it in place would be unsafe and a buffer stands in.
struct Detour {
  BufferPtr buffer;
  Footprint destination;
};

/// Checks the shapes. With a Detour, the first of the assignment's views has become its buffer.
std::optional<Detour> begin_assignment(const Assignment& assignment);

/// An AssignKernel without its type. It has `row` for the host, or else `onDevice`.
struct ErasedAssignKernel {
  const void* kernel;
  std::size_t bytes;
  std::shared_ptr<const void> (*copy)(const void* kernel);
  bool flat;
  RowFunction row = nullptr;
  void (*onDevice)(const void* kernel, const SweepPlan&, const DeviceExecutionSpace&) = nullptr;
};

void launch_assignment(const Assignment& assignment, const std::optional<Detour>& detour,
                       const ErasedAssignKernel& kernel, const StreamRef& stream);

}  // namespace aether::detail
