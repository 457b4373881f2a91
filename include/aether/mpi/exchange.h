#pragma once

// A Halo without its types: who sends what to whom, the buffers, and the messages.

#include <aether/array/array.h>
#include <aether/mpi/partition.h>

#include <vector>

namespace aether::mpi {

/// Which memory a Halo hands to MPI.
enum class Route {
  /// Page-locked host memory, to and from which it copies. Works with every MPI.
  through_host,
  /// Device memory. In a GPU build, only for an MPI that is GPU-aware.
  gpu_aware,
};

/// What one exchange moves to and from one rank.
struct HaloTraffic {
  std::size_t messagesSent = 0;
  std::size_t messagesReceived = 0;
  std::size_t bytesSent = 0;
  std::size_t bytesReceived = 0;
};

namespace detail {

/// Whole samples, one after another. Sample k belongs at `positions[k]`.
struct Parcel {
  Array<std::byte>& buffer;
  const Array<index_t>& positions;
};

class Exchange {
 public:
  /// Enqueues the kernel that fills or empties a parcel.
  using Packer = std::function<void(const Parcel&, const StreamRef&)>;

  Exchange(const Partition& partition, std::span<const index_t> needed, const std::string& type,
           index_t element_size, std::span<const index_t> components, Route route);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  /// Refuses operands of the wrong shape.
  void checkShapes(const Footprint& source, const Footprint& ghosts) const;

  /// `prepare` packs, and returns what will unpack. If it throws, `end` does so on every rank.
  void begin(const std::function<Packer(const Parcel&)>& prepare, const StreamRef& stream);
  bool ready();
  void end(const StreamRef& stream);

  index_t ghosts() const { return incoming_.positions.extent(0); }
  HaloTraffic traffic() const;
  TransferStats transferStats() const;

 private:
  /// The samples of each peer are a run of the buffer.
  struct Direction {
    struct Peer {
      int rank;
      Range samples;
    };
    std::vector<Peer> peers;
    Array<index_t> positions;
    Array<std::byte> buffer;
    std::byte* handed = nullptr;  // The side of the buffer that MPI gets.
  };

  void plan(const Partition& partition, std::span<const index_t> needed);
  void post(const Direction& direction, std::byte* data, index_t sample_bytes, bool sends);

  std::optional<Communicator> communicator_;  // Its own, so Halos may begin and end in any order.
  Route route_;
  std::vector<index_t> sourceShape_;
  index_t sampleBytes_ = 0;
  Direction outgoing_;
  Direction incoming_;

  // Between begin and end.
  bool pending_ = false;
  std::vector<MPI_Request> requests_;
  Packer unpack_;
  std::exception_ptr failure_;
  int firstFailed_ = 0;
};

}  // namespace detail
}  // namespace aether::mpi
