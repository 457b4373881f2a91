#pragma once

// A sample of one or several fields as one record of bytes, and the kernels that move records.

#include <aether/algorithm/zip.h>
#include <aether/mpi/communicator.h>

#include <vector>

namespace aether::mpi::detail {

/// Where each field lies in a record, with its first index running fastest.
class RecordFormat {
 public:
  template <class T>
  void add(std::span<const index_t> components) {
    static_assert(std::is_trivially_copyable_v<T>,
                  "aether::mpi: the element type must be trivially copyable");
    add(type_name<T>(), sizeof(T), alignof(T), components);
  }

  index_t bytes() const { return (end_ + alignment_ - 1) / alignment_ * alignment_; }
  index_t offset(std::size_t field) const { return offsets_[field]; }
  /// By which ranks compare their formats.
  const std::string& description() const { return description_; }

 private:
  void add(const std::string& type, index_t size, index_t alignment,
           std::span<const index_t> components);

  std::vector<index_t> offsets_;
  index_t end_ = 0;
  index_t alignment_ = 1;
  std::string description_;
};

/// The format of a tuple of Arrays and views.
template <class Fields>
RecordFormat format_of(const Fields& fields) {
  RecordFormat format;
  const auto add = [&]<class Field>(const Field& field) {
    const auto shape = shape_of(field.extents());
    format.add<typename Field::value_type>(std::span(shape).first(shape.size() - 1));
  };
  std::apply([&](const auto&... field) { (add(field), ...); }, fields);
  return format;
}

/// Records, one after another. Record k belongs to the sample `positions[k]`.
struct Parcel {
  Array<std::byte>& buffer;
  const Array<index_t>& positions;
  /// Whether unpacking it overwrites every sample.
  bool covers = false;
  /// For adding: the records by their positions, in a stable order.
  const Array<index_t>* sorted = nullptr;
};

enum class RecordMove { pack, unpack, add };

template <RecordMove Move, class Field>
struct MoveRecords {
  using T = typename Field::value_type;
  using Sample = layout_left::mapping<typename Components<typename Field::extents_type>::type>;

  Field field;
  Sample sample;
  std::byte* first;
  index_t recordBytes;
  index_t count;
  const index_t* positions;
  const index_t* sorted;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    const index_t at[] = {index...};
    move(Axes<Field::rank() - 1>{}, at, at[Field::rank() - 1]);
  }

  template <std::size_t... Axis>
  AETHER_INLINE void move(std::index_sequence<Axis...>, [[maybe_unused]] const index_t* component,
                          index_t k) const {
    const index_t within = sample(component[Axis]...);
    if constexpr (Move == RecordMove::pack) {
      value(k, within) = field(component[Axis]..., positions[k]);
    } else if constexpr (Move == RecordMove::unpack) {
      field(component[Axis]..., positions[k]) = value(k, within);
    } else {
      // The first record of a sample adds them all, so the sum has one order.
      const index_t position = positions[sorted[k]];
      if (k > 0 && positions[sorted[k - 1]] == position) return;
      T sum = read_element(field(component[Axis]..., position));
      for (; k < count && positions[sorted[k]] == position; ++k) {
        sum = static_cast<T>(sum + value(sorted[k], within));
      }
      field(component[Axis]..., position) = sum;
    }
  }

  AETHER_INLINE T& value(index_t record, index_t within) const {
    return reinterpret_cast<T*>(first + record * recordBytes)[within];
  }
};

/// Moves the records of a parcel from or to the bound fields, with one kernel for each.
template <RecordMove Move, class... Field>
void move_records(const char* function, const RecordFormat& format, const Parcel& parcel,
                  const std::tuple<Bound<Field>...>& fields, const StreamRef& stream) {
  static_assert((device_can_access<typename Field::memory_space> && ...),
                "aether::mpi::Halo: a view must be in device memory");
  constexpr bool packs = Move == RecordMove::pack;
  const auto buffer = bind_output(parcel.buffer);
  const auto positions = bind_input(parcel.positions);
  const auto sorted = bind_input(parcel.sorted != nullptr ? *parcel.sorted : parcel.positions);
  const index_t count = positions.view.extent(0);
  const std::string* const name = packs ? &label<"mpi::pack">() : &label<"mpi::unpack">();
  std::size_t next = 0;
  const auto enqueue = [&]<class ViewType>(const ViewType& view) {
    using Kernel = MoveRecords<Move, ViewType>;
    const auto sample = Components<typename ViewType::extents_type>::from(view.extents());
    const auto shape =
        with_sample_axis(sample, positions.view.extents(), Axes<ViewType::rank() - 1>{});
    const View<std::byte, std::remove_const_t<decltype(shape)>, layout_left> records(nullptr,
                                                                                     shape);
    const index_t offset = format.offset(next++);
    if (records.empty()) return;
    const Kernel kernel{
        view,  typename Kernel::Sample(sample), buffer.view.data() + offset, format.bytes(),
        count, positions.view.data(),           sorted.view.data()};
    stream.submit([name, kernel, records](const DeviceExecutionSpace& space) {
      aether::parallel_for(*name, aether::indices(records), kernel, space);
    });
  };
  const auto run = [&](const Bound<Field>&... field) {
    const std::array operands{
        positions.operand("positions", Intent::read), sorted.operand("order", Intent::read),
        buffer.operand("buffer", packs ? Intent::write : Intent::read),
        field.operand(packs ? "view of the source" : "view of the destination",
                      packs           ? Intent::read
                      : parcel.covers ? Intent::write
                                      : Intent::read_write)...};
    launch(function, operands, stream, [&] { (enqueue(field.view), ...); });
  };
  std::apply(run, fields);
}

/// An Array, a view, a Zip or a tuple of Arrays and views, as such a tuple.
template <class Operand>
auto fields_of(Operand& operand) {
  if constexpr (ArrayOrView<Operand>) {
    return std::tie(operand);
  } else if constexpr (requires { ZipAccess::fields(operand); }) {
    return ZipAccess::fields(operand);
  } else {
    return std::apply([](auto&... field) { return std::tie(field...); }, operand);
  }
}

template <class Fields>
auto bind_inputs(const Fields& fields) {
  return std::apply([](const auto&... field) { return std::tuple(bind_input(field)...); }, fields);
}

template <class Fields>
auto bind_outputs(const Fields& fields) {
  return std::apply([](auto&... field) { return std::tuple(bind_output(field)...); }, fields);
}

}  // namespace aether::mpi::detail
