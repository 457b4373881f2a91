#pragma once

// Calls to the HDF5 library: one at a time, without its printed error stack, and checked.

#include <aether/hdf5/saved.h>

#include <hdf5.h>

#include <mutex>

namespace aether::hdf5::detail {

using Bytes = aether::detail::File;
using Dimensions = std::vector<hsize_t>;

/// HDF5 need not be built for threads. The user's own handler of errors comes back afterwards.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  H5E_auto2_t handler_ = nullptr;
  void* handlerData_ = nullptr;
};

/// Owns an identifier of any kind.
class Id {
 public:
  Id(hid_t id = -1) : id_(id) {}
  Id(Id&& other) noexcept : id_(other.release()) {}
  Id& operator=(Id&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Id();

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_;
};

/// The file, or the object in it, that messages name. Its bytes are those of the whole file.
class Subject final : public Bytes {
 public:
  /// Without `source` it is being written.
  Subject(const char* function, const std::filesystem::path& path, const std::string& object = "",
          const Bytes* source = nullptr);

  /// Calls a function of HDF5, and throws with its reason if that fails.
  template <class Function, class... Argument>
  auto operator()(const Function& call, const Argument&... arguments) const {
    const Turn turn;
    const auto result = call(arguments...);
    if (static_cast<std::int64_t>(result) < 0) fail();
    return result;
  }

  Id space(std::span<const index_t> shape) const;
  /// The box of `space` that begins at `corner`.
  void select(hid_t space, std::span<const index_t> corner, std::span<const index_t> extents) const;
  /// Whether each link on the way to `name` exists.
  bool exists(hid_t file, const std::string& name) const;
  /// Refuses a name that HDF5 would cut short.
  void checkName(const std::string& name) const;

  void read(std::span<const FileRun> runs) const override { source_->read(runs); }
  void write(std::span<const FileRun> runs) const override { source_->write(runs); }
  bool takesThreads() const override { return true; }

 private:
  [[noreturn]] void fail() const;

  const Bytes* source_;
};

inline Dimensions dimensions(std::span<const index_t> shape) {
  return {shape.begin(), shape.end()};
}

/// The type in which h5py stores such elements.
Id stored_type(const Subject& hdf5, DLDataType dtype, bool swapped = false);

/// The element type that holds the values of `type`. Refuses one that has none.
DLDataType dtype_for(const Subject& hdf5, hid_t type);

}  // namespace aether::hdf5::detail
