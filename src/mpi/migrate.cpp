#include <aether/algorithm/gather.h>
#include <aether/algorithm/nonzero.h>
#include <aether/mpi/migrate.h>
#include <aether/mpi/peers.h>

#include <cstring>

#include "messages.h"

namespace aether::mpi::detail {
namespace {

constexpr const char* migrate_name = "mpi::migrate";

/// Everything that can fail comes before `commit`, and changes no sample.
class Migrator {
 public:
  Migrator(const Migration& job, const Communicator& communicator, const StreamRef& stream)
      : job_(job),
        communicator_(communicator),
        stream_(stream),
        // Samples without elements still have to be counted.
        recordBytes_(std::max<index_t>(job.format.bytes(), 1)) {}

  void packLeavers() {
    fields_ = job_.fields();
    const index_t samples = check_fields(migrate_name, fields_);
    const Array<index_t> ranks = job_.destinations();
    require_one_for_each(migrate_name, "list of ranks", ranks.samples(), samples);
    keep_ = Array<std::uint8_t>("aether::mpi::migrate::keep", samples, uninitialized);
    assign(keep_, cast<std::uint8_t>(ranks == communicator_.rank()), stream_);
    const Array<index_t> chosen = nonzero(keep_ == 0, stream_);
    const std::vector<index_t> leavers = IndexList(chosen).values;
    const std::vector<index_t> goals = IndexList(aether::gather(ranks, chosen, stream_)).values;
    for (std::size_t k = 0; k < goals.size(); ++k) {
      if (goals[k] >= 0 && goals[k] < communicator_.size()) continue;
      refuse(migrate_name, {"the rank ", goals[k], " of the sample ", leavers[k],
                            " is out of range for ", communicator_.size(), " ranks"});
    }
    const ByRank list = group_by_rank(goals);
    peers_ = list.peers;
    staying_ = samples - std::ssize(leavers);
    records_ = Array<std::byte>("aether::mpi::migrate::records",
                                checked_product(migrate_name, std::ssize(leavers), recordBytes_));
    job_.pack({records_, positions_of(list, leavers)});
    StreamAccess::settle(stream_);
    onDevice() ? stream_.finish() : records_.download();
  }

  /// Records on the device travel only once there is one buffer for all, so first their numbers do.
  std::exception_ptr exchange() {
    std::exception_ptr failure;
    std::vector<Peer> told;
    std::vector<index_t> counts;
    for (const auto& [rank, run] : onDevice() ? peers_ : std::vector<Peer>()) {
      told.push_back({rank, {std::ssize(counts), std::ssize(counts) + 1}});
      counts.push_back(run.end - run.begin);
    }
    arrivals_ =
        onDevice()
            ? exchange_with_peers(communicator_, told, counts.data(), sizeof(index_t), failure)
            : exchange_with_peers(communicator_, peers_, records_.hostView(read).data(),
                                  recordBytes_, failure);
    return failure;
  }

  void makeRoom() {
    index_t bytes = 0;
    for (const Arrival& arrival : arrivals_) bytes += bytesOf(arrival);
    if (!onDevice()) records_ = {};
    arrived_ = Array<std::byte>("aether::mpi::migrate::records", bytes, uninitialized);
    if (!onDevice()) {
      std::byte* next = arrived_.hostView(write).data();
      for (const Arrival& arrival : std::exchange(arrivals_, {})) {
        next = std::ranges::copy(arrival.bytes, next).out;
      }
      arrived_.upload();
    }
    places_ = consecutive_positions(staying_, bytes / recordBytes_);
    Mirror::prepareResize(migrate_name, fields_, staying_ + places_.extent(0));
    erasure_.emplace(migrate_name, fields_, keep_, stream_);
  }

  std::size_t commit() {
    if (onDevice()) moveOnDevice();
    erasure_->apply();
    if (places_.empty()) return 0;
    Mirror::resize(migrate_name, fields_, staying_ + places_.extent(0));
    job_.unpack({arrived_, places_});
    StreamAccess::settle(stream_);
    stream_.finish();
    return places_.samples();
  }

 private:
  bool onDevice() const { return communicator_.takesDeviceBuffers; }

  index_t bytesOf(const Arrival& arrival) const {
    if (!onDevice()) return std::ssize(arrival.bytes);
    index_t count = 0;
    std::memcpy(&count, arrival.bytes.data(), sizeof(count));
    return checked_product(migrate_name, count, recordBytes_);
  }

  void moveOnDevice() {
    std::vector<MPI_Request> requests;
    const auto post = [&](Post way, std::byte* data, index_t bytes, int rank) {
      requests.push_back(post_bytes(way, data, bytes, rank, samples_tag, communicator_.handle()));
    };
    std::byte* next = arrived_.deviceView(write).data();
    for (const Arrival& arrival : arrivals_) {
      post(Post::receive, next, bytesOf(arrival), arrival.rank);
      next += bytesOf(arrival);
    }
    for (const auto& [rank, run] : peers_) {
      post(Post::send, ArrayAccess::deviceView(records_).data() + run.begin * recordBytes_,
           (run.end - run.begin) * recordBytes_, rank);
    }
    wait_all(requests);
  }

  const Migration& job_;
  const Communicator& communicator_;
  const StreamRef& stream_;
  index_t recordBytes_;
  std::vector<Mirror*> fields_;
  Array<std::uint8_t> keep_;
  index_t staying_ = 0;
  std::vector<Peer> peers_;
  /// Of those that leave, and of those that have come.
  Array<std::byte> records_;
  Array<std::byte> arrived_;
  std::vector<Arrival> arrivals_;
  Array<index_t> places_;
  std::optional<Erasure> erasure_;
};

}  // namespace

std::size_t migrate(const Migration& job, MPI_Comm communicator, const StreamRef& stream) {
  const Region region(migrate_name);
  const auto shared = Communicator::of(migrate_name, communicator);
  Migrator migrator(job, *shared, stream);
  shared->agree(migrate_name, job.format.description(), [&] { migrator.packLeavers(); });
  const std::exception_ptr failure = migrator.exchange();
  shared->agree(migrate_name, "room for the new samples", [&] {
    if (failure) std::rethrow_exception(failure);
    migrator.makeRoom();
  });
  return migrator.commit();
}

}  // namespace aether::mpi::detail
