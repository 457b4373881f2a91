#include <aether/array/spare.h>

#include <bit>
#include <list>
#include <mutex>

namespace aether::detail {
namespace {

constexpr std::size_t most_spares = 32;
constexpr index_t most_spare_bytes = index_t{256} << 20;

struct Spare {
  std::shared_ptr<Mirror> mirror;
  /// When it was made, since its owner may be resizing it.
  index_t bytes;
};

struct Spares {
  std::mutex mutex;
  std::list<Spare> newestFirst;
  index_t bytes = 0;
};

/// Never destroyed, since an object with static storage may call Aether during exit.
Spares& spares() {
  static auto* const all = new Spares;
  return *all;
}

bool drop_spares() {
  std::list<Spare> dropped;  // Freed once the lock is gone.
  const std::lock_guard lock(spares().mutex);
  dropped.swap(spares().newestFirst);
  spares().bytes = 0;
  return !dropped.empty();
}

}  // namespace

index_t spare_capacity(index_t samples) {
  const auto grain =
      static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(samples) / 8 + 64));
  return checked_sum("Array", samples, grain - 1) / grain * grain;
}

std::shared_ptr<Mirror> take_spare(const std::string& label, index_t samples,
                                   bool (*exported)(const Buffer&), const StreamRef& stream) {
  require_kokkos("Array");
  const std::lock_guard lock(spares().mutex);
  std::list<Spare>& all = spares().newestFirst;
  const auto found = std::ranges::find_if(all, [&](const Spare& spare) {
    if (spare.mirror.use_count() > 1) return false;
    std::atomic_thread_fence(std::memory_order_acquire);  // Its last owner may be another thread.
    const Buffers& buffers = spare.mirror->buffers();
    const BufferPtr& device = buffers.held(Side::device);
    return buffers.capacity() == spare_capacity(samples) && buffers.label() == label &&
           device.use_count() == 1 && !exported(*device) && spare.mirror->recycle(samples, stream);
  });
  if (found == all.end()) return nullptr;
  all.splice(all.begin(), all, found);
  return found->mirror;
}

void keep_spare(const std::shared_ptr<Mirror>& mirror) {
  const index_t bytes = mirror->buffers().capacity() * mirror->buffers().format().cellBytes;
  if (bytes > most_spare_bytes) return;
  drop_when_memory_is_short = drop_spares;
  std::list<Spare> oldest;  // Freed once the lock is gone.
  auto& [mutex, all, total] = spares();
  const std::lock_guard lock(mutex);
  all.push_front({mirror, bytes});
  total += bytes;
  while (all.size() > most_spares || total > most_spare_bytes) {
    total -= all.back().bytes;
    oldest.splice(oldest.end(), all, std::prev(all.end()));
  }
}

void with_device_scratch(const char* function, const std::string& label, index_t bytes,
                         const StreamRef& stream, FunctionRef<std::byte*> enqueue) {
  const auto scratch = spare_array<std::byte>(label, bytes, stream);
  launch(function, std::array{Operand{Intent::write, ArrayAccess::mirror(scratch).get()}}, stream,
         [&] { enqueue(ArrayAccess::deviceView(scratch).data()); });
}

}  // namespace aether::detail
