#pragma once

// A failure on a stream belongs to the Arrays that the work was to write, and to all that is
// computed from them, until they are overwritten or a stream has reported it.

#include <aether/exec/stream.h>

#include <mutex>
#include <vector>

namespace aether::detail {

/// Whether some work on a Stream has succeeded, which may not be known yet.
struct Outcome;
using OutcomePtr = std::shared_ptr<const Outcome>;
using Outcomes = std::vector<OutcomePtr>;

/// The outcome of one call, whose work `stream` was given after the ticket `after`, and which read
/// what `inputs` wrote. A failed input fails the stream too. Null if nothing can have failed.
OutcomePtr outcome_of_call(const StreamRef& stream, Ticket after, Outcomes inputs);

/// Fails the Stream if one of `inputs` fails, as if the user's own work on it had.
void pass_failures_on(const StreamRef& stream, Outcomes inputs);

/// Waits for them, and throws the first failure.
void rethrow_failures(const Outcomes& outcomes);

/// On which work the values of one Array depend.
class FailureRecord {
 public:
  bool empty() const;

  /// Adds the outcomes that are unknown or bad. If the user's own work on `borrower` is going to
  /// read the Array, what that work has done to it counts against all that it writes instead.
  void list(Outcomes& doubts, const Queue* borrower = nullptr);

  /// A call writes the Array, or with `whole` overwrites it. Its outcome covers what it has read.
  void write(OutcomePtr outcome, bool whole);
  /// The user's own work on a Stream may write it from now on.
  void lend(const StreamRef& stream, bool on_host);

 private:
  struct Loan {
    std::shared_ptr<Queue> queue;
    /// The Array was lent, or last overwritten, after this ticket.
    Ticket after = 0;
    /// Then a GPU's host work may write it too.
    bool onHost = false;
  };

  mutable std::mutex mutex_;
  OutcomePtr latest_;
  std::vector<Loan> loans_;
};

}  // namespace aether::detail
