#include "db/queries/Tuned.h"

#include "tests/db/Nights.h"

namespace hilt::db {
namespace {

using namespace test;

class TunedTest : public NightsTest {
protected:
  TunedTest() {
    model.kernelHash = "kernel";
    model.inputsHash = "inputs";
  }

  void addWith(int64_t lanes, const Point &point) {
    model.params = llvm::json::Object{
        {"hw.lanes", lanes}, {"hw.mesh", "2x2"}, {"sw.odd", point.x % 2 == 1}};
    add(point);
  }

  /// The setting `x` of the trial that is found, or 0.
  int64_t find(std::map<std::string, std::string> pinned = {}) {
    query.pinned = std::move(pinned);
    found = unwrap(findTuned(database, query));
    return found ? *found->trial.record.settings.getInteger("x") : 0;
  }

  TunedQuery query{
      .kernelHash = "kernel", .inputsHash = "inputs", .workload = "renamed"};
  std::optional<TunedTrial> found;
};

TEST_F(TunedTest, PrefersTheSameInputsToTheSameKernelToTheSameName) {
  EXPECT_EQ(find(), 0);
  start(1);
  add({{.x = 1, .cycles = 900}});
  start(2);
  add({{.x = 2, .cycles = 950}, {.x = 9, .cycles = 1, .status = Status::Trap}});
  model.inputsHash = "other";
  start(3);
  add({{.x = 3}});
  model.kernelHash = "edited";
  model.provenance["kernel"] = "/k.mlir";
  start(4);
  add({{.x = 4}});
  EXPECT_EQ(find(), 2);

  query.inputsHash = "new";
  EXPECT_EQ(find(), 3);
  EXPECT_EQ(found->likeness, Likeness::SameKernel);
  query.kernelHash = "new";
  EXPECT_EQ(find(), 0);
  query.realPath = "/k.mlir";
  EXPECT_EQ(find(), 4);
  query = {.workload = "a"};
  EXPECT_EQ(find(), 4);
  EXPECT_EQ(found->likeness, Likeness::SameName);
}

TEST_F(TunedTest, AQuickExperimentDoesNotDisplaceABetterNight) {
  model.provenance = llvm::json::Object{{"rtl_hash", "r"}, {"hilt_build", "b"}};
  start(1);
  add({{.x = 1, .cycles = 10}});
  start(2);
  add({{.x = 2, .cycles = 20}});
  EXPECT_EQ(find(), 1);
  model.provenance["rtl_hash"] = "changed";
  start(3);
  add({{.x = 3, .cycles = 30}});
  EXPECT_EQ(find(), 3);
}

TEST_F(TunedTest, APointThatWasRefutedSinceIsPassedOver) {
  start(1);
  addWith(8, {.x = 1, .cycles = 10});
  addWith(4, {.x = 2, .cycles = 20});
  expectPass(database.getConnection().execute(
      "UPDATE trial SET finished_at = '2020'"));
  start(2);
  addWith(8, {.x = 3, .cycles = 10});
  expectPass(database.confirmTrial(3, {}, Status::Trap, "wrong"));
  EXPECT_EQ(find(), 2);
}

TEST_F(TunedTest, PinsChooseAmongTrials) {
  start(1);
  addWith(8, {.x = 1, .cycles = 500, .area = 1});
  start(2, {.workloads = {{"a", {.limits = {{Objective::Area, 5}}}}}});
  addWith(2, {.x = 2, .cycles = 800, .area = 1});
  addWith(2, {.x = 3, .cycles = 900, .area = 1});
  addWith(4, {.x = 4, .cycles = 400, .area = 2});
  addWith(16, {.x = 5, .cycles = 100, .area = 9});
  EXPECT_EQ(find(), 4);
  EXPECT_EQ(find({{"hw.lanes", "2"}, {"hw.mesh", "2x2"}}), 2);
  EXPECT_EQ(find({{"hw.lanes", "2"}, {"sw.odd", "true"}}), 3);
  EXPECT_EQ(find({{"hw.lanes", "2"}, {"sw.\"new", "1"}}), 2);
  EXPECT_EQ(find({{"hw.lanes", "16"}}), 5);
  EXPECT_EQ(find({{"hw.lanes", "8"}}), 1);
  EXPECT_EQ(find({{"hw.lanes", "3"}}), 4);
}

TEST_F(TunedTest, OnlyTheGivenTargetCompetes) {
  start(1);
  add({{.x = 1, .cycles = 100}});
  model.target = "stencil";
  add({{.x = 2, .cycles = 200}});
  query.target = "stencil";
  EXPECT_EQ(find(), 2);
  query.target = "mine";
  EXPECT_EQ(find(), 0);
}

TEST_F(TunedTest, TakesWhatTheBestChipRuns) {
  start(1, {.chip = Goal()});
  add({{.x = 1, .cycles = 100, .hardware = "p"},
       {.x = 2, .cycles = 200, .hardware = "q"}});
  model.kernelHash = "second";
  add({{.x = 1, .cycles = 900, .workload = "b", .hardware = "p"},
       {.x = 2, .cycles = 100, .workload = "b", .hardware = "q"}});
  EXPECT_EQ(find(), 2);
  EXPECT_TRUE(found->isChip);
}

TEST_F(TunedTest, SingleRunsCountOnlyWithoutASweep) {
  expectPass(database.addRun(makeTrial({.x = 1, .cycles = 20})));
  expectPass(database.addRun(makeTrial({.x = 2, .cycles = 30})));
  EXPECT_EQ(find(), 1);
  start(1);
  add({{.x = 3, .cycles = 100}});
  EXPECT_EQ(find(), 3);
}

} // namespace
} // namespace hilt::db
