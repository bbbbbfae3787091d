#include "tests/tuner/SweepFixture.h"

namespace hilt {
namespace {

using namespace test;
using testing::HasSubstr;

constexpr llvm::StringLiteral SelectResults = R"(
  SELECT params ->> '$."hw.lanes"', status, confirmed FROM trials
  WHERE sweep = (SELECT max(id) FROM sweeps) ORDER BY 1)";

class ConfirmationTest : public SweepFixture {
protected:
  ConfirmationTest() {
    overrides.confirms.reset();
    setKeys("space.hw.lanes = [2, 4, 8]");
    amend = [this](const Config &config, const RunOptions &options,
                   RunResult &result) {
      if (onFlatWinner && options.exact && config.getInteger("hw.lanes") == 8)
        onFlatWinner(options, result);
    };
  }

  std::function<void(const RunOptions &, RunResult &)> onFlatWinner;
};

TEST_F(ConfirmationTest, TheWinnerIsConfirmedOnceAndForAll) {
  EXPECT_EQ(run().getStatus(), Status::Pass);
  EXPECT_EQ(ask(path, SelectResults), "2,pass,;4,pass,;8,pass,1");
  EXPECT_EQ(getVisits().size(), 3U + 2U);

  run();
  EXPECT_THAT(output, HasSubstr("Confirmed 1 of 1 winner"));
  EXPECT_EQ(getVisits().size(), 0U);
}

TEST_F(ConfirmationTest, AWinnerThatIsWrongUnderStallsMakesWayForGood) {
  onFlatWinner = [](const RunOptions &options, RunResult &result) {
    if (options.stallSeed)
      result.setFailure(fail(Status::Deadlock, "stuck"));
  };
  for (int night = 0; night < 2; ++night) {
    EXPECT_EQ(run().getStatus(), Status::Deadlock);
    EXPECT_EQ(ask(path, SelectResults), "2,pass,;4,pass,1;8,deadlock,0");
  }
  EXPECT_EQ(
      ask(path, "SELECT DISTINCT message FROM trials WHERE NOT confirmed"),
      "with --exact --stall-seed 1: stuck");
}

TEST_F(ConfirmationTest, OtherCyclesOnTheFlatMeshAreAMismatch) {
  onFlatWinner = [](auto &, RunResult &result) { result.cycles = 127; };
  EXPECT_EQ(run().getStatus(), Status::Mismatch);
  EXPECT_THAT(output,
              HasSubstr("with --exact: 127 cycles, but 126 on the shared"));
}

TEST_F(ConfirmationTest, AFaultOfTheMachineRefutesNothing) {
  onFlatWinner = [](auto &, RunResult &result) {
    result.status = Status::Error;
  };
  EXPECT_EQ(run().getStatus(), Status::Error);
  EXPECT_EQ(ask(path, SelectResults), "2,pass,;4,pass,;8,pass,");

  onFlatWinner = nullptr;
  EXPECT_EQ(run().getStatus(), Status::Pass);
  EXPECT_EQ(ask(path, SelectResults), "2,pass,;4,pass,;8,pass,1");
}

TEST_F(ConfirmationTest, AnInterruptedConfirmationIsResumed) {
  onFlatWinner = [](auto &, auto &) { pause(); };
  EXPECT_FALSE(
      run({.isInterrupted = [&] { return getVisits().size() == 4; }}).finished);
  onFlatWinner = nullptr;
  EXPECT_EQ(run().id, 1);
  EXPECT_EQ(ask(path, SelectResults), "2,pass,;4,pass,;8,pass,1");
}

TEST_F(ConfirmationTest, AWholeFrontIsConfirmedAndALargeMeshOnTiles) {
  setKeys("space.hw.mesh = ['2x2', '8x8']\nspace.hw.spm_kib = [8, 16]",
          "objective = ['cycles', 'area']");
  amend = [](const Config &config, const RunOptions &options,
             RunResult &result) {
    result.cycles = 6400 / config.getMesh().getNumTiles();
    if (options.exact && config.getMesh().rows == 8)
      result.status = Status::Error;
  };
  EXPECT_EQ(run().getStatus(), Status::Pass);
  EXPECT_EQ(
      ask(path, "SELECT confirmation ->> 'model' FROM trials ORDER BY id"),
      "flat;;tiles;");
}

} // namespace
} // namespace hilt
