// Planted faults, which only a CPU build with AETHER_CHECK_TEAMS may run.

#include <support/arrays.h>

#if defined(AETHER_CHECK_TEAMS) && !defined(AETHER_DETAIL_HAS_GPU)

namespace team_checker_tests {

using namespace aether;

using Tile = Item<float, 8>;
using Workers = Team<float, Item<float, 3>, Tile>;

/// Runs `body(team, scratch)` after the scratch has been filled.
template <class Body>
void run(const Body& body) {
  parallel_for("planted", teams<float, Item<float, 3>, Tile>(40), [&](Workers team) {
    const auto q = scratch<1>(team);
    team.forEach(8, [&](int i) { q(i) = i; });
    body(team, q);
  });
}

#define EXPECT_FAULT(body, text)                                                                 \
  EXPECT_THROWS_WITH(run([&]([[maybe_unused]] Workers team, [[maybe_unused]] auto q) { body; }), \
                     std::logic_error, text)

TEST(CheckedTeams, FindAMissingBarrierEveryTime) {
  for (int repeat = 0; repeat < 20; ++repeat) {
    EXPECT_FAULT(team.forEach(range(1, 3), [&](int i) { q(i) = q(i - 1) + 5; }),
                 "in \"planted\", steps 0 and 1 of one forEach use element 1 of scratch<1>");
  }
  // These two steps run on one worker here, and would not on a GPU.
  EXPECT_FAULT(team.forEach(5, [&](int i) { q(i % 4) += 1; }), "steps 0 and 4 of one forEach");
}

TEST(CheckedTeams, FindScratchThatIsSharedWithCodeOutsideForEach) {
  EXPECT_FAULT(q(0) = 9, "element 0 of scratch<1> is used outside forEach");
  EXPECT_FAULT(const Pack<float> last = q(7);
               team.forEach(8, [&](int i) { q(i) /= last; }), "call barrier() after reading it");
  run([](Workers team, auto q) {
    const Pack<float> last = q(7);
    team.barrier();
    team.forEach(8, [&](int i) { q(i) /= last; });
  });
}

TEST(CheckedTeams, FindBarriersThatNotAllWorkersReach) {
  EXPECT_FAULT(team.forEach(2, [&](int) { team.barrier(); }), "inside forEach");
  EXPECT_FAULT(team.forEach(2, [&](int) { team.once([] {}); }), "inside forEach");
  EXPECT_FAULT(bool mine = false; team.once([&] { mine = true; });
               if (mine) team.barrier(), "some workers reach a barrier that others do not");
}

TEST(CheckedTeams, PassOnAnExceptionOfOneWorker) {
  EXPECT_FAULT(team.once([] { throw std::logic_error("mine"); }), "mine");
}

TEST(CheckedTeams, PoisonTheScratchOfEveryTeam) {
  std::atomic<int> clean = 0;
  run([&](Workers team, auto) {
    const auto unset = scratch<0>(team);
    team.once([&] {
      clean += static_cast<int>(!all(aether::isnan(unset(2))));
      unset(2) = 0;
    });
  });
  EXPECT_EQ(clean, 0);
}

#undef EXPECT_FAULT

}  // namespace team_checker_tests

#endif
