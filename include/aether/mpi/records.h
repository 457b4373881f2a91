#pragma once

// A sample of one or several fields as one record of bytes, and the kernels that move records.

#include <aether/algorithm/move_samples.h>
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

/// One field of all records, indexed as a view of it is.
template <class T, class Extents>
struct Records {
  /// Where the elements would lie without the `gap` of other bytes after each sample.
  View<T, Extents, layout_left, DeviceSpace> dense;
  index_t gap;

  template <class... Index>
  AETHER_INLINE T& operator()(Index... index) const {
    const index_t at[] = {index...};
    return *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(&dense(index...)) +
                                 at[sizeof...(Index) - 1] * gap);
  }
};

/// The first record of a sample adds them all, so that the sum has one order.
template <class Field, class Listed, class Components = Axes<Field::rank() - 1>>
struct AddRecords;
template <class Field, class Listed, std::size_t... Axis>
struct AddRecords<Field, Listed, std::index_sequence<Axis...>> {
  Field field;
  Listed records;
  const index_t* positions;
  const index_t* sorted;

  AETHER_INLINE void operator()(IndexFor<Axis>... component, index_t k) const {
    const index_t position = positions[sorted[k]];
    if (k > 0 && positions[sorted[k - 1]] == position) return;
    typename Field::value_type sum = read_element(field(component..., position));
    for (; k < records.dense.extent(sizeof...(Axis)) && positions[sorted[k]] == position; ++k) {
      sum = static_cast<decltype(sum)>(sum + records(component..., sorted[k]));
    }
    field(component..., position) = sum;
  }
};

/// Moves the records of a parcel from or to the bound fields, with one kernel for each.
template <RecordMove What, class... Field>
void move_records(const char* function, const RecordFormat& format, const Parcel& parcel,
                  const std::tuple<Bound<Field>...>& fields, const StreamRef& stream) {
  static_assert((device_can_access<typename Field::memory_space> && ...),
                "aether::mpi::Halo: a view must be in device memory");
  constexpr bool packs = What == RecordMove::pack;
  const auto buffer = bind_output(parcel.buffer);
  const auto positions = bind_input(parcel.positions);
  const auto sorted = bind_input(parcel.sorted != nullptr ? *parcel.sorted : parcel.positions);
  const std::string* const name = packs ? &label<"mpi::pack">() : &label<"mpi::unpack">();
  std::size_t next = 0;
  const auto enqueue = [&]<class ViewType>(const ViewType& view) {
    using T = typename ViewType::value_type;
    const auto sample = Components<typename ViewType::extents_type>::from(view.extents());
    auto shape = with_sample_axis(sample, positions.view.extents(), Axes<ViewType::rank() - 1>{});
    using Listed = Records<T, decltype(shape)>;
    const index_t offset = format.offset(next++);
    if (size_of(shape) == 0) return;
    const Listed records{{reinterpret_cast<T*>(buffer.view.data() + offset), shape},
                         format.bytes() - size_of(sample) * index_t{sizeof(T)}};
    const auto submit = [&](const auto& kernel) {
      stream.submit([name, kernel, range = indices(records.dense)](const DeviceExecutionSpace& on) {
        aether::parallel_for(*name, range, kernel, on);
      });
    };
    if constexpr (What == RecordMove::add) {
      submit(
          AddRecords<ViewType, Listed>{view, records, positions.view.data(), sorted.view.data()});
    } else {
      constexpr Move way = packs ? Move::from_table : Move::into_table;
      submit(MoveSamples<way, ViewType, decltype(positions.view), Listed>{view, positions.view,
                                                                          records});
    }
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
