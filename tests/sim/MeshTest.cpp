// Whole tiles, joined into meshes: what no bench of a single unit can show.
#include "tests/sim/MeshProgram.h"

#include <gmock/gmock.h>

#include <random>

using namespace hilt;
using namespace hilt::regmap;
using namespace hilt::test;
using testing::HasSubstr;

namespace {

using Bytes = std::vector<uint8_t>;

constexpr uint32_t JumpToSelf = 0x6f;

Config configure(llvm::StringRef target, llvm::ArrayRef<Setting> settings) {
  return unwrap(Config::create(unwrap(Target::load(target)), settings));
}

Bytes makeRandomBytes(size_t count, std::mt19937 &random) {
  Bytes bytes(count);
  llvm::for_each(bytes, [&](uint8_t &byte) { byte = random(); });
  return bytes;
}

Bytes slice(const Bytes &bytes, size_t offset, size_t count) {
  return llvm::ArrayRef(bytes).slice(offset, count).vec();
}

TileRange only(uint32_t x, uint32_t y) { return {x, y, x, y}; }

class BothTargets : public testing::TestWithParam<const char *> {};
INSTANTIATE_TEST_SUITE_P(Mesh, BothTargets, testing::Values("stencil", "pim"));

TEST_P(BothTargets, MulticastReachesEveryTileOfItsRectangleOnce) {
  for (uint32_t seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    uint32_t bytes = 1 + random() % 300;
    uint32_t from = SpmBase + random() % 8;
    uint32_t to = SpmBase + 1024 + random() % 8;
    uint32_t x = random() % 4;
    uint32_t y = random() % 3;
    TileRange peers{x, y, x + uint32_t(random() % (4 - x)),
                    y + uint32_t(random() % (3 - y))};

    MeshProgram program;
    program.at(random() % 4, random() % 3)
        << DmaRun{GlobalBase, from, bytes} << fenceAll()
        << DmaRun{from, to, bytes, peers, {.arrivalEvent = 3, .remote = 1}};
    uint32_t end = bytes;
    for (y = peers.yFirst; y <= peers.yLast; ++y)
      for (x = peers.xFirst; x <= peers.xLast; ++x, end += bytes)
        program.at(x, y) << waitFor(3, bytes)
                         << DmaRun{to, GlobalBase + end, bytes};

    Bytes memory = makeRandomBytes(end, random);
    SimulationResult result =
        program.run(configure(GetParam(), {{"hw.mesh", "4x3"}}), memory,
                    {.maxCycles = 10'000, .stallSeed = seed});
    ASSERT_EQ(result.status, Status::Pass) << result.message;
    for (uint32_t copy = bytes; copy < end; copy += bytes)
      EXPECT_EQ(slice(memory, copy, bytes), slice(memory, 0, bytes));
    EXPECT_EQ(result.counters["global_bytes"], end);
  }
}

/// Global memory -> FIFO on (0, 0) -> vector unit -> FIFO -> FIFO on (x, 0) ->
/// global memory, adding 1 to every word.
MeshProgram makeStreamChain(uint32_t x, uint32_t words, uint32_t capacity,
                            uint32_t backing = 0) {
  uint32_t bytes = 4 * words;
  MeshProgram program;
  program.at(0, 0)
      << StreamOpen{capacity, 0, bytes, {.stream = 0, .producerChannel = 0}}
      << StreamOpen{capacity, backing, 0, {.stream = 1}}
      << DmaRun{GlobalBase, getStreamAddress(0), bytes, {}, {.channel = 0}}
      << DmaRun{getStreamAddress(1),
                getStreamAddress(5),
                bytes,
                only(x, 0),
                {.channel = 1, .remote = 1}}
      << VectorJob{{VectorJob::inMemory(getStreamAddress(0), {4}),
                    VectorJob::scalar(1),
                    {},
                    VectorJob::inMemory(getStreamAddress(1), {4})},
                   {words, 1, 1},
                   {.op = VecAdd, .dataType = TypeI32, .width = 4}};
  program.at(x, 0) << StreamOpen{capacity,
                                 0,
                                 bytes,
                                 {.stream = 5, .producerChannel = 1}}
                   << DmaRun{getStreamAddress(5), GlobalBase + bytes, bytes};
  return program;
}

TEST_P(BothTargets, StreamsKeepOrderAtAnyCapacityAndUnderStalls) {
  Config config = configure(GetParam(), {{"hw.mesh", "3x1"}});
  for (uint32_t seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    uint32_t words = 1 + random() % 200;
    Bytes memory = makeRandomBytes(size_t{8} * words, random);
    SimulationResult result =
        makeStreamChain(1 + seed % 2, words, 16 + random() % 100,
                        seed % 3 ? 0 : SpmBase + 64)
            .run(config, memory, {.maxCycles = 100'000, .stallSeed = seed});
    ASSERT_EQ(result.status, Status::Pass) << result.message;
    const auto *values = reinterpret_cast<const uint32_t *>(memory.data());
    for (uint32_t i = 0; i < words; ++i)
      ASSERT_EQ(values[words + i], values[i] + 1) << "word " << i;
  }
}

TEST(Mesh, OnlyAdjacentStencilPesUseNeighbourLinks) {
  auto countFlits = [](llvm::StringRef target, uint32_t x) {
    Bytes memory(512);
    return makeStreamChain(x, 64, 64)
        .run(configure(target, {{"hw.mesh", "3x1"}}), memory)
        .counters["neighbour_flits"];
  };
  EXPECT_GE(countFlits("stencil", 1), 16U);
  EXPECT_EQ(countFlits("stencil", 2), 0U);
  EXPECT_EQ(countFlits("pim", 1), 0U);
}

TEST(Mesh, GlobalMemoryKeepsItsLatencyAndBandwidth) {
  constexpr uint32_t BytesPerTile = 32768;
  auto measure = [](const std::string &bandwidth, const std::string &latency) {
    MeshProgram program;
    for (uint32_t y = 0; y < 4; ++y)
      program.at(0, y) << DmaRun{GlobalBase, SpmBase, BytesPerTile};
    Bytes memory(BytesPerTile);
    return program
        .run(configure("stencil", {{"hw.global_bytes", bandwidth},
                                   {"hw.global_latency", latency}}),
             memory)
        .cycles;
  };
  auto within = [](uint64_t least) {
    return testing::AllOf(testing::Gt(least), testing::Lt(least + 150));
  };
  EXPECT_THAT(measure("64", "50"), within(4 * BytesPerTile / 64 + 50));
  EXPECT_THAT(measure("10", "50"), within(4 * BytesPerTile / 10 + 50));
  // Each row has one link of 16 bytes.
  EXPECT_THAT(measure("256", "50"), within(BytesPerTile / 16 + 50));
  EXPECT_EQ(measure("64", "150"), measure("64", "50") + 100);
}

TEST(Mesh, TheCoreReachesEveryKindOfMemory) {
  MeshProgram program;
  MeshProgram::Tile &tile = program.at(2, 1);
  tile << StreamOpen{.capacity = 8};
  tile.copyWord(GlobalBase, SpmBase + 12);
  tile.copyWord(SpmBase + 12, getStreamAddress(0));
  tile.copyWord(getStreamAddress(0), GlobalBase + 4);
  tile.copyWord(GlobalBase + 4, GlobalBase + 8);
  tile.copyWord(SpmBase + 16, GlobalBase + 12);
  Bytes memory{1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  EXPECT_EQ(program.run(configure("stencil", {}), memory).status, Status::Pass);
  // The last word is scratchpad that nothing wrote.
  EXPECT_EQ(memory,
            (Bytes{1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 255, 255, 255, 255}));
}

SimulationResult
runOnSmallTile(llvm::function_ref<void(MeshProgram::Tile &)> write) {
  MeshProgram program;
  write(program.at(1, 0));
  Bytes memory(64);
  return program.run(configure("stencil", {{"hw.mesh", "2x1"},
                                           {"hw.spm_kib", "4"},
                                           {"hw.fifo_depth", "2"}}),
                     memory, {.maxCycles = 5000});
}

void expectTrap(const SimulationResult &result, const char *cause) {
  EXPECT_EQ(result.status, Status::Trap);
  EXPECT_THAT(result.message, HasSubstr("tile (1, 0) trapped"));
  EXPECT_THAT(result.message, HasSubstr(cause));
}

TEST(Mesh, FaultsOfTheCoreTrap) {
  expectTrap(runOnSmallTile([](auto &tile) { tile.emit(0); }),
             "illegal instruction 0x00000000");
  expectTrap(runOnSmallTile([](auto &tile) { tile.store(SpmBase + 4096, 0); }),
             "store to the out-of-range address 0x10001000");
  expectTrap(runOnSmallTile(
                 [](auto &tile) { tile.copyWord(GlobalBase + 64, SpmBase); }),
             "load from the out-of-range address 0x80000040");
  expectTrap(runOnSmallTile([](auto &tile) {
               tile << RegisterWrites{{RegCrossbarStart, 0}};
             }),
             "store to the out-of-range address");
}

TEST(Mesh, WhatTheStrapsRuleOutTraps) {
  auto run = [](const RegisterWrites &writes) {
    return runOnSmallTile([&](auto &tile) { tile << writes; });
  };
  expectTrap(run(DmaRun{GlobalBase, SpmBase + 4090, 8}), "0x10000ffa");
  expectTrap(run(DmaRun{GlobalBase + 60, SpmBase, 8}), "the DMA");
  expectTrap(run(DmaRun{SpmBase, SpmBase, 8, only(2, 0), {.remote = 1}}),
             "the DMA");
  EXPECT_EQ(run(StreamOpen{.capacity = 64}).status, Status::Pass);
  expectTrap(run(StreamOpen{.capacity = 65}), "a stream");
  expectTrap(run(VectorJob{{{{}, {}, {}, VectorJob::inMemory(SpmBase, {4})}},
                           {1, 1, 1},
                           {.width = 5}}),
             "the vector unit");
  EXPECT_EQ(run({{RegHalt, 7}}).haltCode, 7U);
}

TEST(Mesh, AHungRunEndsAndSaysWhatItWaitsFor) {
  SimulationResult stuck = runOnSmallTile([](auto &tile) {
    tile << StreamOpen{.capacity = 8}
         << DmaRun{getStreamAddress(0), SpmBase, 8};
  });
  EXPECT_EQ(stuck.status, Status::Deadlock);
  EXPECT_LT(stuck.cycles, 200U);
  EXPECT_THAT(stuck.message,
              HasSubstr("DMA channel 0 waits for data in FIFO 0"));

  SimulationResult busy =
      runOnSmallTile([](auto &tile) { tile.emit(JumpToSelf); });
  EXPECT_EQ(busy.status, Status::Timeout);
  EXPECT_EQ(busy.cycles, 5000U);
}

TEST(Mesh, AHungRunGivesTheTagsOfItsFullStreams) {
  SimulationResult stuck = runOnSmallTile([](auto &tile) {
    tile << StreamOpen{8, 0, 9, {.stream = 2, .producerX = 1, .tag = 700}}
         << StreamOpen{8,
                       0,
                       7,
                       {.stream = 3,
                        .producerChannel = 1,
                        .producerX = 1,
                        .tag = 5}}
         << DmaRun{SpmBase, getStreamAddress(2), 9}
         << DmaRun{SpmBase, getStreamAddress(3), 7, {}, {.channel = 1}};
  });
  EXPECT_EQ(stuck.status, Status::Deadlock);
  EXPECT_THAT(stuck.fullStreams, testing::ElementsAre(700));
}

TEST(Mesh, ARunOutlastsItsLimitOnlyWhileItWritesWhatItShould) {
  constexpr uint32_t Writes = 20;
  constexpr uint64_t Limit = 300;
  auto run = [](uint64_t usefulWriteBytes, bool hangs) {
    MeshProgram program;
    for (uint32_t i = 0; i < Writes; ++i)
      program.at(0, 0) << DmaRun{SpmBase, GlobalBase, 8} << fenceAll();
    if (hangs)
      program.at(0, 0).emit(JumpToSelf);
    Bytes memory(8);
    return program.run(
        configure("stencil", {{"hw.mesh", "1x1"}}), memory,
        {.maxCycles = Limit, .usefulWriteBytes = usefulWriteBytes});
  };
  constexpr uint64_t Written = uint64_t{8} * Writes;
  SimulationResult whole = run(Written, /*hangs=*/false);
  EXPECT_EQ(whole.status, Status::Pass);
  EXPECT_EQ(run(0, /*hangs=*/false).cycles, Limit);
  EXPECT_EQ(run(Written / 2, /*hangs=*/false).status, Status::Timeout);

  SimulationResult hung = run(Written, /*hangs=*/true);
  EXPECT_EQ(hung.status, Status::Timeout);
  EXPECT_LE(hung.cycles, whole.cycles + 2 * Limit);
}

TEST(Mesh, ATileThatSleepsToTheEndCountsItsWait) {
  MeshProgram program;
  program.at(0, 0).emit(JumpToSelf);
  program.at(1, 0) << waitFor(1, 1);
  Bytes memory;
  SimulationResult result = program.run(
      configure("stencil", {{"hw.mesh", "2x1"}}), memory, {.maxCycles = 5000});
  EXPECT_GT(result.counters["core_wait_cycles"], 4900U);
}

} // namespace
