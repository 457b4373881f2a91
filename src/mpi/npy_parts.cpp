#include "npy_parts.h"

namespace aether::mpi::detail {
namespace {

std::string describe_call(const std::filesystem::path& path, NpyOptions options) {
  return join({"\"", path.string(), "\"", has(options, samples_first) ? ", samples first" : ""});
}

void save_part(const char* function, const std::filesystem::path& path,
               const Communicator& communicator, const NpySource* source,
               const std::exception_ptr& failure, const NpyPart& part, const std::string& division,
               NpyOptions options, const StreamRef& stream) {
  NpyHeader header;
  communicator.agree(function, join({describe_call(path, options), " and ", division}), [&] {
    if (failure) std::rethrow_exception(failure);
    header = npy_header_for(*source, part, options);
  });

  // Ranks may have different layouts.
  header.fortranOrder = communicator.textOf(0, header.fortranOrder ? "F" : "C") == "F";
  const std::string start = npy_header_bytes(header);
  header.offset = std::ssize(start);
  const std::span shape = source->samples.elements.footprint.shape();
  std::optional<Replacement> whole;
  communicator.agree(function,
                     join({dtype_name(source->dtype), " of shape ",
                           shape.first(shape.size() - part.origin.size())}),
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
    file->moveAndClose([&] { write_npy_samples(*source, *file, header, part, options, stream); },
                       to_disk);
  });
  communicator.agree(function, "its name", [&] {
    if (whole) whole->commit(has(options, durable));
  });
}

}  // namespace

void save_parts(const char* function, const std::filesystem::path& path,
                const Communicator& communicator,
                FunctionRef<FunctionRef<const NpySource&>> with_source, const NpyPart& part,
                const std::string& division, NpyOptions options, const StreamRef& stream) {
  bool reached = false;
  const std::exception_ptr failure = failure_of([&] {
    with_source([&](const NpySource& source) {
      reached = true;
      save_part(function, path, communicator, &source, nullptr, part, division, options, stream);
    });
  });
  // An expression that could not be evaluated has failed on this rank alone.
  if (!reached)
    save_part(function, path, communicator, nullptr, failure, part, division, options, stream);
  if (failure) std::rethrow_exception(failure);
}

PartsLoader::PartsLoader(const char* function, const std::filesystem::path& path,
                         const Communicator& communicator, const NpyDestination& destination,
                         const NpyPart& part, NpyOptions options)
    : function_(function),
      communicator_(communicator),
      destination_(destination),
      options_(options) {
  // No rank opens the file before all have come, since one of them may just have saved it.
  communicator.agree(function, describe_call(path, options), [&] {
    if (destination.fixedShape.empty()) refuse(function, {"the part has no sample axis"});
  });
  communicator.agree(function, "its header", [&] {
    header_ = read_npy_header(file_.emplace(function, path));
    std::vector<index_t> fixed = destination.fixedShape;
    if (part.whole.empty()) fixed.back() = -1;
    shape_ = npy_shape_for(*file_, header_, destination, fixed, part, options);
    written_ = file_->time();
  });

  // If the path has led to one file on each rank from before this until after, they all have that.
  communicator.agree(function, "its file",
                     [&] { shared_.emplace(function, path, path, false, communicator.handle()); });
  communicator.agree(function, "the same file", [&] {
    if (!file_->isCurrent())
      file_->refuse({"was replaced while the ranks opened it; load it again"});
  });
}

void PartsLoader::load(const NpyPart& part, const std::string& division, const StreamRef& stream,
                       FunctionRef<> prepare) {
  const std::string found = join({"a file of ", dtype_name(header_.dtype), " of shape ",
                                  header_.shape, " and time ", written_, " for ", division});
  communicator_.agree(function_, found, [&] {
    prepare();
    require_values_fit(*file_, header_, destination_, communicator_.rank(), communicator_.size());
    StreamAccess::settle(stream);
  });
  communicator_.agree(function_, "its samples", [&] {
    shared_->moveAndClose(
        [&] { read_npy_samples(*shared_, header_, part, options_, destination_, stream); }, false);
  });
}

}  // namespace aether::mpi::detail
