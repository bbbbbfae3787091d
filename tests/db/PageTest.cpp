#include "db/report/Page.h"

#include "db/report/Html.h"
#include "tests/db/Nights.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <random>

namespace hilt::db::report {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using enum Objective;

class PageTest : public NightsTest {
protected:
  Findings gather(const SweepFilter &filter = {}) {
    return unwrap(gatherFindings(database, filter));
  }

  std::string print(const PageOptions &options = {}) {
    std::string page;
    llvm::raw_string_ostream os(page);
    printPage(gather(), options, os);
    return page;
  }

  /// In one transaction, which is much the quicker.
  void addMany(int64_t count, llvm::function_ref<Point(int64_t)> make) {
    Connection &connection = database.getConnection();
    expectPass(connection.transact([&] {
      for (int64_t x = 0; x < count; ++x)
        expectPass(insertTrial(connection, sweep, std::to_string(x),
                               makeTrial(make(x))));
      return llvm::Error::success();
    }));
  }
};

auto getTrials(llvm::ArrayRef<Mark> marks) {
  return llvm::map_to_vector(marks,
                             [](const Mark &mark) { return mark.trial; });
}

TEST(HtmlTest, EscapesTextButNotMarkup) {
  EXPECT_EQ(markup("<p>{0}{1}</p>", "<a b='\"&{0}\x01\xff", markup("<br/>"))
                .getSource(),
            "<p>&lt;a b=&apos;&quot;&amp;{0}?\uFFFD<br/></p>");
}

TEST(ScaleTest, TicksAreRound) {
  EXPECT_THAT(Scale({1.3, 8}).getTicks(6), ElementsAre(2, 4, 6, 8));
  EXPECT_THAT(Scale({3500, 52000}).getTicks(6),
              ElementsAre(5000, 10000, 20000, 50000));
  EXPECT_EQ(spellTick(2500), "2.5k");
  EXPECT_EQ(spellScore(Cycles, 1234567), "1,234,567");
}

TEST(ScaleTest, AnyExtentFitsAndHasTicks) {
  std::mt19937 random(1);
  auto draw = [&] {
    const int kind = random() % 8;
    return kind == 0   ? 0
           : kind == 1 ? std::numeric_limits<double>::max()
           : kind == 2 ? 7
                       : std::pow(10, random() % 2000 / 100.0 - 10);
  };
  for (int round = 0; round < 2000; ++round) {
    Extent extent;
    extent.add(draw());
    extent.add(draw());
    SCOPED_TRACE(testing::Message() << extent.least << " " << extent.most);
    const Scale scale(extent);
    EXPECT_GT(scale.place(extent.least), 0);
    EXPECT_LE(scale.place(extent.least), scale.place(extent.most));
    EXPECT_LT(scale.place(extent.most), 100);
    EXPECT_THAT(scale.getTicks(6).size(),
                testing::AllOf(testing::Ge(1), testing::Le(7)));
  }
}

TEST_F(PageTest, TheFrontKeepsWithinTheLimits) {
  start(1, {.workloads = {{"a", {.limits = {{Area, 5}}}}}});
  add({{.x = 1, .cycles = 900, .area = 1},
       {.x = 2, .cycles = 950, .area = 2},
       {.x = 3, .cycles = 400, .area = 4},
       {.x = 4, .cycles = 100, .area = 9},
       {.x = 5, .cycles = 10, .status = Status::Mismatch, .area = 1}});
  const Chapter chapter = gather().chapters.at(0);
  EXPECT_EQ(chapter.winner->trial, 3);
  EXPECT_THAT(getTrials(chapter.scatters.at(0).front), ElementsAre(1, 3));
  EXPECT_THAT(getTrials(chapter.scatters.at(0).others), ElementsAre(4, 2));
  const std::string page = print();
  EXPECT_THAT(page, HasSubstr("limit 5 mm²"));
  EXPECT_THAT(page,
              HasSubstr("<title>trial 3\n400 cycles\n4 mm²\nx=3</title>"));
  EXPECT_THAT(page, HasSubstr("5 trials: 4 pass, 1 mismatch"));
}

TEST_F(PageTest, EffectsAreQuartilesByValue) {
  start(1, {.workloads = {{"a", {.limits = {{Area, 5}}}}}});
  auto add = [&](int64_t lanes, const Point &point) {
    TrialRecord trial = makeTrial(point);
    trial.settings = llvm::json::Object{{"lanes", lanes}, {"fixed", 1}};
    if (point.x == 4)
      trial.settings["rare"] = true;
    expectPass(database.addTrial({sweep, std::to_string(point.x), "a"}, trial));
  };
  add(16, {.x = 1, .cycles = 100, .area = 9});
  add(16, {.x = 2, .cycles = 200, .area = 1});
  add(2, {.x = 3, .cycles = 600, .area = 1});
  add(2, {.x = 4, .cycles = 600, .area = 1});
  add(2, {.x = 5, .status = Status::Deadlock});
  add(2, {.x = 6, .status = Status::Infeasible});

  const std::vector<Effect> effects = gather().chapters.at(0).effects;
  ASSERT_EQ(effects.size(), 2u);
  const auto &[parameter, levels, ratio] = effects[0];
  EXPECT_EQ(parameter, "lanes");
  EXPECT_EQ(ratio, 4);
  EXPECT_EQ(levels.at(0).label, "2");
  EXPECT_EQ(levels.at(0).numFailed, 1);
  EXPECT_THAT(levels.at(1).quantiles, ElementsAre(100, 125, 150, 175, 200));
  EXPECT_EQ(levels.at(1).best, 200);
  EXPECT_EQ(effects[1].levels.at(0).label, "default");
  EXPECT_EQ(effects[1].levels.at(0).numPassed, 3);
}

TEST_F(PageTest, ALargeSweepGivesASmallPage) {
  start(1, {.workloads = {{"a", {.objectives = {Cycles, Area}}}}});
  // Every tenth is on the front, and the one after it fails.
  std::mt19937 random(1);
  addMany(5000, [&](int64_t x) {
    const int64_t loss = x % 10 == 0 ? 0 : 20 + random() % 5000;
    return Point{.x = x,
                 .cycles = 10000 - x + loss,
                 .status = x % 10 == 1 ? Status::Trap : Status::Pass,
                 .area = 1000.0 + x};
  });
  const Findings findings = gather();
  const Chapter &chapter = findings.chapters.at(0);
  const Scatter &scatter = chapter.scatters.at(0);
  EXPECT_EQ(chapter.frontSize, 500);
  EXPECT_EQ(scatter.numDesigns, 4500);
  EXPECT_EQ(scatter.front.front().trial, 1);
  EXPECT_EQ(scatter.front.back().trial, 4991);
  EXPECT_GT(scatter.others.size(), 300u);
  EXPECT_EQ(chapter.effects.at(0).levels.at(0).label, "0–416");
  EXPECT_EQ(findings.numFailures, 500);
  const std::string page = print();
  EXPECT_THAT(page, HasSubstr("And 490 more"));
  EXPECT_LT(page.size(), 150'000u);
}

TEST_F(PageTest, ComparesWithEarlierNightsOfItsName) {
  model.provenance["hilt_build"] = "old";
  start(1);
  add({{.x = 1, .cycles = 1000},
       {.x = 2, .status = Status::Trap},
       {.x = 3, .cycles = 2000}});
  start(2, {}, "other");
  add({{.x = 1, .cycles = 5}});
  model.provenance["hilt_build"] = "new";
  const SweepId tonight = start(3);
  add({{.x = 1, .cycles = 1100},
       {.x = 2, .status = Status::Trap},
       {.x = 3, .status = Status::Deadlock}});

  const Findings findings = gather();
  const std::vector<Night> &nights = findings.chapters.at(0).nights;
  ASSERT_EQ(nights.size(), 2u);
  EXPECT_EQ(nights[0].winner->score[Cycles], 1000);
  EXPECT_EQ(nights[1].sweep.id, tonight);
  EXPECT_THAT(nights[1].changes, ElementsAre(ChangedInput{"hilt build", ""}));
  ASSERT_EQ(findings.failures.size(), 2u);
  EXPECT_EQ(findings.failures[0].trial.id, 7);
  EXPECT_TRUE(findings.failures[0].isNew);
  EXPECT_FALSE(findings.failures[1].isNew);
  EXPECT_EQ(gather({.sweep = 1}).chapters.at(0).nights.size(), 1u);

  const std::string page = print({.databaseOptions = "--db n.db"});
  EXPECT_THAT(page, HasSubstr("Regressed</a> since sweep 1: a."));
  EXPECT_THAT(page, HasSubstr(R"(<span class="bad">+10.00%</span>)"));
  EXPECT_THAT(page, HasSubstr("1,000 → 1,100 cycles"));
  EXPECT_THAT(page, HasSubstr("hilt replay 7 --db n.db"));
  EXPECT_THAT(print({.threshold = 20}), Not(HasSubstr("1,000 → 1,100")));
}

TEST_F(PageTest, AWorkloadRunsOnTheBestChip) {
  start(1, {.chip = Goal()});
  add({{.x = 1, .cycles = 100, .workload = "a", .area = 1, .hardware = "p"},
       {.x = 1, .cycles = 1600, .workload = "b", .area = 1, .hardware = "p"},
       {.x = 2, .cycles = 200, .workload = "a", .area = 2, .hardware = "q"},
       {.x = 2, .cycles = 450, .workload = "b", .area = 2, .hardware = "q"}});
  const std::vector<Chapter> chapters = gather().chapters;
  ASSERT_EQ(chapters.size(), 3u);
  EXPECT_TRUE(chapters[0].isChip);
  EXPECT_NEAR(chapters[0].winner->score[Cycles], 300, 1e-9);
  EXPECT_NEAR(chapters[0].scatters.at(0).front.at(0).score[Cycles], 400, 1e-9);
  EXPECT_EQ(chapters[1].winner->score[Cycles], 200);
  EXPECT_EQ(gather({.workload = "b"}).chapters.at(1).winner->trial, 4);
}

TEST_F(PageTest, TheHeatMapGoesRowByRow) {
  model.activity = llvm::json::Object{
      {"columns", 2}, {"rows", 2}, {"vector", {10, 20, 30, 100}}};
  start(1);
  add({{.x = 1}});
  const std::string page = print();
  EXPECT_THAT(page, HasSubstr("title=\"(1, 0): 20%\""));
  EXPECT_THAT(page, HasSubstr("vector units<br/>10–100%, mean 40%"));
}

TEST_F(PageTest, SaysWhyThereIsNoWinner) {
  EXPECT_THAT(print(), HasSubstr("No trials yet"));
  expectPass(database.addRun(makeTrial({.status = Status::Timeout})));
  EXPECT_THAT(print(), HasSubstr("Single runs"));
  EXPECT_THAT(print(), HasSubstr("No trial passed."));
  start(1, {.workloads = {{"a", {.limits = {{Cycles, 5}}}}}});
  EXPECT_THAT(print(), HasSubstr("No trials yet"));
  add({{.x = 1}});
  EXPECT_THAT(print(), HasSubstr("No pass meets the goal."));
}

} // namespace
} // namespace hilt::db::report
