#include <aether/io/elements.h>
#include <aether/io/npy.h>

namespace aether {
namespace detail {
namespace {

/// How many of a file's first axes come last in memory.
std::size_t moved_axes(std::size_t rank, const NpyPart& part, NpyOptions options) {
  return has(options, samples_first) ? std::min(rank, part.origin.size()) : 0;
}

bool fits_shape(std::span<const index_t> shape, std::span<const index_t> fixed) {
  return std::ranges::equal(
      shape, fixed, [](index_t given, index_t needed) { return needed < 0 || given == needed; });
}

}  // namespace

std::vector<index_t> samples_last(std::span<const index_t> list, const NpyPart& part,
                                  NpyOptions options) {
  std::vector<index_t> result(list.begin(), list.end());
  std::ranges::rotate(
      result, result.begin() + static_cast<index_t>(moved_axes(list.size(), part, options)));
  return result;
}

std::vector<index_t> in_file_order(std::span<const index_t> list, const NpyPart& part,
                                   NpyOptions options) {
  std::vector<index_t> result(list.begin(), list.end());
  std::ranges::rotate(result,
                      result.end() - static_cast<index_t>(moved_axes(list.size(), part, options)));
  return result;
}

StoredElements stored_from(const NpyHeader& header, const NpyPart& part, NpyOptions options) {
  const std::size_t rank = header.shape.size();
  std::vector<index_t> strides(rank);
  index_t stride = 1;
  for (std::size_t k = 0; k < rank; ++k) {
    const std::size_t axis = header.fortranOrder ? k : rank - 1 - k;
    strides[axis] = std::exchange(stride, stride * std::max<index_t>(header.shape[axis], 1));
  }
  const index_t size = header.dtype.bits / 8;
  const index_t word = header.dtype.code == kDLComplex ? size / 2 : size;
  StoredElements stored{header.offset, size, header.swapped ? word : 1};
  std::ranges::copy(samples_last(strides, part, options), stored.strides.begin());
  for (std::size_t k = 1; k <= std::min(rank, part.origin.size()); ++k)
    stored.offset += part.origin[part.origin.size() - k] * stored.strides[rank - k] * size;
  return stored;
}

NpyHeader c_order_header(const char* function, DLDataType dtype, std::span<const index_t> own,
                         const NpyPart& part, NpyOptions options) {
  if (!visit_dtype(dtype, [](auto) {})) {
    refuse(function, {"NumPy has no elements of the type ", dtype_name(dtype)});
  }
  std::vector<index_t> shape(own.begin(), own.end());
  std::ranges::copy_backward(part.whole, shape.end());
  checked_product(function, checked_size(function, shape), dtype.bits / 8);
  return {dtype, false, false, in_file_order(shape, part, options)};
}

NpyHeader npy_header_for(const NpySource& source, const NpyPart& part, NpyOptions options) {
  const Footprint& elements = source.samples.elements.footprint;
  NpyHeader header = c_order_header("save_npy", source.dtype, elements.shape(), part, options);
  const std::span strides = elements.steps();
  header.fortranOrder = !has(options, samples_first) && strides.size() > 1 &&
                        strides.front() == 1 && strides.back() > 1 &&
                        std::ranges::is_sorted(strides);
  header.offset = std::ssize(npy_header_bytes(header));
  return header;
}

void write_npy_samples(const NpySource& source, const File& file, const NpyHeader& header,
                       const NpyPart& part, NpyOptions options, const StreamRef& stream) {
  launch_and_wait(file.function(), std::array{source.samples.checked("source")}, stream, [&] {
    write_elements(source.samples.elements, file, stored_from(header, part, options), stream);
  });
}

std::vector<index_t> npy_shape_for(const File& file, const NpyHeader& header,
                                   const NpyDestination& destination,
                                   std::span<const index_t> fixed, const NpyPart& part,
                                   NpyOptions options) {
  if (destination.moversFrom(header.dtype) == nullptr) {
    file.refuse({"holds ", dtype_name(header.dtype), " elements, which cannot be assigned to ",
                 destination.typeName});
  }
  std::vector<index_t> shape = samples_last(header.shape, part, options);
  if (fits_shape(shape, fixed)) return shape;

  const bool first = has(options, samples_first);
  const char* advice = "";
  if (fits_shape(samples_last(header.shape, part, first ? NpyOptions{} : samples_first), fixed)) {
    advice = first ? "; its samples come last, so leave out samples_first"
                   : "; its samples come first, so pass aether::samples_first";
  }
  file.refuse({"has the shape ", header.shape, ", but the destination needs ",
               describe_extents(in_file_order(fixed, part, options)), advice});
}

void read_npy_samples(const File& file, const NpyHeader& header, const NpyPart& part,
                      NpyOptions options, const NpyDestination& destination,
                      const StreamRef& stream) {
  StreamAccess::settle(stream);  // Its failure must leave the destination as it is.
  const Samples samples = destination.commit();
  launch_and_wait(file.function(), std::array{samples.checked("destination")}, stream, [&] {
    read_elements(file, stored_from(header, part, options), *destination.moversFrom(header.dtype),
                  samples.elements, stream);
  });
}

void save_npy(const std::filesystem::path& path, const NpySource& source, NpyOptions options,
              const StreamRef& stream, const NpyPart& part) {
  const NpyHeader header = npy_header_for(source, part, options);
  const std::string start = npy_header_bytes(header);
  Replacement file("save_npy", path);
  file.write(0, std::as_bytes(std::span(start)));
  write_npy_samples(source, file, header, part, options, stream);
  file.commit(has(options, durable));
}

void load_npy(const std::filesystem::path& path, const NpyDestination& destination,
              NpyOptions options, const StreamRef& stream, const NpyPart& part) {
  const Region region("load_npy");
  const SystemFile file("load_npy", path);
  const NpyHeader header = read_npy_header(file);
  const std::vector<index_t> shape =
      npy_shape_for(file, header, destination, destination.fixedShape, part, options);
  require_values_fit(file, header, destination);
  destination.prepare(shape);
  read_npy_samples(file, header, part, options, destination, stream);
}

}  // namespace detail

Tensor load_npy(const std::filesystem::path& path, NpyOptions options) {
  const detail::Region region("load_npy");
  const detail::SystemFile file("load_npy", path);
  const detail::NpyHeader header = detail::read_npy_header(file);
  const detail::StoredElements stored = detail::stored_from(header, {}, options);
  const auto buffer = detail::allocate_bytes(
      file.function(), Device::host(),
      static_cast<std::size_t>(detail::checked_size("load_npy", header.shape) * stored.elementSize),
      "aether::Tensor");
  detail::Footprint dense{
      buffer->data(), stored.elementSize, header.shape.size(), {}, stored.strides};
  std::ranges::copy(detail::samples_last(header.shape, {}, options), dense.extents.begin());
  Tensor tensor = detail::TensorAccess::make(buffer, dense, header.dtype, Device::host(), false);
  detail::read_elements(file, stored, detail::bitwise_movers(stored.elementSize),
                        detail::TensorAccess::side(tensor, 1), {});
  return tensor;
}

}  // namespace aether
