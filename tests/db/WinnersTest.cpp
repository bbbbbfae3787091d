#include "db/queries/Winners.h"

#include "db/queries/Ranking.h"
#include "tests/db/Nights.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <random>

namespace hilt::db {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;
using enum Objective;

constexpr double NoLimit = std::numeric_limits<double>::infinity();

class WinnersTest : public NightsTest {
protected:
  std::string print(const BestOptions &options, Format format) {
    notes.clear();
    llvm::raw_string_ostream stream(notes);
    return capture([&](auto &os) {
      return printBest(database, options, format, os, stream);
    });
  }

  std::string getIds(const BestOptions &options = {}) {
    return pick(print(options, Format::Json), {"id"});
  }

  void addTradeOffs() {
    add({{.x = 1, .cycles = 10, .area = 9, .energy = 5, .error = 0.5},
         {.x = 2, .cycles = 20, .area = 6, .energy = 3},
         {.x = 3, .cycles = 20, .area = 5, .energy = 4},
         {.x = 4, .cycles = 40, .area = 5, .energy = 1},
         {.x = 5, .cycles = 50, .area = 2, .energy = 6},
         {.x = 6, .cycles = 50, .area = 2, .energy = 6},
         {.x = 7, .cycles = 1, .status = Status::Mismatch, .area = 1}});
  }

  /// Chip p is best for a, q is best for both, and r runs only a.
  void addChips() {
    auto run = [&](const char *chip, double area, const char *workload,
                   int64_t cycles, Status status = Status::Pass) {
      add({{.x = ++numPoints,
            .cycles = cycles,
            .status = status,
            .workload = workload,
            .area = area,
            .hardware = chip}});
    };
    run("p", 1, "a", 10);
    run("p", 1, "b", 1000);
    run("q", 2, "a", 90);
    run("q", 2, "a", 40);
    run("q", 2, "b", 90);
    run("r", 1, "a", 1);
    run("r", 1, "b", 1, Status::Deadlock);
  }

  std::string notes;
  int64_t numPoints = 0;
};

TEST_F(WinnersTest, TiesGoToTheEarlierTrialOrUnderAGoalToTheSmallerArea) {
  start(1);
  addTradeOffs();
  EXPECT_EQ(getIds({.count = 9}), "1 2 3 4 5 6");
  EXPECT_EQ(getIds({.count = 9, .limits = {{Area, 9}}}), "1 3 2 4 5 6");
  EXPECT_EQ(getIds({.count = 3, .objectives = {Area}}), "5 6 3");
  EXPECT_EQ(getIds({.objectives = {Energy}}), "4");
  EXPECT_EQ(getIds({.objectives = {Error}}), "5");
}

TEST_F(WinnersTest, TheSweepsGoalHoldsUnlessItIsOverridden) {
  start(1, {.workloads = {{"a", {{Energy}, {{Cycles, 20}}}}}});
  addTradeOffs();
  EXPECT_EQ(getIds(), "2");
  EXPECT_THAT(unwrap(findWinners(database, sweep)), ElementsAre(2));
  EXPECT_EQ(getIds({.objectives = {Area}}), "3");
  EXPECT_EQ(getIds({.limits = {{Area, 5}}}), "3");
  EXPECT_EQ(getIds({.limits = {{Cycles, NoLimit}}}), "4");
  EXPECT_EQ(notes, "");

  EXPECT_EQ(getIds({.limits = {{Area, 0.5}}}), "");
  EXPECT_EQ(notes, "note: no pass of 'a' meets the goal: energy with cycles <= "
                   "20 and area <= 0.5\n");
}

TEST_F(WinnersTest, AFrontHasEachPointOnceInOrder) {
  start(1);
  addTradeOffs();
  const BestOptions front{.selection = Selection::Front};
  EXPECT_EQ(getIds(front), "1 3 5");
  BestOptions options = front;
  options.objectives = {Energy, Cycles};
  EXPECT_EQ(getIds(options), "4 2 1");
  options.limits = {{Error, 0.1}};
  EXPECT_EQ(getIds(options), "4 2");
}

TEST_F(WinnersTest, SeveralObjectivesAreWonByTheirFront) {
  start(1, {.workloads = {{"a", {.objectives = {Cycles, Area, Energy}}}}});
  addTradeOffs();
  EXPECT_THAT(unwrap(findWinners(database, sweep)), ElementsAre(1, 3, 2, 4, 5));
  EXPECT_EQ(getIds({.selection = Selection::Front}), "1 3 2 4 5");
  EXPECT_EQ(getIds(), "1");
}

TEST_F(WinnersTest, ARefutedWinnerGivesWayToTheNext) {
  start(1, {.workloads = {{"a", {.limits = {{Area, 9}}}}}});
  addTradeOffs();
  expectPass(database.confirmTrial(1, llvm::json::Object{{"confirmed", false}},
                                   Status::Mismatch, "wrong"));
  expectPass(database.confirmTrial(3, llvm::json::Object{{"confirmed", true}},
                                   Status::Pass, ""));
  EXPECT_EQ(
      capture([&](auto &os) { return printWinners(database, sweep, 2, os); }),
      "workload  target  sweep  id  cycles  bound_cycles  est_area_mm2  "
      "est_energy_uj  confirmed  settings\n"
      "a         pim         1   3      20                           5  "
      "            4  yes        x=3\n"
      "a         pim         1   2      20                           6  "
      "            3             x=2\n");
}

TEST_F(WinnersTest, TrialsWithoutAnAreaAreNamed) {
  start(1);
  add({{.x = 1}});
  EXPECT_THAT(print({.selection = Selection::Front}, Format::Table),
              AllOf(testing::StartsWith("invalid: "),
                    HasSubstr("passes of 'a' that record no area")));
  add({{.x = 2, .workload = "b", .area = 1}});
  EXPECT_EQ(getIds({.selection = Selection::Front}), "2");
  EXPECT_THAT(notes, HasSubstr("passes of 'a' that record no area"));
}

TEST_F(WinnersTest, ASingleRunOfARefutedPointWinsOnlyOnOtherRtl) {
  model.provenance["rtl_hash"] = "old";
  start(1);
  add({{.x = 1, .cycles = 10}, {.x = 2, .cycles = 20, .hardware = "other"}});
  expectPass(database.confirmTrial(1, {}, Status::Trap, "wrong"));
  TrialRecord run = makeTrial({.x = 1, .cycles = 10});
  expectPass(database.addRun(run));
  EXPECT_EQ(getIds(), "2");
  run.provenance["rtl_hash"] = "mended";
  expectPass(database.addRun(run));
  EXPECT_EQ(getIds(), "4");
}

TEST_F(WinnersTest, AChipMustRunEveryWorkload) {
  start(1, {.chip = Goal()});
  addChips();
  EXPECT_EQ(pick(print({.count = 9}, Format::Json), {"chip", "id"}),
            "1:4 1:5 2:1 2:2");
  EXPECT_THAT(print({}, Format::Table),
              testing::ContainsRegex("chip  chip_cycles.* 1 +60  x=4"));
  EXPECT_THAT(unwrap(findWinners(database, sweep)), ElementsAre(4, 5));
  EXPECT_EQ(getIds({.workload = "a"}), "4");
  EXPECT_EQ(getIds({.limits = {{Area, 1}}}), "1 2");
  EXPECT_EQ(getIds({.selection = Selection::Front}), "4 5 1 2");
  EXPECT_EQ(getIds({.chip = false}), "6 5");
}

TEST_F(WinnersTest, NoChipWinsBeforeEveryWorkloadHasRun) {
  start(1, {.workloads = {{"c", {}}}, .chip = Goal()});
  addChips();
  EXPECT_EQ(getIds(), "");
  EXPECT_THAT(notes, HasSubstr("no chip of sweep 1"));
}

TEST_F(WinnersTest, AChipNeedsEveryWorkloadThatHasAWeight) {
  start(1, {.weights = {{"c", 1}}, .chip = Goal()});
  addChips();
  EXPECT_EQ(getIds(), "");
}

TEST_F(WinnersTest, TheWorkloadsOfAChipTradeCyclesForEnergy) {
  start(1, {.chip = Goal{{Energy}, {{Cycles, 21}}}});
  add({{.x = 1, .cycles = 10, .workload = "a", .energy = 4, .hardware = "p"},
       {.x = 2, .cycles = 40, .workload = "a", .energy = 1, .hardware = "p"},
       {.x = 3, .cycles = 10, .workload = "b", .energy = 9, .hardware = "p"},
       {.x = 4, .cycles = 40, .workload = "b", .energy = 1, .hardware = "p"}});
  EXPECT_EQ(getIds(), "1 4");
  EXPECT_EQ(getIds({.selection = Selection::Front,
                    .objectives = {Cycles, Energy},
                    .limits = {{Cycles, NoLimit}}}),
            "1 3 1 4 2 4");
}

TEST_F(WinnersTest, WeightsDecideBetweenChips) {
  start(1, {.weights = {{"a", 3}}});
  addChips();
  EXPECT_EQ(getIds(), "6 5");
  EXPECT_EQ(getIds({.chip = true}), "1 2");
}

TEST_F(WinnersTest, GoalsThatCannotBeReadAreBadInput) {
  start(1);
  add({{.x = 1}});
  expectPass(database.getConnection().execute("UPDATE sweep SET goals = '[]'"));
  EXPECT_THAT(print({}, Format::Table), HasSubstr("the goals of sweep 1"));
}

TEST(RankingTest, TheFrontIsWhatNothingBeats) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    Goal goal{.objectives = {AllObjectives.begin(), AllObjectives.end()}};
    std::ranges::shuffle(goal.objectives, random);
    goal.objectives.resize(2 + round % 3);
    std::vector<Candidate> all(random() % 60);
    for (auto [id, candidate] : llvm::enumerate(all)) {
      candidate.id = static_cast<int64_t>(id);
      for (Objective objective : AllObjectives)
        candidate.score[objective] = static_cast<double>(random() % 6);
    }

    std::vector<int64_t> expected;
    for (const Candidate &one : all)
      if (llvm::none_of(all, [&](const Candidate &other) {
            return goal.isAsGood(other.score, one.score) &&
                   isBetter(goal, other, one);
          }))
        expected.push_back(one.id);
    keepFront(all, goal);
    EXPECT_THAT(llvm::map_to_vector(all, std::mem_fn(&Candidate::id)),
                testing::UnorderedElementsAreArray(expected))
        << round;
  }
}

} // namespace
} // namespace hilt::db
