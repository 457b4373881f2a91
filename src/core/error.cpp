#include <aether/core/extents.h>

namespace aether::detail {

void Phrase::appendTo(std::string& message) const {
  switch (kind_) {
    case Kind::text:
      message += text_;
      break;
    case Kind::signed_number:
      message += std::to_string(number_);
      break;
    case Kind::unsigned_number:
      message += std::to_string(static_cast<std::uint64_t>(number_));
      break;
    case Kind::shape:
      message += '(';
      for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        if (axis > 0) message += ", ";
        message += std::to_string(shape_[axis]);
      }
      message += ')';
      break;
  }
}

std::string join(std::initializer_list<Phrase> phrases) {
  std::string message;
  for (const Phrase& phrase : phrases) phrase.appendTo(message);
  return message;
}

std::string describe_extents(std::span<const index_t> shape) {
  std::string text = join({shape});
  while (text.find("-1") != std::string::npos) text.replace(text.find("-1"), 2, "dyn");
  return text;
}

void refuse(const char* function, std::initializer_list<Phrase> phrases) {
  throw std::invalid_argument(join({"aether::", function, ": ", join(phrases)}));
}

void throw_overflow(const char* function, index_t a, const char* operation, index_t b) {
  throw std::length_error(join({"aether::", function, ": a size overflows: ", a, operation, b}));
}

index_t checked_size(const char* function, std::span<const index_t> shape) {
  index_t size = 1;
  bool empty = false;
  for (const index_t extent : shape) {
    if (extent < 0) refuse(function, {"the shape ", shape, " has a negative extent"});
    empty = empty || extent == 0;
    if (extent > 0) size = checked_product(function, size, extent);
  }
  return empty ? 0 : size;
}

void check_extents(const char* function, std::span<const index_t> shape, const std::size_t* fixed) {
  checked_size(function, shape);
  for (std::size_t axis = 0; axis != shape.size(); ++axis) {
    if (fixed[axis] == dyn || static_cast<index_t>(fixed[axis]) == shape[axis]) continue;
    refuse(function, {"axis ", axis, " of ", shape, " must have the static extent ", fixed[axis]});
  }
}

}  // namespace aether::detail
