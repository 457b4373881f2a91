#include <aether/algorithm/argsort.h>
#include <aether/mpi/exchange.h>

#include <cstring>

#include "round.h"

namespace aether::mpi::detail {
namespace {

constexpr const char* halo_name = "mpi::Halo";

void require_below(const char* function, const char* what, std::span<const index_t> values,
                   index_t count, const char* counted) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k] >= 0 && values[k] < count) continue;
    refuse(function, {"the ", what, " ", values[k], " at position ", k, " is out of range for ",
                      count, " ", counted});
  }
}

/// In place of no stream, a GPU's default instance, for whose transfers the host does not wait.
StreamRef without_waiting(const StreamRef& stream) {
  return gpu_build && !stream.deferred() ? StreamRef(StreamAccess::space(stream)) : stream;
}

/// Agrees on the arguments, and returns the format of the Halo's own type.
RecordFormat agree_on_halo(const Communicator& communicator, const char* function,
                           const std::string& samples, const Exchange::Settings& settings,
                           const std::function<void()>& prepare) {
  RecordFormat format;
  const std::exception_ptr failure = failure_of([&] { format = settings.format(); });
  const char* const reach = settings.reach == Reach::neighbours ? " among neighbours" : "";
  communicator.agree(function, join({samples, " of ", format.description(), reach}), [&] {
    if (failure) std::rethrow_exception(failure);
    prepare();
  });
  return format;
}

}  // namespace

void check_destinations(const char* function, std::span<const Footprint> fields) {
  for (std::size_t k = 0; k < fields.size(); ++k) {
    check_operands(function, std::array{view_operand<DeviceSpace>("view of the destination",
                                                                  fields[k], Intent::write)});
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      if (!may_overlap(fields[earlier], fields[k])) continue;
      refuse(function, {"fields ", earlier, " and ", k, " of the destination share memory"});
    }
  }
}

Exchange::Exchange(const Partition& partition, std::span<const index_t> needed,
                   const Settings& settings)
    : communicator_(communicator_of(partition)),
      route_(settings.route),
      reach_(settings.reach),
      ownedSamples_(partition.localSamples()) {
  const Region region(halo_name);
  // Each owner is told which of its samples to send, by their local indices.
  std::vector<index_t> at_owner;
  ownFormat_ = agree_on_halo(*communicator_, halo_name, describe(partition), settings, [&] {
    require_below(halo_name, "index", needed, partition.globalSamples(), "samples");
    std::vector<index_t> owners;
    for (const index_t global : needed) owners.push_back(partition.owner(global));
    const ByRank list = group_by_rank(owners);
    for (const index_t k : list.order) {
      at_owner.push_back(needed[k] - partition.rangeOf(static_cast<int>(owners[k])).begin);
    }
    ghosts_ = {list.peers, positions_of(list), {}};
  });
  connect(ghosts_.peers, at_owner, [&](const std::vector<Arrival>& arrivals) {
    index_t end = 0;
    for (const auto& [rank, bytes] : arrivals) {
      const index_t begin = std::exchange(end, end + std::ssize(bytes) / index_t{sizeof(index_t)});
      owned_.peers.push_back({rank, {begin, end}});
    }
    owned_.positions = Array<index_t>("aether::mpi::positions", end, uninitialized);
    auto* next = reinterpret_cast<std::byte*>(owned_.positions.hostView(write).data());
    for (const Arrival& arrival : arrivals) next = std::ranges::copy(arrival.bytes, next).out;
  });
}

Exchange::Exchange(index_t owned, std::span<const index_t> samples, std::span<const index_t> ranks,
                   MPI_Comm communicator, const Settings& settings)
    : route_(settings.route), reach_(settings.reach), ownedSamples_(owned) {
  const char* const function = "mpi::Halo::fromSends";
  const Region region(function);
  communicator_ = Communicator::of(function, communicator);
  // Each peer is told how many samples will come.
  std::vector<Peer> told;
  std::vector<index_t> counts;
  ownFormat_ = agree_on_halo(*communicator_, function, "samples", settings, [&] {
    if (owned < 0) refuse(function, {"the number of owned samples, ", owned, ", is negative"});
    if (samples.size() != ranks.size()) {
      refuse(function, {"there are ", ranks.size(), " ranks for ", samples.size(), " samples"});
    }
    require_below(function, "index", samples, owned, "samples");
    require_below(function, "rank", ranks, communicator_->size(), "ranks");
    const ByRank list = group_by_rank(ranks);
    for (const auto& [rank, run] : list.peers) {
      told.push_back({rank, {std::ssize(counts), std::ssize(counts) + 1}});
      counts.push_back(run.end - run.begin);
    }
    owned_ = {list.peers, positions_of(list, samples), {}};
  });
  connect(told, counts, [&](const std::vector<Arrival>& arrivals) {
    index_t end = 0;
    for (const auto& [rank, bytes] : arrivals) {
      index_t count = 0;
      std::memcpy(&count, bytes.data(), sizeof(count));
      ghosts_.peers.push_back({rank, {end, end + count}});
      end += count;
    }
    ghosts_.positions = consecutive_positions(0, end);
  });
}

void Exchange::connect(std::span<const Peer> peers, std::span<const index_t> told,
                       FunctionRef<const std::vector<Arrival>&> learn) {
  const Communicator& shared = *communicator_;
  if (route_ == Route::automatic) {
    route_ = shared.takesDeviceBuffers ? Route::gpu_aware : Route::through_host;
  }
  std::exception_ptr failure;
  const auto arrivals = exchange_with_peers(shared, peers, told.data(), sizeof(index_t), failure);
  shared.agree(halo_name, "its buffers", [&] {
    if (failure) std::rethrow_exception(failure);
    learn(arrivals);
    for (Border* border : {&owned_, &ghosts_}) {
      const index_t bytes =
          checked_product(halo_name, border->positions.extent(0), ownFormat_.bytes());
      border->buffer = Array<std::byte>("aether::mpi::Halo::buffer", bytes, pinned);
      handedBuffer(*border, ownFormat_.bytes());
    }
  });
  channel_ = shared.newChannel();
  if (reach_ != Reach::neighbours) return;
  for (const Border* border : {&owned_, &ghosts_}) {
    for (const Peer& peer : border->peers) shared.ballot().notices().addNeighbour(peer.rank);
  }
}

Exchange::~Exchange() {
  if (round_ && !mpi_finalized()) failure_of([&] { round_->wait(); });
}

const BufferPtr& Exchange::handedBuffer(Border& border, index_t record_bytes) const {
  const index_t bytes = checked_product(halo_name, border.positions.extent(0), record_bytes);
  if (border.buffer.extent(0) != bytes) border.buffer.resize(bytes);
  return ArrayAccess::mirror(border.buffer)->buffer(handedSide());
}

void Exchange::checkShapes(Way way, std::span<const index_t> components, const Footprint& from,
                           const Footprint& to) const {
  const auto require = [&](const char* name, const Footprint& given, index_t samples) {
    std::vector<index_t> expected(components.begin(), components.end());
    expected.push_back(samples);
    if (!std::ranges::equal(given.shape(), expected)) {
      refuse(nameOf(way),
             {"the shape of the ", name, " is ", given.shape(), ", but must be ", expected});
    }
  };
  const bool fetches = way == Way::fetch;
  require(fetches ? "source" : "owned samples", fetches ? from : to, ownedSamples_);
  require("ghosts", fetches ? to : from, ghosts());
}

void Exchange::begin(Way way, const RecordFormat& format, const Packer& pack,
                     const StreamRef& stream) {
  const char* const function = nameOf(way);
  const Region region(function);
  require_mpi(function);
  require_kokkos(function);
  if (round_) refuse(function, {"an exchange is pending; call end first"});
  Border& from = way == Way::fetch ? owned_ : ghosts_;
  Border& to = way == Way::fetch ? ghosts_ : owned_;
  BufferPtr outbox;
  std::byte* inbox = nullptr;
  std::exception_ptr failure = failure_of([&] {
    if (outOfStep_) {
      refuse(function, {"an earlier exchange was not begun by all ranks; build the Halo again"});
    }
    // MPI writes this buffer next, which the last unpacking may still be reading.
    std::byte* const room = handedBuffer(to, format.bytes())->data();
    ArrayAccess::mirror(to.buffer)->prepare(function, handedSide(), Intent::write, stream);
    inbox = room;
    if (way == Way::add && !ownedInOrder_) ownedInOrder_ = argsort(owned_.positions, stream);
    outbox = handedBuffer(from, format.bytes());
    unpack_ = pack({from.buffer, from.positions});
    if (route_ == Route::through_host && !from.peers.empty()) {
      from.buffer.download(without_waiting(stream));
    }
  });
  const std::exception_ptr late = failure_of([&] {
    StreamAccess::settle(stream);
    if (!from.peers.empty() || !to.peers.empty()) stream.finish();
  });
  if (!failure) failure = late;
  // A rank that failed still sends and receives, so the others finish, and then learn of it.
  way_ = way;
  round_ = std::make_unique<Round>(*communicator_, channel_, function, format.description(),
                                   rounds_++, reach_, failure);
  round_->receive(to.peers, inbox, format.bytes());
  round_->send(from.peers, outbox, format.bytes());
}

bool Exchange::ready() {
  require_mpi("mpi::Halo::ready");
  return !round_ || round_->advance();
}

void Exchange::end(const StreamRef& stream) {
  const Region region("mpi::Halo::end");
  require_mpi("mpi::Halo::end");
  if (!round_) refuse("mpi::Halo::end", {"no exchange is pending; call begin first"});
  round_->wait();
  outOfStep_ = outOfStep_ || round_->abandoned();
  const Unpacker unpack = std::exchange(unpack_, {});
  std::exchange(round_, nullptr)->conclude();
  Border& arrived = way_ == Way::fetch ? ghosts_ : owned_;
  if (route_ == Route::through_host && !arrived.peers.empty()) {
    arrived.buffer.upload(without_waiting(stream));
  }
  unpack(way_ == Way::fetch ? Parcel{ghosts_.buffer, ghosts_.positions, true}
                            : Parcel{owned_.buffer, owned_.positions, false, &*ownedInOrder_},
         stream);
  if (!arrived.peers.empty()) stream.finish();
}

HaloTraffic Exchange::traffic() const {
  const auto bytes = [&](const Border& border) {
    return border.positions.samples() * static_cast<std::size_t>(ownFormat_.bytes());
  };
  return {owned_.peers.size(), ghosts_.peers.size(), bytes(owned_), bytes(ghosts_)};
}

TransferStats Exchange::transferStats() const {
  const TransferStats a = owned_.buffer.transferStats();
  const TransferStats b = ghosts_.buffer.transferStats();
  return {a.uploads + b.uploads, a.downloads + b.downloads, a.bytesUploaded + b.bytesUploaded,
          a.bytesDownloaded + b.bytesDownloaded};
}

}  // namespace aether::mpi::detail
