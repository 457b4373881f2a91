#include "stored.h"

#include <aether/memory/buffer.h>

#include "edit.h"

namespace aether::hdf5::detail {
namespace {

void require_filters(const Subject& hdf5, hid_t options) {
  for (unsigned k = 0, count = static_cast<unsigned>(hdf5(H5Pget_nfilters, options)); k < count;
       ++k) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = hdf5(H5Pget_filter2, options, k, nullptr, nullptr, nullptr,
                                     name.size() - 1, name.data(), nullptr);
    if (const Turn turn; H5Zfilter_avail(filter) > 0) continue;
    hdf5.refuse(
        {"needs the filter ", filter, " (", name.data(),
         "), which this HDF5 lacks; add its plugin to HDF5_PLUGIN_PATH, or compress with gzip"});
  }
}

std::string file_name_of(const Subject& hdf5, hid_t object) {
  std::string name(static_cast<std::size_t>(hdf5(H5Fget_name, object, nullptr, 0)), '\0');
  hdf5(H5Fget_name, object, name.data(), name.size() + 1);
  return name;
}

}  // namespace

std::vector<index_t> shape_of_space(const Subject& hdf5, hid_t space) {
  Dimensions sizes(static_cast<std::size_t>(hdf5(H5Sget_simple_extent_ndims, space)));
  hdf5(H5Sget_simple_extent_dims, space, sizes.data(), nullptr);
  if (std::ranges::any_of(sizes, [](hsize_t size) { return size >> 62 != 0; }))
    hdf5.refuse({"has a damaged shape"});
  return {sizes.begin(), sizes.end()};
}

StoredArray::StoredArray(const Subject& subject, hid_t object, hid_t type, hid_t space)
    : hdf5_(subject),
      object_(object),
      isNull_(subject(H5Sget_simple_extent_type, space) == H5S_NULL),
      header_{dtype_for(subject, type), false, false, shape_of_space(subject, space)},
      chunk_(header_.shape.size(), 1) {}

StoredArray StoredArray::ofDataset(const Subject& subject, hid_t dataset, hid_t file,
                                   index_t file_size) {
  const Id type = subject(H5Dget_type, dataset);
  StoredArray stored(subject, dataset, type, Id(subject(H5Dget_space, dataset)));
  const Id options = subject(H5Dget_create_plist, dataset);
  const H5D_layout_t layout = subject(H5Pget_layout, options);
  // HDF5 reads a missing source as the fill value, and says nothing.
  if (layout == H5D_VIRTUAL)
    subject.refuse({"is a virtual dataset; load the datasets that it refers to"});
  if (layout == H5D_CHUNKED) {
    Dimensions chunk(stored.chunk_.size());
    subject(H5Pget_chunk, options, static_cast<int>(chunk.size()), chunk.data());
    std::ranges::transform(chunk, stored.chunk_.begin(), [](hsize_t size) {
      return std::max<index_t>(static_cast<index_t>(size), 1);
    });
    require_filters(subject, options);
  }
  NpyHeader& header = stored.header_;
  const haddr_t offset = [&] {
    const Turn turn;
    return H5Dget_offset(dataset);
  }();
  if (layout != H5D_CONTIGUOUS || offset == HADDR_UNDEF ||
      file_name_of(subject, dataset) != file_name_of(subject, file))
    return stored;
  H5D_space_status_t status{};
  subject(H5Dget_space_status, dataset, &status);
  if (status != H5D_SPACE_STATUS_ALLOCATED || subject(H5Pget_external_count, options) > 0)
    return stored;
  if (offset > static_cast<haddr_t>(file_size) ||
      bytes_of(subject.function(), header.dtype, header.shape) >
          file_size - static_cast<index_t>(offset)) {
    subject.refuse({"is damaged: its elements reach beyond the end of the file"});
  }
  for (const bool swapped : {false, true}) {
    if (stored.isPlain_ ||
        subject(H5Tequal, type, stored_type(subject, header.dtype, swapped)) == 0)
      continue;
    stored.isPlain_ = true;
    header.swapped = swapped;
    header.offset = static_cast<index_t>(offset);
  }
  return stored;
}

StoredArray StoredArray::ofAttribute(const Subject& subject, hid_t attribute) {
  StoredArray stored(subject, attribute, Id(subject(H5Aget_type, attribute)),
                     Id(subject(H5Aget_space, attribute)));
  stored.isAttribute_ = true;
  stored.chunk_ = stored.header_.shape;
  return stored;
}

void StoredArray::prepare(const NpyDestination& destination, const NpyPart& part,
                          std::span<const index_t> local, NpyOptions options) {
  part_ = part;
  options_ = options;
  std::vector<index_t> fixed = destination.fixedShape;
  if (fixed.size() < part.whole.size())
    hdf5_.refuse({"cannot be shared out, since the destination has no sample axis"});
  std::ranges::copy_backward(part.whole, fixed.end());
  if (isNull_) {
    if (fixed.empty()) hdf5_.refuse({"is empty, and has no value"});
    std::vector<index_t> none = fixed;
    std::ranges::replace(none, -1, 0);
    none.back() = 0;
    header_.shape = in_file_order(none, part, options);
  }
  std::vector<index_t> shape = npy_shape_for(hdf5_, header_, destination, fixed, part, options);
  std::ranges::copy_backward(local, shape.end());
  if (!local.empty() && destination.fixedShape.back() >= 0 &&
      destination.fixedShape.back() != local.back()) {
    hdf5_.refuse({"gives this rank ", local.back(), " samples, but the destination needs ",
                  destination.fixedShape.back()});
  }
  std::vector<index_t> origin(shape.size());
  if (!local.empty()) std::ranges::copy_backward(part.origin, origin.end());
  begin_ = in_file_order(origin, part, options);
  end_ = in_file_order(shape, part, options);
  std::ranges::transform(begin_, end_, end_.begin(), std::plus{});
  destination.prepare(shape);

  if (isPlain_ && !may_not_fit(header_.dtype, destination)) return;
  forEachBox([&](Box corner, Box extents, std::span<std::byte> elements) {
    require_box_fits(hdf5_, {header_.dtype, false, false, {extents.begin(), extents.end()}},
                     elements, 0, corner, destination);
  });
}

void StoredArray::forEachBox(FunctionRef<Box, Box, std::span<std::byte>> use) const {
  if (std::ranges::mismatch(begin_, end_, std::less{}).in1 != begin_.end()) return;
  constexpr index_t wanted_bytes = 4 << 20;
  std::vector<index_t> box = chunk_;
  std::vector<index_t> largest(box.size());
  for (std::size_t axis = box.size(); axis-- > 0;) {
    const index_t needed = (end_[axis] + chunk_[axis] - 1) / chunk_[axis];
    box[axis] *= std::clamp<index_t>(wanted_bytes / bytes_of(hdf5_.function(), header_.dtype, box),
                                     1, needed);
    largest[axis] = std::min(box[axis], end_[axis] - begin_[axis]);
  }
  const auto size = static_cast<std::size_t>(bytes_of(hdf5_.function(), header_.dtype, largest));
  const BufferPtr buffer =
      allocate_bytes(hdf5_.function(), Device::host(), size, "aether::io::buffer");
  const Id type = stored_type(hdf5_, header_.dtype);
  const Id space = isAttribute_ ? -1 : hdf5_(H5Dget_space, object_);
  for_each_tile(begin_, end_, box, [&](Box corner, Box extents) {
    const std::span elements(
        static_cast<std::byte*>(buffer->data()),
        static_cast<std::size_t>(bytes_of(hdf5_.function(), header_.dtype, extents)));
    if (isAttribute_) {
      hdf5_(H5Aread, object_, type, elements.data());
    } else {
      // HDF5 leaves alone what was never written, if the dataset has no fill value.
      std::ranges::fill(elements, std::byte{});
      hdf5_.select(space, corner, extents);
      hdf5_(H5Dread, object_, type, hdf5_.space(extents), space, H5P_DEFAULT, elements.data());
    }
    use(corner, extents, elements);
  });
}

void StoredArray::read(const NpyDestination& destination, const StreamRef& stream) const {
  if (isPlain_) return read_npy_samples(hdf5_, header_, part_, options_, destination, stream);
  StreamAccess::settle(stream);
  const Samples samples = destination.commit();
  launch_and_wait(hdf5_.function(), std::array{samples.checked("destination")}, stream, [&] {
    forEachBox([&](Box corner, Box extents, std::span<std::byte> elements) {
      std::vector<index_t> within(corner.size());
      std::ranges::transform(corner, begin_, within.begin(), std::minus{});
      const NpyHeader own{header_.dtype, false, false, {extents.begin(), extents.end()}};
      const StoredElements order =
          stored_from(own, {{}, std::vector<index_t>(part_.origin.size())}, options_);
      Footprint dense{elements.data(), order.elementSize, corner.size(), {}, order.strides};
      Shape<max_rank> first{};
      std::ranges::copy(samples_last(extents, part_, options_), dense.extents.begin());
      std::ranges::copy(samples_last(within, part_, options_), first.begin());
      CopySide to = samples.elements;
      to.footprint = box_of(to.footprint, first, dense.extents);
      copy_and_wait(
          hdf5_.function(),
          {{dense, Device::host(), 1, nullptr}, to, destination.moversFrom(header_.dtype), {}},
          stream);
    });
  });
}

}  // namespace aether::hdf5::detail
