// The network interface of a stencil PE: the router's link and four neighbours.
#include "NetworkInterfaceRtl.h"
#include "tests/rtl/units/Flits.h"

#include <map>

namespace hilt::test {
namespace {

using namespace flit;
using namespace regmap;

constexpr unsigned NumLinks = 1 + NumDirections;
constexpr uint32_t Here = 2;
/// The tile that each link leads to; that of the router is no neighbour.
constexpr std::array<std::array<uint32_t, 2>, NumLinks> Peers{
    {{0, 2}, {1, 2}, {3, 2}, {2, 1}, {2, 3}}};

class NetworkInterface : public testing::TestWithParam<uint32_t> {
protected:
  NetworkInterface() : random(GetParam()) {
    rtl.here_i = toPosition(Here, Here);
    rtl.core_valid_i = rtl.dma_valid_i = rtl.credit_i = rtl.write_grant_i = 0;
    rtl.router_control_i = rtl.neighbour_control_i = 0;
    rtl.reset();
  }

  void exchange() {
    for (unsigned link = 0; link < NumLinks; ++link)
      if (std::optional<Flit> flit = links[link].exchange(
              bytesOf(rtl.control_o) + link, getFlit(rtl.flit_o, link),
              link ? bytesOf(rtl.neighbour_control_i) + link - 1
                   : &rtl.router_control_i,
              link ? getFlit(rtl.neighbour_flit_i, link - 1)
                   : bytesOf(rtl.router_flit_i),
              random))
        sent[link].push_back(*flit);
  }

  Random random;
  Clocked<NetworkInterfaceRtl> rtl;
  std::array<LinkPartner, NumLinks> links;
  std::array<std::vector<Flit>, NumLinks> sent;
};

INSTANTIATE_TEST_SUITE_P(Seeds, NetworkInterface, testing::Range(0U, 3U));

TEST_P(NetworkInterface, ArrivingFlitsAreWrittenCountedAndAcknowledged) {
  constexpr uint32_t Count = 1000;
  MemoryModel expected{Bytes(size_t{16} * Count)};
  MemoryModel memory = expected;
  std::map<uint32_t, uint32_t> expectedEvents;
  std::array<size_t, NumLinks> expectedAcks{};
  size_t replies = 0;

  for (uint32_t i = 0; i < Count; ++i) {
    unsigned link = random.below(NumLinks);
    Flit flit{{.sourceX = Peers[link][0],
               .sourceY = Peers[link][1],
               .kind = random.pick({FlitWrite, FlitSignal, FlitReadData}),
               .last = random.oneIn(2),
               .arrivalEvent = random.between(1, 3),
               .doneEvent = 4,
               .bytes = random.between(1, 16)},
              {.address = SpmBase + 16 * i, .argument = random.below(100)}};
    std::ranges::copy(random.bytes(flit.data.size()), flit.data.begin());
    links[link].send(flit);

    bool signals = flit.route.kind == FlitSignal;
    if (!signals)
      expected.write(flit.operands.address, flit.route.bytes, flit.data.data());
    expectedEvents[flit.route.arrivalEvent] +=
        signals ? flit.operands.argument : flit.route.bytes;
    if (flit.getChannel() == ReplyChannel) {
      ++replies;
      expectedEvents[4] += flit.route.last;
    } else {
      expectedAcks[link] += flit.route.last;
    }
  }

  std::map<uint32_t, uint32_t> events;
  for (uint32_t cycle = 0; cycle < 4 * Count; ++cycle) {
    exchange();
    Access write = toAccess(rtl.write_o);
    rtl.write_grant_i = write.valid && !random.oneIn(3);
    rtl.eval();
    if (rtl.write_grant_i)
      memory.write(write.address, write.bytes, &rtl.write_data_o);
    replies -= rtl.reply_valid_o;
    for (uint64_t port :
         {rtl.request_arrival_o, rtl.reply_arrival_o, rtl.done_o})
      if (auto event = std::bit_cast<Event>(port); event.id)
        events[event.id] += event.amount;
    rtl.tick();
  }

  EXPECT_FALSE(rtl.active_o);
  EXPECT_TRUE(memory == expected);
  EXPECT_EQ(events, expectedEvents);
  EXPECT_EQ(replies, 0U);
  for (unsigned link = 0; link < NumLinks; ++link) {
    EXPECT_EQ(sent[link].size(), expectedAcks[link]);
    for (const Flit &ack : sent[link])
      ASSERT_TRUE(ack.route.kind == FlitAck && ack.route.doneEvent == 4 &&
                  ack.route.xFirst == Peers[link][0] &&
                  ack.route.yLast == Peers[link][1]);
  }
}

TEST_P(NetworkInterface, OnlyStreamsToANeighbourBypassTheRouter) {
  std::array<std::vector<Flit>, NumLinks> expected;
  for (int i = 0; i < 500; ++i) {
    unsigned link = random.below(NumLinks);
    auto [x, y] = Peers[link];
    bool streams = random.oneIn(2);
    Flit flit{{.xFirst = x, .xLast = x, .yFirst = y, .yLast = y},
              {.address = streams ? getStreamAddress(1) : SpmBase}};
    std::ranges::copy(random.bytes(flit.data.size()), flit.data.begin());
    expected[streams ? link : 0].push_back(flit);

    std::memcpy(&rtl.dma_header_i, &flit, sizeof(rtl.dma_header_i));
    std::ranges::copy(flit.data, bytesOf(rtl.dma_data_i));
    rtl.dma_valid_i = 1;
    for (int cycle = 0; rtl.dma_valid_i; ++cycle) {
      ASSERT_LT(cycle, 100);
      exchange();
      rtl.eval();
      bool left = rtl.dma_sent_o;
      rtl.tick();
      rtl.dma_valid_i = !left;
    }
  }
  exchange();
  EXPECT_TRUE(sent == expected);
}

} // namespace
} // namespace hilt::test
