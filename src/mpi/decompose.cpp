#include <aether/mpi/decompose.h>

#include "npy_parts.h"
#include "round.h"

namespace aether::mpi::detail {
namespace {

/// An MPI operation on one value of some bytes, whose type carries the function.
class Joining {
 public:
  using Join = FunctionRef<void*, const void*>;

  Joining(std::size_t bytes, Join& join) {
    check_mpi(MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type));
    check_mpi(MPI_Type_commit(&type));
    check_mpi(MPI_Type_set_attr(type, key(), &join));
    check_mpi(MPI_Op_create(apply, 0, &operation));
  }
  Joining(const Joining&) = delete;
  Joining& operator=(const Joining&) = delete;
  ~Joining() {
    MPI_Op_free(&operation);
    MPI_Type_free(&type);
  }

  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op operation = MPI_OP_NULL;

 private:
  static int key() {
    static const int made = [] {
      int number = MPI_KEYVAL_INVALID;
      check_mpi(
          MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &number, nullptr));
      return number;
    }();
    return made;
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
  static void apply(void* other, void* into, int* count, MPI_Datatype* of) {
    Join* join = nullptr;
    int found = 0;
    MPI_Type_get_attr(*of, key(), static_cast<void*>(&join), &found);
    if (*count > 0) (*join)(into, other);
  }
};

std::vector<Peer> to_peers(std::span<const GhostMessage> messages) {
  std::vector<Peer> peers;
  for (const auto& [rank, bytes] : messages) peers.push_back({rank, bytes});
  return peers;
}

class DomainRanks final : public GridRanks {
 public:
  DomainRanks(std::shared_ptr<const Communicator> communicator, std::string description)
      : communicator_(std::move(communicator)),
        channel_(communicator_->newChannel()),
        description_(std::move(description)) {}

  const void* communicator() const override { return communicator_.get(); }
  bool takesDeviceBuffers() const override { return communicator_->takesDeviceBuffers; }

  void begin(const GhostRound& round) override {
    require_mpi(round.function);
    if (round_) refuse(round.function, {"another thread is filling ghosts of the same Domain"});
    if (outOfStep_) {
      refuse(round.function, {"an earlier call was not made by all ranks; decompose again"});
    }
    round_.emplace(*communicator_, channel_, round.function, round.what, rounds_++,
                   Reach::neighbours, round.failure);
    round_->receive(to_peers(round.receives), round.inbox, 1);
    round_->send(to_peers(round.sends), round.outbox, 1);
  }

  void end() override {
    const std::exception_ptr failure = failure_of([&] {
      round_->wait();
      outOfStep_ = round_->abandoned();
      round_->conclude();
    });
    round_.reset();
    if (failure) std::rethrow_exception(failure);
  }

  void combine(const char* function, std::string_view label, FunctionRef<> work,
               std::span<std::byte> value, Joining::Join joined) const override {
    require_mpi(function);
    const std::exception_ptr failure = failure_of(work);
    communicator_->agree(
        function, join({"\"", label, "\" of ", value.size(), " bytes for ", description_}), [&] {
          if (failure) std::rethrow_exception(failure);
        });
    const Joining joining(value.size(), joined);
    complete(MPI_Iallreduce, MPI_IN_PLACE, value.data(), 1, joining.type, joining.operation,
             communicator_->handle());
  }

  void save(const std::filesystem::path& path,
            FunctionRef<FunctionRef<const NpySource&>> with_source, const NpyPart& part,
            NpyOptions options, const StreamRef& stream) const override {
    save_parts("save_npy", path, *communicator_, with_source, part, description_, options, stream);
  }

  void load(const std::filesystem::path& path, const NpyDestination& destination,
            const NpyPart& part, NpyOptions options, const StreamRef& stream) const override {
    const Region region("load_npy");
    PartsLoader("load_npy", path, *communicator_, destination, part, options)
        .load(part, description_, stream, [] {});
  }

 private:
  std::shared_ptr<const Communicator> communicator_;
  Channel channel_;
  std::string description_;
  index_t rounds_ = 0;
  std::optional<Round> round_;
  bool outOfStep_ = false;
};

}  // namespace

std::shared_ptr<const Decomposition> decompose(DomainShape shape, MPI_Comm communicator) {
  const char* const function = "mpi::decompose";
  const Region region(function);
  const auto shared = Communicator::of(function, communicator);
  shared->agree(function, shape.description(), [&] {
    check_domain(function, shape);
    shape.split = choose_split(function, shape, shared->size());
  });
  const auto domain = std::make_shared<const Decomposition>(
      shape, shared->rank(),
      shared->size() > 1 ? std::make_unique<DomainRanks>(shared, shape.description()) : nullptr);
  for (int code = 0; code < 27; ++code) {
    const int rank = domain->neighbour({code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1});
    if (rank >= 0 && rank != domain->rank) shared->ballot().notices().addNeighbour(rank);
  }
  return domain;
}

}  // namespace aether::mpi::detail
