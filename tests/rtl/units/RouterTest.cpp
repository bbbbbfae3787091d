#include "RouterRtl.h"
#include "tests/rtl/units/Flits.h"

#include <map>
#include <set>

namespace hilt::test {
namespace {

using namespace flit;

constexpr uint32_t Side = 5;
constexpr uint32_t HereX = 2;
constexpr uint32_t HereY = 2;
constexpr unsigned NumPorts = 5;

/// Where the paths from a flit's source to its destinations, X first and then
/// Y, enter and leave this router.
struct Crossing {
  std::optional<Port> input;
  std::set<Port> outputs;

  explicit Crossing(FlitRoute route) {
    for (uint32_t y = route.yFirst; y <= route.yLast; ++y)
      for (uint32_t x = route.xFirst; x <= route.xLast; ++x)
        walk(route.sourceX, route.sourceY, x, y);
  }

  void walk(uint32_t x, uint32_t y, uint32_t toX, uint32_t toY) {
    Port from = Local;
    while (true) {
      Port next = Local;
      if (x != toX)
        next = x < toX ? East : West;
      else if (y != toY)
        next = y < toY ? South : North;
      if (x == HereX && y == HereY) {
        input = from;
        outputs.insert(next);
      }
      if (next == Local)
        return;
      x += (next == East) - (next == West);
      y += (next == South) - (next == North);
      from = static_cast<Port>(next ^ 1);
    }
  }
};

class Router : public testing::TestWithParam<uint32_t> {
protected:
  Router() : random(GetParam()) {
    rtl.here_i = toPosition(HereX, HereY);
    rtl.stall_i = 0;
    rtl.control_i = rtl.local_control_i = 0;
    rtl.reset();
  }

  void inject(FlitRoute route, Port input, const std::set<Port> &outputs) {
    Flit flit{route, {.address = serial++, .argument = input}};
    std::ranges::copy(random.bytes(flit.data.size()), flit.data.begin());
    links[input].send(flit);
    for (Port output : outputs) {
      expected[{input, output, flit.getChannel()}].push_back(flit);
      ++missing[flit.getChannel()];
    }
  }

  void injectRandom(FlitKind kind) {
    while (true) {
      FlitRoute route{.xFirst = random.below(Side),
                      .yFirst = random.below(Side),
                      .sourceX = random.below(Side),
                      .sourceY = random.below(Side),
                      .kind = kind};
      bool multicast = random.oneIn(2);
      route.xLast =
          multicast ? random.between(route.xFirst, Side - 1) : route.xFirst;
      route.yLast =
          multicast ? random.between(route.yFirst, Side - 1) : route.yFirst;
      Crossing crossing(route);
      if (crossing.input)
        return inject(route, *crossing.input, crossing.outputs);
    }
  }

  /// Runs until every flit of the channel is out, and returns the cycles.
  uint32_t drain(unsigned channel, bool stalls = true) {
    uint32_t cycles = 0;
    for (; missing[channel] && cycles < 50'000 && !HasFailure(); ++cycles) {
      for (unsigned port = 0; port < NumPorts; ++port)
        if (std::optional<Flit> flit = exchange(port))
          receive(*flit, port);
      rtl.stall_i = stalls && random.oneIn(8);
      rtl.tick();
    }
    EXPECT_EQ(missing[channel], 0U);
    return cycles;
  }

  std::optional<Flit> exchange(unsigned port) {
    return links[port].exchange(
        bytesOf(rtl.control_o) + port, getFlit(rtl.flit_o, port),
        port == Local ? &rtl.local_control_i : bytesOf(rtl.control_i) + port,
        port == Local ? bytesOf(rtl.local_flit_i) : getFlit(rtl.flit_i, port),
        random);
  }

  void receive(const Flit &flit, unsigned port) {
    auto &queue = expected[{flit.operands.argument, port, flit.getChannel()}];
    ASSERT_FALSE(queue.empty()) << "a stray flit left by port " << port;
    ASSERT_TRUE(flit == queue.front());
    queue.pop_front();
    --missing[flit.getChannel()];
  }

  Random random;
  Clocked<RouterRtl> rtl;
  std::array<LinkPartner, NumPorts> links;
  /// By input, output and virtual channel.
  std::map<std::array<unsigned, 3>, std::deque<Flit>> expected;
  std::array<size_t, NumChannels> missing{};
  uint32_t serial = 0;
};

INSTANTIATE_TEST_SUITE_P(Seeds, Router, testing::Range(0U, 3U));

TEST_P(Router, FlitsFollowTheirPathsOnceAndInOrder) {
  for (int i = 0; i < 2000; ++i) {
    injectRandom(random.pick({FlitWrite, FlitSignal, FlitAck, FlitReadData}));
    if (random.oneIn(10))
      inject({.sourceX = Side - 1,
              .sourceY = HereY,
              .kind = random.pick({FlitGlobalRead, FlitGlobalWrite})},
             East, {West});
  }
  drain(RequestChannel);
  drain(ReplyChannel);
}

TEST_P(Router, NeitherChannelBlocksTheOther) {
  unsigned stuck = GetParam() % NumChannels;
  for (LinkPartner &link : links)
    link.drains[stuck] = false;
  for (int i = 0; i < 300; ++i) {
    injectRandom(FlitWrite);
    injectRandom(FlitAck);
  }
  drain(1 - stuck);
  EXPECT_GT(missing[stuck], 0U);
}

TEST_P(Router, ALinkCarriesAFlitEveryCycle) {
  constexpr uint32_t Count = 100;
  for (LinkPartner &link : links)
    link.eager = true;
  for (uint32_t i = 0; i < Count; ++i)
    inject({.xFirst = 4,
            .xLast = 4,
            .yFirst = HereY,
            .yLast = HereY,
            .sourceY = HereY},
           West, {East});
  EXPECT_EQ(drain(RequestChannel, /*stalls=*/false), Count + 2);
}

} // namespace
} // namespace hilt::test
