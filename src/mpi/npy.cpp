#include <aether/mpi/npy.h>

#include "shared_file.h"

namespace aether::mpi::detail {
namespace {

std::string describe_call(const std::filesystem::path& path, NpyOptions options) {
  return join({"\"", path.string(), "\"", has(options, samples_first) ? ", samples first" : ""});
}

void save_part(const std::filesystem::path& path, const NpySource* source,
               const std::exception_ptr& failure, const Partition& partition, NpyOptions options,
               const StreamRef& stream) {
  const char* const function = "mpi::save_npy";
  const Communicator& communicator = *communicator_of(partition);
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
                         whole.emplace(function, path, Replacement::Sharing::by_name)
                             .write(0, std::as_bytes(std::span(start)));
                     });
  const std::string temporary = communicator.textOf(0, whole ? whole->temporary().string() : "");
  // Rank 0 cannot sync what other machines have written.
  const bool to_disk =
      !communicator.textOf(0, whole && (whole->replaces() || has(options, durable)) ? "sync" : "")
           .empty();
  std::optional<SharedFile> file;
  communicator.agree(function, "its file",
                     [&] { file.emplace(function, path, temporary, true, communicator.handle()); });
  communicator.agree(function, "its samples", [&] {
    file->moveAndClose(
        [&] {
          write_npy_samples(*source, *file, header, partition.localRange().begin, options, stream);
        },
        to_disk);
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
  // No rank opens the file before all have come, since one of them may just have saved it.
  communicator.agree(function, describe_call(path, options), [&] {
    if (destination.fixedShape.empty()) refuse(function, {"the part has no sample axis"});
  });
  std::optional<SystemFile> file;
  NpyHeader header;
  std::vector<index_t> shape;
  index_t written = 0;
  communicator.agree(function, "its header", [&] {
    header = read_npy_header(file.emplace(function, path));
    shape = npy_shape_for(*file, header, destination, options, false);
    written = file->time();
  });

  // If the path has led to one file on each rank from before this until after, they all have that.
  std::optional<SharedFile> shared;
  communicator.agree(function, "its file",
                     [&] { shared.emplace(function, path, path, false, communicator.handle()); });
  communicator.agree(function, "the same file", [&] {
    if (!file->isCurrent()) file->refuse({"was replaced while the ranks opened it; load it again"});
  });

  const Partition partition = divide(shape.back());
  const std::string found =
      join({"a file of ", dtype_name(header.dtype), " of shape ", header.shape, " and time ",
            written, " for ", describe(partition)});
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
    require_values_fit(*file, header, destination, communicator.rank(), communicator.size());
    StreamAccess::settle(stream);
    destination.prepare(shape);
  });
  communicator.agree(function, "its samples", [&] {
    shared->moveAndClose(
        [&] {
          read_npy_samples(*shared, header, partition.localRange().begin, options, destination,
                           stream);
        },
        false);
  });
  return partition;
}

}  // namespace aether::mpi::detail
