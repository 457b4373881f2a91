#include <aether/mpi/npy.h>

#include <fcntl.h>
#include <unistd.h>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

/// Each rank opens the file by itself and moves its own runs, so that no failure of one can leave
/// another waiting inside MPI.
class MpiFile final : public File {
 public:
  /// `location` is where the bytes of `name` are.
  MpiFile(const char* function, const std::filesystem::path& name,
          const std::filesystem::path& location, bool writes)
      : File(function, name), verb_(writes ? "write" : "read") {
    // MPI takes what comes before a colon for the name of a file system, so it gets another name.
    const bool has_colon = location.native().find(':') != std::string::npos;
    const int alias =
        has_colon ? ::open(location.c_str(), (writes ? O_WRONLY : O_RDONLY) | O_CLOEXEC) : -1;
    const std::string opened = alias >= 0 ? join({"/dev/fd/", alias}) : location.string();
    const int status =
        MPI_File_open(MPI_COMM_SELF, opened.c_str(), writes ? MPI_MODE_WRONLY : MPI_MODE_RDONLY,
                      MPI_INFO_NULL, &handle_);
    if (alias >= 0) ::close(alias);
    check(status);
    MPI_File_set_errhandler(handle_, MPI_ERRORS_RETURN);
  }
  ~MpiFile() override {
    if (handle_ != MPI_FILE_NULL) MPI_File_close(&handle_);
  }

  index_t size() const override {
    MPI_Offset bytes = 0;
    check(MPI_File_get_size(handle_, &bytes));
    return bytes;
  }
  void read(index_t offset, std::span<std::byte> bytes) const override {
    move(MPI_File_read_at, offset, bytes);
  }
  void write(index_t offset, std::span<const std::byte> bytes) const override {
    move(MPI_File_write_at, offset, bytes);
  }
  void close(bool to_disk) override {
    if (to_disk) check(MPI_File_sync(handle_));
    check(MPI_File_close(&handle_));
  }

 private:
  void check(int status) const {
    if (status != MPI_SUCCESS) check_mpi(status, cannot(verb_));
  }

  template <class Call, class Byte>
  void move(const Call& call, index_t offset, std::span<Byte> bytes) const {
    while (!bytes.empty()) {
      MPI_Status status;
      int count = static_cast<int>(std::min(bytes.size(), std::size_t{1} << 30));
      errno = 0;
      check(call(handle_, offset, bytes.data(), count, MPI_BYTE, &status));
      check(MPI_Get_count(&status, MPI_BYTE, &count));
      // Some MPIs report a failure only so.
      if (count <= 0)
        throw std::system_error(errno != 0 ? errno : EIO, std::generic_category(), cannot(verb_));
      offset += count;
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
  }

  const char* verb_;
  MPI_File handle_ = MPI_FILE_NULL;
};

std::string describe_call(const std::filesystem::path& path, NpyOptions options) {
  return join({"\"", path.string(), "\"", has(options, samples_first) ? ", samples first" : ""});
}

void save_part(const std::filesystem::path& path, const NpySource* source,
               const std::exception_ptr& failure, const Partition& partition, NpyOptions options,
               const StreamRef& stream) {
  const char* const function = "mpi::save_npy";
  const Communicator& communicator = communicator_of(partition);
  NpyHeader header;
  communicator.agree(
      function, join({describe_call(path, options), " and ", describe(partition)}), [&] {
        if (failure) std::rethrow_exception(failure);
        const std::span shape = source->samples.elements.footprint.shape();
        if (shape.empty() || shape.back() != partition.localSamples()) {
          refuse(function, {"the part has the shape ", shape, ", but the partition needs ",
                            partition.localSamples(), " samples"});
        }
        header = npy_header_for(*source, partition.globalSamples(), options);
      });

  // Ranks may have different layouts.
  header.fortranOrder = communicator.textOf(0, header.fortranOrder ? "F" : "C") == "F";
  const std::string start = npy_header_bytes(header);
  header.offset = std::ssize(start);
  const std::span shape = source->samples.elements.footprint.shape();
  std::optional<Replacement> whole;
  communicator.agree(function,
                     join({dtype_name(source->dtype), " of shape ", shape.first(shape.size() - 1)}),
                     [&] {
                       if (communicator.rank() == 0)
                         whole.emplace(function, path).write(0, std::as_bytes(std::span(start)));
                     });
  const std::string temporary = communicator.textOf(0, whole ? whole->temporary().string() : "");
  communicator.agree(function, "its samples", [&] {
    MpiFile file(function, path, temporary, true);
    write_npy_samples(*source, file, header, partition.localRange().begin, options, stream);
    file.close(has(options, durable));
  });
  communicator.agree(function, "its name", [&] {
    if (whole) whole->commit(has(options, durable));
  });
}

}  // namespace

void save_npy(const std::filesystem::path& path,
              FunctionRef<FunctionRef<const NpySource&>> with_source, const Partition& partition,
              NpyOptions options, const StreamRef& stream) {
  const Region region("mpi::save_npy");
  bool reached = false;
  const std::exception_ptr failure = failure_of([&] {
    with_source([&](const NpySource& source) {
      reached = true;
      save_part(path, &source, nullptr, partition, options, stream);
    });
  });
  // An expression that could not be evaluated has failed on this rank alone.
  if (!reached) save_part(path, nullptr, failure, partition, options, stream);
  if (failure) std::rethrow_exception(failure);
}

Partition load_npy(const std::filesystem::path& path, const NpyDestination& destination,
                   const Communicator& communicator,
                   const std::function<Partition(index_t)>& divide, NpyOptions options,
                   const StreamRef& stream) {
  const char* const function = "mpi::load_npy";
  const Region region(function);
  std::optional<MpiFile> file;
  NpyHeader header;
  std::vector<index_t> shape;
  communicator.agree(function, describe_call(path, options), [&] {
    if (destination.fixedShape.empty()) refuse(function, {"the part has no sample axis"});
    // The system names the reason why a file cannot be opened better than MPI does.
    if (communicator.rank() == 0) const SystemFile readable(function, path);
    header = read_npy_header(file.emplace(function, path, path, false));
    shape = npy_shape_for(*file, header, destination, options, false);
  });

  const Partition partition = divide(shape.back());
  const std::string found = join({"a file of ", dtype_name(header.dtype), " of shape ",
                                  header.shape, " for ", describe(partition)});
  communicator.agree(function, found, [&] {
    if (shape.back() != partition.globalSamples()) {
      file->refuse(
          {"has ", shape.back(), " samples, but the partition has ", partition.globalSamples()});
    }
    shape.back() = partition.localSamples();
    if (const index_t room = destination.fixedShape.back(); room >= 0 && room != shape.back()) {
      file->refuse(
          {"gives this rank ", shape.back(), " samples, but the destination needs ", room});
    }
    destination.prepare(shape);
  });
  communicator.agree(function, "its samples", [&] {
    read_npy_samples(*file, header, partition.localRange().begin, options, destination, stream);
  });
  return partition;
}

}  // namespace aether::mpi::detail
