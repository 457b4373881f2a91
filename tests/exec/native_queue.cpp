// The queue of CUDA and HIP, driven through a fake of their runtimes.

#include <support/test.h>

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)

#include <thread>

#include "../../src/exec/native_queue.h"
#include "fake_runtime.h"

namespace native_queue_tests {

using aether::detail::CudaHipRuntime;
using aether::detail::MemoryKind;
using aether::detail::Ticket;
using fake::machine;
using Queue = aether::detail::NativeQueue<CudaHipRuntime>;

class CudaAndHip : public testing::Test {
 protected:
  CudaAndHip() { machine = {}; }
  ~CudaAndHip() override {
    EXPECT_FALSE(machine.usedEndedStream);
    EXPECT_EQ(machine.liveEvents, 0);
  }

  std::shared_ptr<Queue> queueOn(int device, Queue::Role role = Queue::Role::stream) {
    machine.instance = machine.newStream(device);
    return std::make_shared<Queue>(role, space);
  }

  aether::DeviceExecutionSpace space;
  std::string order;
};

TEST_F(CudaAndHip, ACallersStreamMayEndWhileItsWorkIsStillKnown) {
  const auto borrowed = queueOn(0, Queue::Role::borrowed);
  borrowed->submitHost([&] { order += "first "; }, space);
  const Ticket ticket = borrowed->latest();
  fake::StreamDestroy(machine.instance);

  EXPECT_FALSE(borrowed->reached(ticket));
  const auto other = queueOn(0);
  other->wait(*borrowed, ticket, space);
  other->submitHost([&] { order += "second"; }, space);
  other->drain();
  EXPECT_EQ(order, "first second");
  EXPECT_TRUE(borrowed->reached(ticket));
}

TEST_F(CudaAndHip, AnEventMayOutliveItsStream) {
  const auto queue = queueOn(0);
  queue->submitHost([&] { order += "ran"; }, space);
  const Ticket ticket = queue->record(space);
  queue->close();
  EXPECT_EQ(machine.liveEvents, 0);
  fake::StreamDestroy(machine.instance);

  EXPECT_EQ(order, "ran");
  EXPECT_TRUE(queue->reached(ticket));
  queue->await(ticket);
  queueOn(0)->wait(*queue, ticket, space);
}

TEST_F(CudaAndHip, ANewThreadCanUseASecondGpu) {
  for (const auto role : {Queue::Role::stream, Queue::Role::borrowed}) {
    const auto queue = queueOn(1, role);
    std::thread([&] {
      EXPECT_NO_THROW(queue->submitHost([&] { order += "x"; }, space));
      EXPECT_NO_THROW(queue->await(queue->record(space)));
      EXPECT_EQ(fake::current_device, 0);
    }).join();
  }
  EXPECT_EQ(order, "xx");
}

TEST_F(CudaAndHip, AQueuedCallbackKeepsItsDataWhenItsEventFails) {
  const auto queue = queueOn(0);
  auto data = std::make_shared<std::string>("kept");
  const std::weak_ptr watched = data;
  machine.nextRecord = fake::ErrorInvalidHandle;
  EXPECT_THROWS_WITH(queue->submitHost([this, kept = std::move(data)] { order = *kept; }, space),
                     std::runtime_error, "recording an event: invalid handle");
  ASSERT_FALSE(watched.expired());
  queue->await(queue->record(space));
  EXPECT_EQ(order, "kept");
  EXPECT_TRUE(watched.expired());
}

TEST_F(CudaAndHip, ASteadyStreamReusesItsEvents) {
  const auto queue = queueOn(0);
  for (int k = 0; k < 100; ++k) {
    queue->submitHost([] {}, space);
    queue->await(queue->latest());
    queue->idle();
  }
  EXPECT_EQ(machine.events.size(), 1U);
}

TEST_F(CudaAndHip, TheDefaultInstanceReusesTheEventsOfItsHandOvers) {
  const auto implicit = queueOn(0, Queue::Role::default_instance);
  const auto stream = queueOn(0);
  for (int k = 0; k < 100; ++k) {
    stream->wait(*implicit, implicit->latest(), space);
    stream->await(stream->record(space));
  }
  EXPECT_LE(machine.events.size(), 4U);
}

TEST_F(CudaAndHip, AFinishedQueueKeepsNoMemory) {
  const auto queue = queueOn(0, Queue::Role::borrowed);
  const Ticket ticket = queue->record(space);
  for (fake::Stream& stream : machine.streams) stream.runUpTo(stream.issued());
  ASSERT_TRUE(queue->reached(ticket));
  const auto memory = std::make_shared<int>();
  queue->keep(memory);
  EXPECT_EQ(memory.use_count(), 1);
}

TEST_F(CudaAndHip, ACallbackMayNotAskTheRuntime) {
  const auto other = queueOn(0);
  const Ticket ticket = other->record(space);
  const auto queue = queueOn(0);
  queue->submitHost([&] { other->await(ticket); }, space);
  queue->drain();
  EXPECT_THROWS_WITH(queue->faults()->rethrow(), std::logic_error,
                     "host work cannot wait for a stream");
}

TEST_F(CudaAndHip, AKernelThatDidNotStartIsReportedButNotAnOlderError) {
  machine.lastError = fake::ErrorInvalidHandle;
  const int before = CudaHipRuntime::pendingError();
  EXPECT_NO_THROW(CudaHipRuntime::checkLaunch("volume", before));
  EXPECT_EQ(machine.lastError, fake::ErrorInvalidHandle);
  machine.lastError = fake::ErrorLaunchFailure;
  EXPECT_THROWS_WITH(CudaHipRuntime::checkLaunch("volume", before), std::runtime_error,
                     "launching \"volume\" failed: too many resources");
}

TEST_F(CudaAndHip, NoWaitOrQueryTakesAFailedKernelForDone) {
  const auto queue = queueOn(0);
  const Ticket ticket = queue->record(space);
  machine.fault = fake::ErrorLaunchFailure;
  EXPECT_THROWS_WITH(queue->await(ticket), std::runtime_error, "work on the GPU failed");
  EXPECT_THROWS_WITH(queue->reached(ticket), std::runtime_error, "work on the GPU failed");
  EXPECT_THROWS_WITH(queue->idle(), std::runtime_error, "work on the GPU failed");
  EXPECT_NO_THROW(queue->keep(std::make_shared<int>()));
  EXPECT_FALSE(aether::detail::any_queue_busy());
  machine.fault = fake::Success;
}

TEST_F(CudaAndHip, OurHostWorkTakesACallbackUnlessOnlyOtherStreamsHoldThatUp) {
  const auto held = queueOn(0);
  fake::Stream* const held_stream = machine.instance;
  held->submitOwnHost([&] { order += "queued "; }, space);
  const Ticket before = held->latest();
  held->submitHost([&] { order += "user "; }, space);
  EXPECT_EQ(order, "");

  const auto other = queueOn(0);
  other->wait(*held, before, space);
  machine.runsUnasked = machine.instance;
  other->submitOwnHost([&] { order += "here "; }, space);
  machine.runsUnasked = nullptr;
  EXPECT_EQ(order, "queued here ");

  other->wait(*held, held->latest(), space);
  other->submitOwnHost([&] { order += "behind "; }, space);
  machine.instance = held_stream;
  const auto alias = std::make_shared<Queue>(Queue::Role::borrowed, space);
  alias->submitOwnHost([&] { order += "alias"; }, space);
  EXPECT_EQ(order, "queued here ");
  other->drain();
  alias->drain();
  EXPECT_EQ(order, "queued here user behind alias");
}

TEST_F(CudaAndHip, OurHostWorkDoesNotWaitForEverForATieThatItCannotSee) {
  const auto held = queueOn(0);
  held->submitHost([&] { order += "user "; }, space);
  fake::Event tie{0, machine.instance, 1};
  const auto other = queueOn(0);
  fake::StreamWaitEvent(machine.instance, &tie, 0);
  other->submitOwnHost([&] { order += "ours"; }, space);
  EXPECT_EQ(order, "");
  other->drain();
  EXPECT_EQ(order, "user ours");
}

TEST_F(CudaAndHip, ACheckFailsItsQueueAheadOfLaterWork) {
  const auto queue = queueOn(0);
  queue->submitHost([&] { order += "work "; }, space);
  queue->submitCheck([&] { throw std::invalid_argument(order + "checked"); }, space);
  queue->submit([](const auto&) { throw std::runtime_error("later"); }, space);
  EXPECT_EQ(machine.instance->pending.size(), 1U);
  queue->drain();
  EXPECT_REFUSED(queue->faults()->rethrow(), "work checked");
}

TEST_F(CudaAndHip, APointerIsLocatedByItsAttributes) {
  const auto locate = [](fake::PointerAttributes of) { return CudaHipRuntime::locate(&of); };
  EXPECT_EQ(locate({fake::MemoryTypeDevice, 1}), std::pair(MemoryKind::device, 1));
  EXPECT_EQ(locate({fake::MemoryTypeManaged, 0}).first, MemoryKind::shared);
  EXPECT_EQ(locate({fake::MemoryTypeHost, 0}).first, MemoryKind::pinned);
  EXPECT_EQ(locate({fake::MemoryTypeUnregistered, 0}).first, MemoryKind::host);
}

}  // namespace native_queue_tests

#endif
