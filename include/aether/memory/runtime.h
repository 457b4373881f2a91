#pragma once

#include <aether/core/config.h>

namespace aether::detail {

/// Starts Kokkos unless it runs, and then also stops it at exit. Throws std::logic_error on behalf
/// of `function` once Kokkos has been finalized, or in a forked child that cannot use it.
void require_kokkos(const char* function);

[[noreturn]] void throw_finalized(const char* function);

/// Whether some queue has work for which a fence of all instances would wait.
bool any_queue_busy();

/// The label of the live allocation that holds `address`, or nothing.
std::string label_at(const volatile void* address);

/// Something that holds Kokkos resources and may outlive Kokkos::finalize, which calls `release`.
/// A derived class calls `enlist` last in its constructor and `delist` first in its destructor.
class Resource {
 public:
  /// Pending work is drained before the memory that it uses is freed.
  enum class Kind { queue, memory };

  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;

  virtual void release() noexcept = 0;
  /// Asked of queues, under a lock that `enlist` and `delist` take too.
  virtual bool busy() const { return false; }
  /// Asked of queues around `fork`: whether their thread is doing anything.
  virtual bool atWork() const { return false; }
  /// Told to queues in the child.
  virtual void inheritAfterFork() noexcept {}
  /// Asked of memory, under that lock.
  virtual std::string labelAt(const volatile void*) const { return {}; }

 protected:
  explicit Resource(Kind kind) : kind_(kind) {}
  virtual ~Resource() = default;

  void enlist();
  void delist() noexcept;

 private:
  Kind kind_;
};

}  // namespace aether::detail
