#pragma once

// The messages of one exchange of a Halo, which end even if ranks fail or make different calls.

#include <aether/mpi/exchange.h>

#include "messages.h"

namespace aether::mpi::detail {

/// A message's tag is a fingerprint of the call and its number, so a receive takes only what it
/// expects, and never too much. Any other message from that peer ends the receive as a fault. A
/// rank that has failed sends the text of its exception in place of samples.
class Round {
 public:
  /// `number` counts the rounds of this communicator.
  Round(const Communicator& communicator, const char* function, const std::string& arguments,
        index_t number, Reach reach, const std::exception_ptr& failure);

  /// Starts one message for each peer's entries. Without `data`, those that come are dropped.
  void receive(std::span<const Peer> peers, std::byte* data, index_t entry_bytes);
  void send(std::span<const Peer> peers, std::byte* data, index_t entry_bytes);

  /// Whether all messages have ended.
  bool advance();
  void wait();
  /// Once they have, throws unless every sample has come.
  void conclude() const;

 private:
  struct Awaited {
    int rank;
    MPI_Request request = MPI_REQUEST_NULL;
    bool ended = false;
  };

  void advance(Awaited& awaited);
  void pairUp();

  const Communicator& communicator_;
  const char* function_;
  std::string arguments_;
  int tag_;
  std::exception_ptr failure_;
  std::string failureText_;
  std::vector<Awaited> awaited_;
  std::vector<int> addressed_;
  std::vector<MPI_Request> sends_;
  std::optional<Communicator::Vote> vote_;
  MPI_Request voting_ = MPI_REQUEST_NULL;
  /// The lowest peer whose samples did not come, with its failure unless its call differs.
  std::optional<std::pair<int, std::string>> fault_;
};

}  // namespace aether::mpi::detail
