#include <aether/array/array_link.h>
#include <aether/exec/capture.h>

namespace aether::detail {

ArrayLink::ArrayLink(const std::shared_ptr<Mirror>& mirror, Reader reader)
    : held_{mirror, mirror->buffer(Side::device), mirror->buffers().samples(), reader} {}

ArrayLink::ArrayLink(std::shared_ptr<const void> owner) noexcept
    : held_{nullptr, std::move(owner)} {}

void ArrayLink::copyFrom(const ArrayLink& other) {
  std::uint32_t capture = other.held_.capture;
  if (other && other.held_.reader == Reader::kernels && Capture::isNew(capture)) {
    Mirror& array = *other.checked("Expression", since_built);
    const StreamRef& stream = Capture::streamOr(no_stream);
    array.lend(Side::device, Intent::read, stream);
    const Buffer& memory = *array.buffer(Side::device);
    if (stream.deferred()) {
      StreamAccess::holds(stream, memory.data(), static_cast<index_t>(memory.bytes()));
    }
  }
  std::construct_at(&held_, other.held_)->capture = capture;
}

// The source stays usable, as a stored expression that was passed on by std::move always has.
void ArrayLink::moveFrom(ArrayLink& other) noexcept { std::construct_at(&held_, other.held_); }

void ArrayLink::destroy() noexcept { std::destroy_at(&held_); }

ArrayLink& ArrayLink::operator=(const ArrayLink& other) noexcept {
  if (this != &other) held_ = other.held_;
  return *this;
}

Mirror* ArrayLink::checked(const char* function, const char* since) const {
  Mirror* const array = held_.mirror.get();
  if (array != nullptr && (array->buffer(Side::device).get() != held_.memory.get() ||
                           array->buffers().samples() != held_.samples)) {
    refuse(function,
           {"the Array \"", array->buffers().label(), "\" was resized or reallocated ", since});
  }
  return array;
}

}  // namespace aether::detail
