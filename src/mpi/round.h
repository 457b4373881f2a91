#pragma once

// The messages of one exchange of a Halo, which end even if ranks fail or make different calls.

#include <aether/mpi/exchange.h>

#include "ballot.h"

namespace aether::mpi::detail {

/// A message's tag is a fingerprint of the call and its number, so a receive takes only what it
/// expects, and never too much. Any other message from that peer on the Halo's channel ends the
/// receive as a fault. A rank that has failed sends the text of its exception in place of samples.
class Round {
 public:
  /// `number` counts the rounds of this channel.
  Round(const Communicator& communicator, const Channel& channel, const char* function,
        std::string arguments, index_t number, Reach reach, const std::exception_ptr& failure);
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;
  ~Round();

  /// Starts one message for each peer's entries. Without `data`, those that come are dropped.
  void receive(std::span<const Peer> peers, std::byte* data, index_t entry_bytes);
  /// `buffer` is null after a failure.
  void send(std::span<const Peer> peers, const BufferPtr& buffer, index_t entry_bytes);

  /// Whether all messages have ended.
  bool advance();
  void wait();
  /// Whether they have been given up, since some rank will never take part.
  bool abandoned() const { return abandoned_; }
  /// Once they have ended, throws unless every sample has come.
  void conclude() const;

 private:
  struct Message {
    int rank;
    MPI_Request request = MPI_REQUEST_NULL;
    bool ended = false;
  };

  /// `blocked` says that this rank can make no other call until they end.
  bool advanceMessages(bool blocked);
  std::optional<Envelope> unexpected(int peer) const;
  void advance(Message& awaited);
  void pairUp();
  void lookForAbsentPeer(bool blocked);
  void abandon();
  MPI_Comm handle() const { return channel_.carrier->duplicate.handle(); }
  int failureTag() const { return channel_.firstTag; }

  const Communicator& communicator_;
  const Channel& channel_;
  const char* function_;
  std::string arguments_;
  /// What the Notices call it, if it has no Motion.
  std::int64_t name_ = 0;
  int tag_;
  std::exception_ptr failure_;
  std::shared_ptr<std::string> failureText_;
  BufferPtr outbox_;
  std::vector<Message> awaited_;
  std::vector<Message> sends_;
  std::optional<Motion> motion_;
  bool paired_ = false;
  Patience patience_;
  /// Whether to spend time on finding out why the messages have not come.
  bool overdue_ = false;
  /// A peer that seems absent, and at how many looks in a row.
  std::optional<int> absent_;
  std::size_t looks_ = 0;
  bool abandoned_ = false;
  /// The lowest peer whose samples did not come, with its failure unless its call differs.
  std::optional<std::pair<int, std::string>> fault_;
};

}  // namespace aether::mpi::detail
