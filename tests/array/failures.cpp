// A failure on a stream belongs to the Arrays that the work was to write.

#include <support/arrays.h>
#include <support/files.h>
#include <support/gate.h>

namespace failure_tests {

using namespace aether;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

constexpr const char* bad_index = "out of range";

void fail_to_write(Array<int>& destination, const Stream& stream) {
  gather(array_of({7, 8, 9}), array_of({0, 3, 1}), destination, stream);
}

TEST(Failures, EveryReadOfTheDestinationRethrows) {
  const test::Folder folder;
  const Stream stream;
  Array<int> y = array_of({1, 2, 3});
  Array<int> z(3);
  fail_to_write(y, stream);
  EXPECT_REFUSED(static_cast<void>(sum(y)), bad_index);
  EXPECT_REFUSED(y.hostView(), bad_index);
  EXPECT_REFUSED(y.deviceView(aether::read), bad_index);
  EXPECT_REFUSED(y.download(), bad_index);
  EXPECT_REFUSED(y.clone(), bad_index);
  EXPECT_REFUSED(y.push_back(4), bad_index);
  EXPECT_REFUSED(z = y + 1, bad_index);
  EXPECT_REFUSED(y += 1, bad_index);
  EXPECT_REFUSED(aether::copy(y, z), bad_index);
  EXPECT_REFUSED(to_tensor(y), bad_index);
  EXPECT_REFUSED(static_cast<void>(sum(y, Stream())), bad_index);
  EXPECT_REFUSED(save_npy(folder.path / "y.npy", y), bad_index);
  EXPECT_EQ(test::entries_in(folder.path), 0);
  y.reserve(100);
  EXPECT_REFUSED(y.hostView(aether::read), bad_index);

  EXPECT_REFUSED(stream.sync(), bad_index);
  EXPECT_THAT(values_of(y), ElementsAre(1, 2, 3));
  EXPECT_THAT(values_of(z), ElementsAre(0, 0, 0));
}

TEST(Failures, SpreadToWhatIsComputedFromThemAndToNothingElse) {
  const Stream first;
  const Stream second;
  Array<int> y(3), same(3), other(3), unrelated(3), overwritten(3);
  assign(unrelated, 1, first);
  fail_to_write(y, first);
  assign(same, y + 1, first);
  assign(other, same + 1, second);
  assign(overwritten, y, first);
  assign(overwritten, 5, first);
  assign(unrelated, unrelated + 1, first);
  EXPECT_REFUSED(other.hostView(aether::read), bad_index);
  EXPECT_REFUSED(same.hostView(aether::read), bad_index);
  EXPECT_EQ(sum(unrelated), 6);
  EXPECT_EQ(sum(overwritten), 15);
  EXPECT_REFUSED(second.sync(), bad_index);
  EXPECT_REFUSED(first.sync(), bad_index);
}

TEST(Failures, OneThatSyncDidNotReportStays) {
  const Stream stream;
  Array<int> first(3), second(3);
  fail_to_write(first, stream);
  fail_to_write(second, stream);
  EXPECT_REFUSED(stream.sync(), bad_index);
  EXPECT_EQ(sum(first), 0);
  EXPECT_REFUSED(second.hostView(aether::read), bad_index);
  second.fill(2);
  EXPECT_EQ(sum(second), 6);
}

TEST(Failures, OfTheUsersOwnWorkBelongToWhatIsLentForWriting) {
  const Stream stream;
  Array<int> input(3), output(3);
  input.deviceView(aether::read, stream);
  output.hostView(aether::write, stream);
  stream.submitHost([] { throw std::invalid_argument("no result"); });
  EXPECT_REFUSED(output.hostView(aether::read), "no result");
  EXPECT_EQ(sum(input), 0);
  EXPECT_REFUSED(stream.sync(), "no result");
  EXPECT_NO_THROW(output.hostView(aether::read));
}

TEST(Failures, OfTheUsersOwnWorkSpreadOnlyThroughWhatItReads) {
  const Stream stream;
  Array<int> x(3), y(3);
  x.hostView(aether::write, stream);
  stream.submitHost([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    throw std::invalid_argument("no result");
  });
  EXPECT_REFUSED(static_cast<void>(sum(x)), "no result");
  y.deviceView(aether::write, stream);
  EXPECT_NO_THROW(y.hostView(aether::read));
  x.deviceView(aether::read, stream);
  EXPECT_REFUSED(y.hostView(aether::read), "no result");
  EXPECT_REFUSED(stream.sync(), "no result");
}

TEST(Failures, ReachAStreamThatBorrowsTheirArray) {
  const Stream first;
  const Stream second;
  Array<int> y(3);
  fail_to_write(y, first);
  y.deviceView(aether::read, second);
  EXPECT_REFUSED(second.sync(), bad_index);
  EXPECT_REFUSED(first.sync(), bad_index);
}

TEST(Failures, SpreadAsInASerialModel) {
  test::Random random(251);
  for (int trial = 0; trial < 20; ++trial) {
    const std::array<Stream, 2> streams;
    std::array<Array<int>, 5> arrays;
    std::array<std::optional<int>, 5> model{0, 0, 0, 0, 0};
    for (Array<int>& array : arrays) array.resize(3);
    for (int step = 0; step < 25; ++step) {
      const Stream& stream = streams[random.integer(0, 1)];
      const auto to = random.integer(0, 4), a = random.integer(0, 4), b = random.integer(0, 4);
      if (random.oneIn(8)) {
        fail_to_write(arrays[to], stream);
        model[to].reset();
      } else if (random.oneIn(3)) {
        arrays[to].fill(step, stream);
        model[to] = step;
      } else {
        assign(arrays[to], arrays[a] + arrays[b], stream);
        model[to] = model[a] && model[b] ? std::optional(*model[a] + *model[b]) : std::nullopt;
      }
    }
    for (std::size_t k = 0; k < arrays.size(); ++k) {
      if (const std::optional<int> value = model[k]) {
        EXPECT_EQ(max(arrays[k]), *value);
      } else {
        EXPECT_REFUSED(static_cast<void>(max(arrays[k])), bad_index);
      }
    }
    for (const Stream& stream : streams) {
      try {
        stream.sync();
      } catch (const std::invalid_argument& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr(bad_index));
      }
    }
  }
}

}  // namespace failure_tests
