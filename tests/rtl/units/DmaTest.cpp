// The DMA engine, with a plain model in place of memory and the network.
#include "DmaRtl.h"
#include "tests/rtl/units/Flits.h"

#include <map>

namespace hilt::test {
namespace {

using namespace flit;
using namespace regmap;

constexpr uint32_t RegionBytes = 1024;
constexpr uint32_t GlobalBytes = 4096;
constexpr uint32_t Here = 1;

/// A byte that was moved, by its destination. Streams have no offsets, so their
/// bytes are told apart by their order.
using Deliveries = std::map<uint32_t, Bytes>;

void deliver(Deliveries &deliveries, uint32_t address,
             llvm::ArrayRef<uint8_t> data) {
  for (auto [i, byte] : llvm::enumerate(data))
    deliveries[MemoryModel::isStream(address) ? address : address + i]
        .push_back(byte);
}

/// What a channel's descriptors do, or must do.
struct Effects {
  Deliveries deliveries;
  uint32_t signalled = 0;
  uint32_t doneEvents = 0;
  bool operator==(const Effects &) const = default;
};

class Dma : public testing::TestWithParam<uint32_t> {
protected:
  Dma() : random(GetParam()), linkBytes(8 << GetParam() % 2) {
    rtl.here_i = toPosition(Here, Here);
    rtl.last_tile_i = toPosition(3, 3);
    rtl.link_bytes_i = linkBytes;
    rtl.global_bytes_i = GlobalBytes;
    rtl.reg_i = rtl.read_grant_i = rtl.sent_i = rtl.reply_valid_i = 0;
    std::ranges::fill(getElements(rtl.stream_levels_i), 0);
    rtl.reset();
    memory.scratchpad = random.bytes(RegionBytes);
    global = random.bytes(GlobalBytes);
  }

  /// A channel has the streams of its own number to itself.
  DmaRun makeRun() {
    uint32_t channel = random.below(NumDmaChannels);
    auto pickAddress = [&](bool mayBeGlobal) {
      return random.pick(
          {getStreamAddress(channel), SpmBase + random.below(500),
           (mayBeGlobal ? GlobalBase : SpmBase) + random.below(500)});
    };
    DmaRun run{.source = pickAddress(true),
               .bytes = random.oneIn(10) ? 0 : random.below(400),
               .control = {.channel = channel,
                           .doneEvent = 1,
                           .signal = random.oneIn(10),
                           .burst = random.oneIn(2) ? 0 : random.below(200)}};
    run.destination = pickAddress(run.source < GlobalBase);
    run.control.remote = run.source < GlobalBase &&
                         run.destination < GlobalBase && random.oneIn(2);
    uint32_t spread =
        MemoryModel::isStream(run.destination) ? 0 : random.below(3);
    run.peers = {0, 1, spread, 1 + spread};
    return run;
  }

  void expect(const DmaRun &run) {
    uint32_t channel = run.control.channel;
    uint32_t side = run.control.remote ? run.peers.xLast + 1 : 1;
    expected[channel].doneEvents += side * side;
    if (run.control.signal) {
      expected[channel].signalled += run.bytes;
      return;
    }
    Bytes data = random.bytes(run.bytes);
    if (MemoryModel::isStream(run.source))
      llvm::append_range(memory.streams[channel], data);
    else
      readFrom(run.source, data);
    deliver(expected[channel].deliveries, run.destination, data);
    if (MemoryModel::isStream(run.destination))
      ungranted[channel] += run.bytes;
  }

  void readFrom(uint32_t address, Bytes &data) {
    if (address < GlobalBase)
      return memory.read(address, data.size(), data.data());
    std::copy_n(&global.at(address - GlobalBase), data.size(), data.begin());
  }

  void carry(const Flit &flit) {
    const FlitRoute &route = flit.route;
    Effects &effects = actual[route.tag];
    uint32_t destination = flit.operands.address;
    if (route.kind == FlitSignal) {
      effects.signalled += flit.operands.argument;
    } else {
      Bytes data(flit.data.begin(), flit.data.end());
      data.resize(route.bytes);
      if (route.kind == FlitGlobalRead) {
        readFrom(flit.operands.address, data);
        destination = flit.operands.argument;
      } else {
        EXPECT_LE(route.bytes, linkBytes);
        EXPECT_EQ(route.kind == FlitGlobalWrite, destination >= GlobalBase);
      }
      deliver(effects.deliveries, destination, data);
      if (MemoryModel::isStream(destination)) {
        EXPECT_LE(route.bytes, credits[route.tag]) << "sent without credit";
        credits[route.tag] -= route.bytes;
      }
    }
    if (!route.last)
      return;
    size_t tiles =
        (route.xLast - route.xFirst + 1) * (route.yLast - route.yFirst + 1);
    replies.insert(replies.end(), tiles,
                   {{.kind = FlitAck, .tag = route.tag, .last = 1}, {}});
    effects.doneEvents += tiles * route.doneEvent;
  }

  void step() {
    uint32_t channel = random.below(NumDmaChannels);
    uint32_t grant = std::min(ungranted[channel], random.below(24));
    if (grant && random.oneIn(4)) {
      ungranted[channel] -= grant;
      credits[channel] += grant;
      replies.push_back(
          {{.kind = FlitCredit, .tag = channel}, {.argument = grant}});
    }
    uint32_t &level = rtl.stream_levels_i[channel];
    level = std::min<size_t>(level + random.below(16),
                             memory.streams[channel].size());

    rtl.reply_valid_i = !replies.empty() && !random.oneIn(3);
    if (rtl.reply_valid_i) {
      std::memcpy(&rtl.reply_i, &replies.front(), sizeof(rtl.reply_i));
      replies.pop_front();
    }
    rtl.sent_i = rtl.valid_o && !random.oneIn(3);
    if (rtl.sent_i) {
      std::memcpy(bytesOf(offered), &rtl.header_o, sizeof(rtl.header_o));
      carry(offered);
    }
    rtl.eval();
    Access read = toAccess(rtl.read_o);
    rtl.read_grant_i = read.valid && !random.oneIn(3);
    rtl.tick();
    if (!rtl.read_grant_i)
      return;
    memory.read(read.address, read.bytes, offered.data.data());
    if (MemoryModel::isStream(read.address)) {
      uint32_t &left =
          rtl.stream_levels_i[(read.address - StreamBase) / StreamSpacing];
      EXPECT_LE(read.bytes, left);
      left -= read.bytes;
    }
  }

  Answer offer(const DmaRun &run) {
    RegisterDriver driver;
    driver.add(run);
    Answer answer = Accepted;
    for (; answer == Accepted && !driver.isDone(); rtl.tick())
      answer = driver.drive(rtl);
    return answer;
  }

  Random random;
  uint32_t linkBytes;
  Clocked<DmaRtl> rtl;
  MemoryModel memory;
  Bytes global;
  Flit offered;
  std::deque<Flit> replies;
  std::array<uint32_t, NumDmaChannels> ungranted{}, credits{};
  std::array<Effects, NumDmaChannels> expected, actual;
};

INSTANTIATE_TEST_SUITE_P(Seeds, Dma, testing::Range(0U, 4U));

TEST_P(Dma, EveryByteOfEveryRunMovesOnceAndInOrder) {
  RegisterDriver driver;
  for (int i = 0; i < 150; ++i) {
    DmaRun run = makeRun();
    expect(run);
    driver.add(run);
  }
  for (int cycle = 0; !driver.isDone() || rtl.busy_o; ++cycle) {
    ASSERT_LT(cycle, 200'000);
    ASSERT_NE(driver.drive(rtl), Refused);
    step();
  }
  EXPECT_TRUE(replies.empty()) << "a channel was idle before its last answer";
  EXPECT_TRUE(actual == expected);
}

TEST_P(Dma, AChannelWithoutCreditHoldsUpNoOther) {
  DmaRun starved{SpmBase, getStreamAddress(0), 64};
  for (uint32_t i = 0; i <= QueueDepth; ++i)
    ASSERT_EQ(offer(starved), Accepted);
  EXPECT_EQ(offer(starved), Blocked);

  DmaRun other{SpmBase, GlobalBase, 100, {}, {.channel = 3, .doneEvent = 1}};
  expect(other);
  ASSERT_EQ(offer(other), Accepted);
  rtl.reg_i = 0;
  for (int cycle = 0; cycle < 200; ++cycle)
    step();
  EXPECT_EQ(rtl.busy_o, 1);
  EXPECT_TRUE(rtl.needs_credit_o);
  EXPECT_FALSE(rtl.active_o);
  EXPECT_TRUE(actual == expected);
}

TEST_P(Dma, ABurstWaitsForAllOfItsData) {
  DmaRun run{getStreamAddress(0), GlobalBase, 100, {}, {.burst = 40}};
  ASSERT_EQ(offer(run), Accepted);
  rtl.reg_i = 0;
  auto countMoved = [&](size_t arriving) {
    llvm::append_range(memory.streams[0], random.bytes(arriving));
    for (int cycle = 0; cycle < 400; ++cycle)
      step();
    return actual[0].deliveries.size();
  };
  EXPECT_EQ(countMoved(39), 0U);
  EXPECT_EQ(countMoved(40), 40U);
  EXPECT_EQ(countMoved(20), 80U);
  EXPECT_EQ(countMoved(1), 100U) << "the last burst is what is left";
}

TEST_P(Dma, RefusesRunsThatItCannotMove) {
  DmaControl remote{.remote = 1};
  EXPECT_EQ(offer({GlobalBase, GlobalBase + 8, 8}), Refused);
  EXPECT_EQ(offer({GlobalBase, SpmBase, 8, {}, remote}), Refused);
  EXPECT_EQ(offer({SpmBase, GlobalBase + GlobalBytes - 7, 8}), Refused);
  EXPECT_EQ(offer({SpmBase, SpmBase, 8, {0, 0, 4, 0}, remote}), Refused);
  EXPECT_EQ(offer({SpmBase, getStreamAddress(0), 8, {0, 0, 1, 0}, remote}),
            Refused);
  EXPECT_EQ(offer({SpmBase, GlobalBase + GlobalBytes - 8, 8}), Accepted);
}

} // namespace
} // namespace hilt::test
