#include "ranks.h"

#include <fcntl.h>
#include <unistd.h>

#ifdef AETHER_HAS_MPI
#include "../mpi/shared_file.h"
#endif

namespace aether::hdf5::detail {

Division division_of(const Decomposition& domain) {
  return {part_of(domain), domain.ranks ? domain.ranks->communicator() : nullptr,
          domain.description()};
}

#ifdef AETHER_HAS_MPI
SharedRanks ranks_of(const char* function, MPI_Comm communicator) {
  const SharedRanks& shared = mpi::detail::Communicator::of(function, communicator);
  return shared->size() > 1 ? shared : nullptr;
}

Division division_of(const mpi::Partition& partition) {
  return {{{partition.globalSamples()}, {partition.localRange().begin}},
          partition.ranks() > 1 ? mpi::detail::communicator_of(partition).get() : nullptr,
          mpi::detail::describe(partition)};
}
#endif

bool Ranks::first() const {
#ifdef AETHER_HAS_MPI
  if (shared) return shared->rank() == 0;
#endif
  return true;
}

void Ranks::agree([[maybe_unused]] const char* function,
                  [[maybe_unused]] std::string_view arguments,
                  const std::function<void()>& work) const {
#ifdef AETHER_HAS_MPI
  if (shared) return shared->agree(function, arguments, work);
#endif
  if (work) work();
}

std::string Ranks::fromFirst(const char* function, const std::function<std::string()>& work) const {
  std::string text;
  agree(function, "its file", [&] {
    if (first()) text = work();
  });
#ifdef AETHER_HAS_MPI
  if (shared) return shared->textOf(0, text);
#endif
  return text;
}

Range Ranks::amongAll(index_t own, index_t& total) const {
  index_t end = total = own;
#ifdef AETHER_HAS_MPI
  if (shared) {
    mpi::detail::complete(MPI_Iscan, &own, &end, 1, MPI_INT64_T, MPI_SUM, shared->handle());
    mpi::detail::complete(MPI_Iallreduce, &own, &total, 1, MPI_INT64_T, MPI_SUM, shared->handle());
  }
#endif
  return {end - own, end};
}

void Ranks::requireSame(const char* function, const Division& division) const {
  if (division.ranks == shared.get()) return;
  refuse(function, {shared && division.part.whole.empty()
                        ? "the file is on several ranks, so give the Partition of the samples"
                        : "the file and the values are on different ranks; give the file the "
                          "communicator of their Partition or Domain"});
}

void Ranks::write(const char* function, const std::filesystem::path& name,
                  const std::filesystem::path& location, bool to_disk,
                  FunctionRef<const Bytes&> write) const {
#ifdef AETHER_HAS_MPI
  if (shared) {
    std::optional<mpi::detail::SharedFile> file;
    agree(function, "its file",
          [&] { file.emplace(function, name, location, true, shared->handle()); });
    return agree(function, "its elements",
                 [&] { file->moveAndClose([&] { write(*file); }, to_disk); });
  }
#endif
  WritableFile file(function, name, location);
  write(file);
  file.close(to_disk);
}

WritableFile::WritableFile(const char* function, const std::filesystem::path& name,
                           const std::filesystem::path& location)
    : SystemFile(function, name, Unopened{}) {
  descriptor = ::open(location.c_str(), O_RDWR | O_CLOEXEC);
  check(descriptor >= 0, "write");
}

void WritableFile::reserve(index_t bytes) const {
  const index_t old = size();
  if (bytes <= old) return;
#ifdef __linux__
  if (::fallocate(descriptor, 0, old, bytes - old) == 0) return;
  check(errno == EOPNOTSUPP, "write");
#endif
  check(::ftruncate(descriptor, bytes) == 0, "write");
}

void WritableFile::close(bool to_disk) {
  check(!to_disk || ::fsync(descriptor) == 0, "write");
  check(::close(std::exchange(descriptor, -1)) == 0, "write");
}

}  // namespace aether::hdf5::detail
