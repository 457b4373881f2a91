#include <aether/core/extents.h>
#include <aether/memory/buffer.h>
#include <aether/memory/disposal.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace aether::detail {
namespace {

class AllocationFailure : public std::bad_alloc {
 public:
  explicit AllocationFailure(const std::string& message)
      : message_(std::make_shared<std::string>(message)) {}
  const char* what() const noexcept override { return message_->c_str(); }

 private:
  std::shared_ptr<const std::string> message_;  // Copying an exception must not throw.
};

template <class MemorySpace>
BufferPtr allocate_in(std::size_t bytes, const std::string& label) {
  return allocate_buffer<Kokkos::View<std::byte*, Kokkos::LayoutLeft, MemorySpace>>(
      label, Kokkos::LayoutLeft(bytes));
}

}  // namespace

Buffer::Buffer(std::shared_ptr<const void> view, const void* data, std::size_t bytes, Device device,
               std::string label)
    : Resource(Kind::memory),
      view_(std::move(view)),
      data_(static_cast<std::byte*>(const_cast<void*>(data))),
      bytes_(bytes),
      device_(device),
      label_(std::move(label)) {
  enlist();
}

Buffer::~Buffer() {
  delist();
  if (view_) dispose_of_memory(std::move(view_), bytes_);
}

std::string Buffer::labelAt(const volatile void* address) const {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data_);
  return address != nullptr && (offset == 0 || offset < bytes_) ? label_ : std::string();
}

void throw_out_of_range(std::size_t axis, index_t index, index_t extent,
                        const volatile void* data) {
  const std::string label = label_at(data);
  throw std::out_of_range(
      join({"aether: index ", index, " is out of range on axis ", axis, ", whose extent is ",
            extent, label.empty() ? "" : join({", in a view of \"", label, "\""})}));
}

void throw_bad_alloc(const std::string& message) { throw AllocationFailure(message); }

void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // Only advice; it may fail.
  }
#endif
}

BufferPtr try_to_allocate(FunctionRef<BufferPtr&> allocate) {
  limit_waiting_memory();
  for (bool first = true;; first = false) {
    try {
      BufferPtr buffer;
      allocate(buffer);
      buffer->allocated = true;
      return buffer;
    } catch (const std::runtime_error& error) {
      const auto drop = drop_when_memory_is_short.load();
      const bool dropped = first && drop != nullptr && drop();
      if (!first || !(force_waiting_memory_free() || dropped))
        throw_bad_alloc(join({"aether: ", error.what()}));
    }
  }
}

BufferPtr allocate_bytes(const char* function, Device device, std::size_t bytes,
                         const std::string& label) {
  require_kokkos(function);
  require_available(function, device);
  to_size(function, bytes);
  const MemoryKind kind = kind_of(device);
  if (kind == MemoryKind::host) return allocate_in<HostSpace>(bytes, label);
  if (kind == MemoryKind::pinned) return allocate_in<PinnedSpace>(bytes, label);
  if (kind == MemoryKind::shared) return allocate_in<Kokkos::SharedSpace>(bytes, label);
  return allocate_in<DeviceSpace>(bytes, label);
}

}  // namespace aether::detail
