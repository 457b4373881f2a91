#include "shared_file.h"

#include <fcntl.h>
#include <unistd.h>

namespace aether::mpi::detail {
namespace {

/// The bytes of some runs, each at `place(run)`.
class RunsType {
 public:
  template <class Place>
  RunsType(std::span<const FileRun> runs, const Place& place) {
    if (runs.empty()) return;
    std::vector<int> lengths;
    std::vector<MPI_Aint> places;
    for (const FileRun& run : runs) {
      lengths.push_back(static_cast<int>(run.bytes.size()));
      places.push_back(place(run));
    }
    check_mpi(MPI_Type_create_hindexed(static_cast<int>(runs.size()), lengths.data(), places.data(),
                                       MPI_BYTE, &type));
    check_mpi(MPI_Type_commit(&type));
  }
  RunsType(const RunsType&) = delete;
  RunsType& operator=(const RunsType&) = delete;
  ~RunsType() {
    if (type != MPI_BYTE) MPI_Type_free(&type);
  }

  MPI_Datatype type = MPI_BYTE;
};

constexpr index_t no_offset = std::numeric_limits<index_t>::max();

/// ROMIO passes a call's bytes through its buffers in turns, and a rank whose turn fails leaves the
/// others waiting for the next. So a call gets no more than fits in one.
index_t bytes_of_one_turn(MPI_File file) {
  MPI_Info hints = MPI_INFO_NULL;
  check_mpi(MPI_File_get_info(file, &hints));
  const auto hint = [&](const char* key, index_t otherwise) {
    std::array<char, 32> text{};
    int found = 0;
    MPI_Info_get(hints, key, text.size() - 1, text.data(), &found);
    const index_t value = std::strtoll(text.data(), nullptr, 10);
    return value > 0 ? value : otherwise;
  };
  const index_t bytes = hint("cb_buffer_size", index_t{1} << 40) / 2 * hint("cb_nodes", 1);
  MPI_Info_free(&hints);
  return std::max<index_t>(bytes, 1);
}

}  // namespace

SharedFile::SharedFile(const char* function, const std::filesystem::path& name,
                       const std::filesystem::path& location, bool writes, MPI_Comm communicator)
    : File(function, name), writes_(writes), communicator_(communicator) {
  // MPI takes what comes before a colon for the name of a file system, so it gets another name.
  const bool has_colon = location.native().find(':') != std::string::npos;
  const int alias =
      has_colon ? ::open(location.c_str(), (writes ? O_WRONLY : O_RDONLY) | O_CLOEXEC) : -1;
  const std::string opened = has_colon ? join({"/dev/fd/", alias}) : location.string();
  const int status =
      MPI_File_open(communicator, opened.c_str(), writes ? MPI_MODE_WRONLY : MPI_MODE_RDONLY,
                    MPI_INFO_NULL, &handle_);
  if (alias >= 0) ::close(alias);
  check(status);
  MPI_File_set_errhandler(handle_, MPI_ERRORS_RETURN);
  window_ = bytes_of_one_turn(handle_);
}

SharedFile::~SharedFile() {
  if (handle_ != MPI_FILE_NULL) MPI_File_close(&handle_);
}

void SharedFile::check(int status) const {
  if (status != MPI_SUCCESS) check_mpi(status, cannot(writes_ ? "write" : "read"));
}

index_t SharedFile::lowestOffset(index_t own) const {
  complete(MPI_Iallreduce, MPI_IN_PLACE, &own, 1, MPI_INT64_T, MPI_MIN, communicator_);
  return own;
}

void SharedFile::moveAll(std::span<const FileRun> runs) const {
  std::vector<FileRun> within;
  for (index_t done = 0; !runs.empty(); within.clear()) {
    const index_t end = lowestOffset(runs.front().offset + done) + window_;
    while (!runs.empty() && runs.front().offset + done < end) {
      const auto& [offset, bytes] = runs.front();
      const index_t length = std::min(std::ssize(bytes), end - offset) - done;
      within.push_back({offset + done, bytes.subspan(done, length)});
      done += length;
      if (done < std::ssize(bytes)) break;
      runs = runs.subspan(1);
      done = 0;
    }
    moveTogether(within);
  }
}

void SharedFile::moveTogether(std::span<const FileRun> runs) const {
  const FileRun first = runs.empty() ? FileRun{} : runs.front();
  const RunsType in_file(runs, [&](const FileRun& run) { return run.offset - first.offset; });
  const RunsType in_memory(
      runs, [&](const FileRun& run) { return run.bytes.data() - first.bytes.data(); });
  const int count = runs.empty() ? 0 : 1;
  check(MPI_File_set_view(handle_, first.offset, MPI_BYTE, in_file.type, "native", MPI_INFO_NULL));
  MPI_Status status;
  errno = 0;
  check(writes_
            ? MPI_File_write_at_all(handle_, 0, first.bytes.data(), count, in_memory.type, &status)
            : MPI_File_read_at_all(handle_, 0, first.bytes.data(), count, in_memory.type, &status));
  const int error = errno;
  int moved = 0;
  if (count > 0) check(MPI_Get_count(&status, in_memory.type, &moved));
  // Some MPIs report a failure only so.
  if (moved != count) {
    throw std::system_error(error != 0 ? error : EIO, std::generic_category(),
                            cannot(writes_ ? "write" : "read"));
  }
}

void SharedFile::moveAndClose(FunctionRef<> move, bool to_disk) {
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    const std::exception_ptr thrown = failure_of(step);
    if (!failure) failure = thrown;
  };
  attempt(move);
  while (lowestOffset(no_offset) != no_offset) attempt([&] { moveTogether({}); });
  if (to_disk) attempt([&] { check(MPI_File_sync(handle_)); });
  attempt([&] { check(MPI_File_close(&handle_)); });
  handle_ = MPI_FILE_NULL;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace aether::mpi::detail
