#pragma once

// A Halo without its types: who sends what to whom, and the buffers.

#include <aether/mpi/partition.h>
#include <aether/mpi/peers.h>
#include <aether/mpi/records.h>

namespace aether::mpi {

/// Which memory a Halo hands to MPI.
enum class Route {
  /// Page-locked host memory, to and from which it copies. Works with every MPI.
  through_host,
  /// Device memory. In a GPU build, only for an MPI that is GPU-aware.
  gpu_aware,
  /// Device memory if MPI [says that it takes it](mpi.md#exchange-ghosts), and otherwise the
  /// host's.
  automatic,
};

/// Which ranks take part in each exchange of a Halo.
enum class Reach {
  /// All, through one allreduce: a failure anywhere throws everywhere.
  all_ranks,
  /// Only those that exchange samples: a failure throws there and where its samples were due.
  neighbours,
};

/// What one exchange moves to and from one rank, as `Halo::traffic` returns it. Samples that the
/// rank sends to itself count too.
struct HaloTraffic {
  /// One for each rank that has ghosts of this rank's samples.
  std::size_t messagesSent = 0;
  /// One for each rank that owns any of this rank's ghosts.
  std::size_t messagesReceived = 0;
  /// The bytes of the samples in all messages sent.
  std::size_t bytesSent = 0;
  /// The bytes of the samples in all messages received.
  std::size_t bytesReceived = 0;
};

namespace detail {

class Round;

/// Refuses fields to be written that are null or share memory.
void check_destinations(const char* function, std::span<const Footprint> fields);

class Exchange {
 public:
  /// From the owners to the ghosts, or back.
  enum class Way { fetch, add };

  /// Enqueues the kernels that empty a parcel.
  using Unpacker = std::function<void(const Parcel&, const StreamRef&)>;
  /// Checks the operands, fills a parcel, and returns what will empty the other.
  using Packer = std::function<Unpacker(const Parcel&)>;

  struct Settings {
    /// Gives the format of the Halo's own type, or throws.
    std::function<RecordFormat()> format;
    Route route;
    Reach reach;
  };

  /// From the global indices that this rank needs.
  Exchange(const Partition& partition, std::span<const index_t> needed, const Settings& settings);
  /// From the samples that it sends, out of `owned`, and the rank of each.
  Exchange(index_t owned, std::span<const index_t> samples, std::span<const index_t> ranks,
           MPI_Comm communicator, const Settings& settings);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  static const char* nameOf(Way way) {
    return way == Way::fetch ? "mpi::Halo::begin" : "mpi::Halo::beginAdd";
  }

  /// Refuses fields whose samples are not of the shape `components`, or of the wrong number.
  void checkShapes(Way way, std::span<const index_t> components, const Footprint& from,
                   const Footprint& to) const;

  /// If `pack` throws, `end` does.
  void begin(Way way, const RecordFormat& format, const Packer& pack, const StreamRef& stream);
  bool ready();
  void end(const StreamRef& stream);

  const RecordFormat& ownFormat() const { return ownFormat_; }
  index_t ghosts() const { return ghosts_.positions.extent(0); }
  HaloTraffic traffic() const;
  TransferStats transferStats() const;

 private:
  /// The owned samples that others hold as ghosts, or this rank's ghosts. The records of each peer
  /// are a run of the buffer.
  struct Border {
    std::vector<Peer> peers;
    Array<index_t> positions;
    Array<std::byte> buffer;
  };

  /// Tells each peer its entries of `told`, and lets `learn` set up the other border from what has
  /// come. Then it allocates.
  void connect(std::span<const Peer> peers, std::span<const index_t> told,
               FunctionRef<const std::vector<Arrival>&> learn);
  Side handedSide() const { return route_ == Route::gpu_aware ? Side::device : Side::host; }
  /// Sizes the buffer for records of so many bytes, and returns the side of it that MPI gets.
  const BufferPtr& handedBuffer(Border& border, index_t record_bytes) const;

  std::shared_ptr<const Communicator> communicator_;
  Channel channel_;
  Route route_;
  Reach reach_;
  RecordFormat ownFormat_;
  index_t ownedSamples_;
  Border owned_;
  Border ghosts_;
  std::optional<Array<index_t>> ownedInOrder_;  // Made for the first addition.
  index_t rounds_ = 0;
  /// Whether it has begun an exchange that some rank never did.
  bool outOfStep_ = false;

  // Between begin and end.
  std::unique_ptr<Round> round_;
  Way way_ = Way::fetch;
  Unpacker unpack_;
};

}  // namespace detail
}  // namespace aether::mpi
