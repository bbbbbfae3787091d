#include "harness/results/Report.h"
#include "tests/support/Helpers.h"

#include "harness/results/TestReport.h"
#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::HasSubstr;

TEST(RunResult, SurvivesJson) {
  RunResult result{
      .status = Status::Trap,
      .message = "two\nlines",
      .workload = "heat",
      .target = "pim",
      .params = llvm::json::Object{{"hw.mesh", "2x2"}, {"hw.lanes", 4}},
      .dataSets = 3,
      .cycles = 12,
      .counters = {{"core_fp_ops", 3}},
      .tiles = {{.x = 1, .counters = {{"core_fp_ops", 3}}}},
      .activeTileCycles = 40,
      .bitExact = true,
      .metrics =
          Metrics{.adcClipped = true, .maxAbsError = 2, .top1Agreement = 0.5},
      .seconds = {0.5, 1, 2, 3},
      .modelBuilt = true,
      .remarks = {"slow"},
      .provenance = {.kernelHash = "k",
                     .hiltBuild = "other",
                     .seed = UINT64_MAX,
                     .stallSeed = 0,
                     .exact = true}};
  std::string text = llvm::formatv("{0}", toJSON(result));
  auto copy = unwrap(llvm::json::parse<RunResult>(text));
  EXPECT_EQ(llvm::formatv("{0}", toJSON(copy)).str(), text);
  EXPECT_EQ(copy.provenance.seed, UINT64_MAX);
  EXPECT_EQ(copy.dataSets, 3U);
  EXPECT_THAT(text, HasSubstr(R"("top1_agreement":0.5)"));
  EXPECT_EQ(copy.boundCycles, std::nullopt);
  EXPECT_THAT(getOutcome(llvm::json::parse<RunResult>(R"({"params": {}})")),
              HasSubstr("status"));
}

TEST(RunResult, NamesTheBuild) {
  EXPECT_THAT(Provenance().hiltBuild, testing::MatchesRegex("[0-9a-f]{16,}"));
}

TEST(Report, TheGravestStatusWins) {
  std::vector<CaseResult> cases(2);
  EXPECT_EQ(getOverallStatus(cases), Status::Pass);
  cases[0].result.status = Status::Timeout;
  EXPECT_EQ(getOverallStatus(cases), Status::Timeout);
  cases[1].result.status = Status::Invalid;
  EXPECT_EQ(getOverallStatus(cases), Status::Invalid);
}

TEST(Report, JUnitEscapesAnyText) {
  std::string xml;
  llvm::raw_string_ostream os(xml);
  printJUnit({{"a", {}},
              {"<é&\">", {.status = Status::Mismatch, .message = "x\n]]>"}},
              {"\x01\xff", {.status = Status::Invalid}}},
             os);
  EXPECT_THAT(xml, HasSubstr(R"(tests="3" failures="1" errors="1")"));
  EXPECT_THAT(xml, HasSubstr(R"(classname="&#60;é&#38;&#34;&#62;")"));
  EXPECT_THAT(xml, HasSubstr(R"(message="x">x&#10;]]&#62;</failure>)"));
  EXPECT_THAT(xml, HasSubstr("classname=\"\uFFFD\uFFFD\""));
}

TEST(Signature, LeavesOutWhatDiffersBetweenRunsOfOneFault) {
  auto sign = [](Status status, const char *message, const char *path) {
    return getSignature({.status = status, .message = message}, path);
  };
  EXPECT_EQ(sign(Status::Trap,
                 "tile (1, 12) trapped at 0x1f, in tile/kernel.mlir:3:4",
                 "tile"),
            "trap: tile (N, N) trapped at N, in FILE:N:N");
  EXPECT_EQ(
      sign(Status::Mismatch,
           "result 0 differs from the reference: 1 of 9 elements\n  [0]", "a"),
      sign(Status::Mismatch,
           "sample_3: argument 2 differs from the reference: 7 of 8 entries",
           "b"));
  EXPECT_EQ(
      sign(
          Status::Deadlock,
          "nothing can move:\n  1. tile (0, 0): the core waits, at a.mlir:1:1\n"
          "  2. tile (0, 0): the router holds no flit",
          "a.mlir"),
      "deadlock: the router holds no flit");
}

} // namespace
} // namespace hilt::test
