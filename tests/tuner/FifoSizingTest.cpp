#include "tuner/FifoSizing.h"

#include <gmock/gmock.h>

namespace hilt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A stream deadlocks below `least` words, and each word less than `enough`
/// costs a tenth of the run.
struct FakeStream {
  std::string name;
  int64_t given, safe, least, enough;
};

struct FakeGraph {
  RunResult run(llvm::ArrayRef<Setting> settings) {
    ++runs;
    RunResult result{.status = Status::Pass, .cycles = 1000};
    for (const FakeStream &stream : streams) {
      int64_t depth = stream.given;
      for (const Setting &setting : settings)
        if (setting.key == getDepthKey(stream.name))
          depth = std::stoll(setting.value);
      // Only the first stream that is too short fills up.
      const bool blocks = depth < stream.least && result.status == Status::Pass;
      result.streams.push_back({.name = stream.name,
                                .depth = depth,
                                .safeDepth = stream.safe,
                                .blocks = blocks});
      if (blocks)
        result.status = failure;
      result.cycles = result.cycles.value_or(0) +
                      100 * std::max<int64_t>(stream.enough - depth, 0);
    }
    return result;
  }

  llvm::Expected<FifoSizing> size(const FifoSizingOptions &options = {}) {
    return sizeFifos(
        run({}), [&](llvm::ArrayRef<Setting> more) { return run(more); },
        options);
  }

  std::vector<FakeStream> streams;
  Status failure = Status::Deadlock;
  unsigned runs = 0;
};

TEST(FifoSizing, FindsEveryPairOfThresholds) {
  for (int64_t least = 1; least <= 40; ++least)
    for (int64_t enough = least; enough <= 50; ++enough) {
      FakeGraph graph{{{"a", 50, 40, least, enough}}};
      const FifoSizing sizing = llvm::cantFail(graph.size());
      ASSERT_THAT(sizing.smallest.depths, ElementsAre(least));
      ASSERT_THAT(sizing.fullRate.depths, ElementsAre(enough));
      ASSERT_EQ(sizing.simulations, graph.runs);
    }
}

TEST(FifoSizing, FindsAStreamThatAnotherHid) {
  FakeGraph graph{
      {{"a", 128, 100, 65, 74}, {"b", 16, 1, 1, 3}, {"c", 64, 64, 9, 9}}};
  const FifoSizing sizing = llvm::cantFail(graph.size());
  EXPECT_THAT(sizing.smallest.depths, ElementsAre(65, 1, 9));
  EXPECT_EQ(sizing.smallest.cycles, 2100U);
  EXPECT_THAT(sizing.fullRate.depths, ElementsAre(74, 3, 9));
  EXPECT_EQ(sizing.fullRate.cycles, 1000U);
}

TEST(FifoSizing, TheFullRateMayNeedMoreThanWasGiven) {
  FakeGraph graph{{{"a", 16, 1, 1, 70}}};
  EXPECT_THAT(llvm::cantFail(graph.size()).fullRate.depths, ElementsAre(70));
}

TEST(FifoSizing, SlackTradesCyclesForWords) {
  FakeGraph graph{{{"a", 64, 1, 1, 20}}};
  EXPECT_THAT(llvm::cantFail(graph.size({.slack = 0.25})).fullRate.depths,
              ElementsAre(18));
}

TEST(FifoSizing, ADepthThatTheUserSetStays) {
  FakeGraph graph{{{"a", 33, 1, 1, 5}, {"b", 16, 1, 1, 3}}};
  const Setting forced{getDepthKey("a"), "33"};
  const FifoSizing sizing = llvm::cantFail(graph.size({.settings = forced}));
  EXPECT_THAT(sizing.smallest.depths, ElementsAre(33, 1));
  EXPECT_THAT(sizing.fullRate.depths, ElementsAre(33, 3));
}

TEST(FifoSizing, AWrongResultEndsTheSearch) {
  FakeGraph graph{.streams = {{"a", 64, 64, 9, 9}},
                  .failure = Status::Mismatch};
  llvm::Expected<FifoSizing> sizing = graph.size();
  ASSERT_FALSE(sizing);
  EXPECT_THAT(llvm::toString(sizing.takeError()),
              HasSubstr("sw.stream_depth.a=1"));
  EXPECT_EQ(graph.runs, 2U);
}

} // namespace
} // namespace hilt
