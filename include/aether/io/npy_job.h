#pragma once

// Saving and loading a .npy file without the types, whole or one run of its samples.

#include <aether/algorithm/input.h>
#include <aether/interop/tensor.h>
#include <aether/io/elements.h>
#include <aether/io/npy_header.h>
#include <aether/io/options.h>

namespace aether::detail {

/// What is saved.
struct NpySource {
  DLDataType dtype;
  Samples samples;
};

/// What is loaded into.
struct NpyDestination {
  /// The extents that it must keep, and -1 for those that it can take from the file.
  std::vector<index_t> fixedShape;
  std::string typeName;
  /// Empty for a type of the user's.
  std::optional<DLDataType> dtype;
  /// Null if its elements cannot be assigned from that type.
  const Movers* (*moversFrom)(DLDataType);
  /// Allocates what a shape needs, and changes nothing.
  std::function<void(std::span<const index_t>)> prepare;
  /// Takes on that shape, with any values.
  std::function<Samples()> commit;
};

/// Which of a file's samples one side holds. They have an axis for each entry of `origin`.
struct NpyPart {
  /// The extents of those axes in the file, or empty if they are the part's or not yet known.
  std::vector<index_t> whole = {};
  std::vector<index_t> origin = {0};
};

/// A list for the file's axes as one for the memory's, where the samples come last, and back.
std::vector<index_t> samples_last(std::span<const index_t> list, const NpyPart& part,
                                  NpyOptions options);
std::vector<index_t> in_file_order(std::span<const index_t> list, const NpyPart& part,
                                   NpyOptions options);
StoredElements stored_from(const NpyHeader& header, const NpyPart& part, NpyOptions options);

/// The type and the shape of the file of which a part has the shape `own`.
NpyHeader c_order_header(const char* function, DLDataType dtype, std::span<const index_t> own,
                         const NpyPart& part, NpyOptions options);

/// The header of the file of which `source` is a part. It has Fortran's order if that is the
/// memory's, as NumPy's would, unless the samples come first.
NpyHeader npy_header_for(const NpySource& source, const NpyPart& part, NpyOptions options);
void write_npy_samples(const NpySource& source, const File& file, const NpyHeader& header,
                       const NpyPart& part, NpyOptions options, const StreamRef& stream);

/// The file's shape with the samples last. Refuses a type that `destination` cannot take, or a
/// shape other than `fixed`, where -1 is any extent.
std::vector<index_t> npy_shape_for(const File& file, const NpyHeader& header,
                                   const NpyDestination& destination,
                                   std::span<const index_t> fixed, const NpyPart& part,
                                   NpyOptions options);
/// Refuses a value that `destination` cannot hold, but for rounding. It reads one of so many equal
/// `shares` of the file, unless the types alone tell.
void require_values_fit(const SystemFile& file, const NpyHeader& header,
                        const NpyDestination& destination, int share = 0, int shares = 1);
bool may_not_fit(DLDataType dtype, const NpyDestination& destination);
/// The same for `bytes` in this machine's order, which start at the real number `first` of `box`.
/// That lies at `corner` in the file.
void require_box_fits(const File& file, const NpyHeader& box, std::span<const std::byte> bytes,
                      index_t first, std::span<const index_t> corner,
                      const NpyDestination& destination);
/// Fills the prepared `destination`.
void read_npy_samples(const File& file, const NpyHeader& header, const NpyPart& part,
                      NpyOptions options, const NpyDestination& destination,
                      const StreamRef& stream);

void save_npy(const std::filesystem::path& path, const NpySource& source, NpyOptions options,
              const StreamRef& stream, const NpyPart& part = {});
void load_npy(const std::filesystem::path& path, const NpyDestination& destination,
              NpyOptions options, const StreamRef& stream, const NpyPart& part = {});

template <class T>
concept Savable = Copyable<T> || Batch<T> || std::same_as<T, Tensor>;

/// Calls `use` with the NpySource of `source`, after evaluating an expression.
template <Savable Source>
void with_npy_source(const Source& source, [[maybe_unused]] const StreamRef& stream,
                     FunctionRef<const NpySource&> use) {
  if constexpr (std::same_as<Source, Tensor>) {
    use({source.dtype(), {TensorAccess::side(source, 1), {}}});
  } else if constexpr (Copyable<Source>) {
    using Access = typename CopyTraits<Source>::access_type;
    using T = typename Access::value_type;
    static_assert(is_plain<Access> && type_code<T>() != kDLOpaqueHandle && sizeof(T) <= 16,
                  "aether::save_npy: the elements must be plain numbers that NumPy has");
    use({dtype_of<T>(), samples_to_read(source)});
  } else {
    with_npy_source(aether::eval(source, stream), stream, use);
  }
}

/// How the elements of a file, on the host, are assigned to those that `To` describes.
template <class To>
const Movers* movers_from(DLDataType dtype) {
  using T = typename To::access_type::value_type;
  const Movers* found = nullptr;
  const auto from = [&]<class Stored>(std::type_identity<Stored>) {
    if constexpr (std::is_assignable_v<T&, Stored&>) {
      static constexpr Movers movers =
          make_movers<PlainTraits<Foreign<Stored, T>, extents<>, HostSpace>, To, false>();
      found = &movers;
    }
  };
  visit_dtype_or_own<T>(dtype, from);
  return found;
}

/// The result refers to `destination`.
template <class Destination>
NpyDestination npy_destination(Destination& destination) {
  using Traits = CopyTraits<std::remove_const_t<Destination>>;
  using Access = typename Traits::access_type;
  using Extents = typename Traits::extents_type;
  static_assert(is_plain<Access> &&
                    !std::is_const_v<std::remove_reference_t<typename Access::reference>> &&
                    !(AnyArray<Destination> && std::is_const_v<Destination>),
                "aether::load_npy: the destination is const, or has an accessor of its own");
  NpyDestination result{{},
                        type_name<typename Access::value_type>(),
                        std::nullopt,
                        movers_from<Traits>,
                        [](std::span<const index_t>) {},
                        [&] { return samples_to_write(destination); }};
  using T = typename Access::value_type;
  if constexpr (type_code<T>() != kDLOpaqueHandle && sizeof(T) <= 16) result.dtype = dtype_of<T>();
  if constexpr (is_array<Destination>) {
    for (std::size_t axis = 0; axis != Extents::rank(); ++axis) {
      result.fixedShape.push_back(static_cast<index_t>(Extents::static_extent(axis)));
    }
    const auto fresh = std::make_shared<std::optional<Destination>>();
    result.prepare = [&destination, fresh](std::span<const index_t> sizes) {
      Shape<Extents::rank()> shape{};
      std::ranges::copy(sizes, shape.begin());
      if (shape != shape_of(destination.extents())) {
        *fresh = array_like("load_npy", destination, shape);
      }
    };
    result.commit = [&destination, fresh] {
      if (*fresh) ArrayAccess::reallocate(destination, std::move(**fresh));
      return samples_to_write(destination);
    };
  } else {
    const Footprint elements = Traits::side(destination, false).footprint;
    result.fixedShape.assign(elements.shape().begin(), elements.shape().end());
  }
  return result;
}

}  // namespace aether::detail
