#pragma once

#include <aether/hdf5/saved.h>

namespace aether::hdf5 {
namespace detail {
class Reader;
class Writer;
}  // namespace detail

/// What a File is opened for: `create` or `open`.
enum class Mode : bool {};
/// A new file, to save into. It replaces an older one at `close`.
inline constexpr Mode create{true};
/// An existing file, to load from.
inline constexpr Mode open{false};

/// An option of `File::save`, beside `samples_first` and `durable`: the dataset is stored in
/// chunks, shuffled and deflated.
inline constexpr NpyOptions compressed{4};

/// [An HDF5 file](hdf5.md), to save into or to load from. A name such as "fluid/u" leads through
/// groups. With a communicator, every call but `contains` and `shape` is collective, and throws on
/// all ranks or on none. One thread at a time may use a File.
/// @use{hdf5::File}
class File {
 public:
  /// Starts a new file, or opens one for reading, on this rank alone.
  /// @throws std::system_error if the file cannot be read or written.
  /// @throws std::invalid_argument if it is damaged, or no HDF5 file.
  File(const std::filesystem::path& path, Mode mode) : File(path, mode, detail::SharedRanks()) {}

#ifdef AETHER_HAS_MPI
  /// The same on all ranks of a communicator.
  /// @needs All give the same path and mode, and see the same file there.
  /// @use{hdf5::File::ranks}
  File(const std::filesystem::path& path, Mode mode, MPI_Comm communicator)
      : File(path, mode, detail::ranks_of("hdf5::File", communicator)) {}
#endif

  /// Takes over the file of `other`, which is then closed.
  File(File&& other) noexcept;
  /// Ends as the destructor does, and takes over the file of `other`.
  File& operator=(File&& other) noexcept;
  /// Discards a new file that has not been closed. Unless an exception is the reason, it says so on
  /// standard error.
  ~File();

  /// Gives a new file its name, in place of an older one. Closing again does nothing.
  /// @throws std::runtime_error if that fails, or a save has. The older file then stays.
  void close();

  /// Saves a number, an Item, a Grid or whatever `save_npy` takes, as a dataset of the shape that
  /// it would have there. It waits for `stream`.
  /// @needs The name is new. On several ranks, a number or an Item is the same on all, a Grid is
  /// decomposed over the File's communicator, and anything else comes with its Partition.
  /// @throws std::runtime_error if the file cannot be written.
  template <class Source>
    requires(detail::Savable<Source> || detail::Value<Source>)
  void save(const std::string& name, const Source& source, NpyOptions options = {},
            const StreamRef& stream = {}) {
    saveElements(name, [&] { return detail::describe_saved(source); }, options, stream);
  }

  /// Loads a dataset into a number, an Item, an Array, a view or a Grid, as `load_npy` does. On
  /// several ranks, each gets its own cells of a Grid, and the whole of anything else.
  /// @throws std::invalid_argument for [what cannot be loaded](formats.md#hdf5-files), before
  /// anything changes.
  /// @throws std::system_error if the disk fails.
  template <class Destination>
    requires(detail::Copyable<Destination> || detail::Value<std::remove_cvref_t<Destination>>)
  void load(const std::string& name, Destination&& destination, NpyOptions options = {},
            const StreamRef& stream = {}) const {
    using Plain = std::remove_cvref_t<Destination>;
    if constexpr (detail::Value<Plain>) {
      load(name, detail::view_of_value(destination), options, stream);
    } else if constexpr (detail::is_grid<Plain>) {
      static_assert(!std::is_const_v<std::remove_reference_t<Destination>>,
                    "aether::hdf5::File::load: the destination is const");
      loadElements(name, detail::npy_destination(destination),
                   detail::division_of(*detail::GridAccess::layout(destination).domain), options,
                   stream);
    } else {
      loadElements(name, detail::npy_destination(destination), {}, options, stream);
    }
  }

#ifdef AETHER_HAS_MPI
  /// Saves all ranks' parts as one dataset.
  /// @needs `partition` is of the File's communicator, and `part` has its `localSamples()`.
  /// @use{hdf5::File::ranks}
  template <detail::Savable Source>
    requires(!detail::OnCells<Source>)
  void save(const std::string& name, const Source& part, const mpi::Partition& partition,
            NpyOptions options = {}, const StreamRef& stream = {}) {
    saveElements(
        name, [&] { return inPartition(detail::describe_saved(part), partition); }, options,
        stream);
  }

  /// Loads this rank's share of a dataset's samples, whichever ranks saved it.
  /// @needs `partition` counts the dataset's samples, which `shape` tells.
  /// @use{hdf5::File::ranks}
  template <detail::Copyable Destination>
    requires(!detail::AnyGrid<Destination>)
  void load(const std::string& name, Destination&& part, const mpi::Partition& partition,
            NpyOptions options = {}, const StreamRef& stream = {}) const {
    loadShare(name, detail::npy_destination(part), partition, options, stream);
  }
#endif

  /// Gives the file an attribute, or a new value for one: a number, an Item or a text.
  /// @needs On several ranks, it is the same on all.
  /// @use{hdf5::File::attribute}
  template <class T>
  void setAttribute(const std::string& name, const T& value) {
    setAttribute("/", name, value);
  }

  /// The same for a dataset that has been saved, or for a group, which it makes if need be.
  /// @use{hdf5::File::attribute}
  template <class T>
  void setAttribute(const std::string& object, const std::string& name, const T& value) {
    if constexpr (detail::Value<T>) {
      setNumbers(object, name, detail::describe_saved(value));
    } else {
      setText(object, name, value);
    }
  }

  /// An attribute of the file as a number, an Item or a `std::string`, converted as `load` does.
  /// @use{hdf5::File::attribute}
  template <class T>
  T attribute(const std::string& name) const {
    return attribute<T>("/", name);
  }

  /// The same of a dataset or a group.
  /// @use{hdf5::File::attribute}
  template <class T>
  T attribute(const std::string& object, const std::string& name) const {
    if constexpr (std::is_same_v<T, std::string>) {
      return text(object, name);
    } else {
      T value{};
      const auto view = detail::view_of_value(value);
      loadAttribute(object, name, detail::npy_destination(view));
      return value;
    }
  }

  /// Whether an opened file has a dataset or a group of that name.
  bool contains(const std::string& name) const;
  /// The extents of a dataset of an opened file, in the file's order.
  /// @use{hdf5::File::ranks}
  std::vector<index_t> shape(const std::string& name) const;

 private:
  File(const std::filesystem::path& path, Mode mode, const detail::SharedRanks& ranks);

  detail::Writer& writer(const char* function) const;
  const detail::Reader& reader(const char* function) const;

  void saveElements(const std::string& name, const std::function<detail::Saved()>& describe,
                    NpyOptions options, const StreamRef& stream);
  void loadElements(const std::string& name, const detail::NpyDestination& destination,
                    const detail::Division& division, NpyOptions options,
                    const StreamRef& stream) const;
#ifdef AETHER_HAS_MPI
  static detail::Saved inPartition(detail::Saved part, const mpi::Partition& partition);
  void loadShare(const std::string& name, const detail::NpyDestination& destination,
                 const mpi::Partition& partition, NpyOptions options,
                 const StreamRef& stream) const;
#endif
  void setNumbers(const std::string& object, const std::string& name, const detail::Saved& value);
  void setText(const std::string& object, const std::string& name, const std::string& value);
  void loadAttribute(const std::string& object, const std::string& name,
                     const detail::NpyDestination& destination) const;
  std::string text(const std::string& object, const std::string& name) const;

  std::unique_ptr<detail::Writer> writer_;
  std::unique_ptr<detail::Reader> reader_;
};

}  // namespace aether::hdf5
