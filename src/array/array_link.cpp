#include <aether/array/array_link.h>

namespace aether::detail {

ArrayLink::ArrayLink(const std::shared_ptr<Mirror>& mirror, bool uploading)
    : held_{mirror, mirror->buffer(Side::device), mirror->buffers().samples(), uploading} {}

void ArrayLink::copyFrom(const ArrayLink& other) {
  if (other.held_.uploading) other.held_.mirror->earlyUpload().sync();
  std::construct_at(&held_, other.held_)->uploading = false;
}

// The source stays usable, as a stored expression that was passed on by std::move always has.
void ArrayLink::moveFrom(ArrayLink& other) noexcept { std::construct_at(&held_, other.held_); }

void ArrayLink::destroy() noexcept { std::destroy_at(&held_); }

ArrayLink& ArrayLink::operator=(const ArrayLink& other) noexcept {
  if (this != &other) held_ = other.held_;
  return *this;
}

Mirror& ArrayLink::checked(const char* function, const char* since) const {
  Mirror& mirror = *held_.mirror;
  if (mirror.buffer(Side::device) != held_.buffer || mirror.buffers().samples() != held_.samples) {
    refuse(function,
           {"the Array \"", mirror.buffers().label(), "\" was resized or reallocated ", since});
  }
  return mirror;
}

}  // namespace aether::detail
