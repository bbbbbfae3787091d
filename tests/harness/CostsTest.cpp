#include "harness/results/Costs.h"

#include "tests/support/Helpers.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

namespace json = llvm::json;

using testing::AllOf;
using testing::DoubleEq;
using testing::HasSubstr;
using testing::Optional;
using testing::StartsWith;

Config configure(llvm::StringRef target,
                 const std::vector<Setting> &settings = {}) {
  return unwrap(
      Config::createUnchecked(unwrap(Target::load(target)), settings));
}

double getArea(llvm::StringRef target, const std::vector<Setting> &settings) {
  return estimateArea(configure(target, settings)).value_or(-1);
}

json::Object getPart(const Costs &costs, const char *kind, const char *name) {
  return *costs.details.getObject(kind)->getObject(name);
}

TEST(BuiltInCosts, MemoryBitsAreCounted) {
  Costs costs = estimateCosts(configure("stencil", {{"hw.mesh", "3x2"},
                                                    {"hw.spm_kib", "5"},
                                                    {"hw.imem_kib", "7"},
                                                    {"hw.lanes", "3"},
                                                    {"hw.fifo_depth", "6"}}),
                              std::nullopt, {});
  // Each of the 8 rings holds 3 * 6 * 8 = 144 bytes, and so takes 256.
  EXPECT_EQ(costs.details.getInteger("memory_bits"),
            6 * 8 * (5 * 1024 + 7 * 1024 + 8 * 256));
  EXPECT_EQ(costs.energy, std::nullopt);
}

TEST(BuiltInCosts, PartsAreLabelledAndAddUp) {
  Config config = configure("pim");
  Costs costs = estimateCosts(config, 1000, {{"crossbar_macs", 1 << 20}});
  EXPECT_EQ(costs.area, estimateArea(config));
  EXPECT_EQ(getPart(costs, "area", "memory").getString("basis"), "counted");
  EXPECT_EQ(getPart(costs, "area", "logic").getString("basis"), "fitted");
  EXPECT_EQ(getPart(costs, "area", "crossbar").getString("basis"), "estimate");
  EXPECT_EQ(getPart(costs, "energy", "crossbar").getString("basis"),
            "estimate");
  auto add = [&](const char *kind, const char *unit) {
    double sum = 0;
    for (const auto &[name, part] : *costs.details.getObject(kind))
      sum += part.getAsObject()->getNumber(unit).value_or(0);
    return sum;
  };
  EXPECT_THAT(costs.area, Optional(DoubleEq(add("area", "mm2"))));
  EXPECT_THAT(costs.energy, Optional(DoubleEq(add("energy", "uj"))));
}

TEST(BuiltInCosts, AreaRisesWithTheHardware) {
  const std::vector<std::pair<const char *, std::vector<const char *>>> steps{
      {"hw.mesh", {"1x1", "2x1", "2x3", "64x64"}},
      {"hw.lanes", {"1", "2", "3", "4", "5", "32"}},
      {"hw.spm_kib", {"4", "5", "16384"}},
      {"hw.spm_banks", {"8", "16", "32", "64"}},
      {"hw.imem_kib", {"4", "5", "4096"}},
      {"hw.fifo_depth", {"1", "2", "4", "4096"}},
      {"hw.link_bytes", {"8", "16", "32", "64"}},
      {"hw.crossbars", {"1", "2", "16"}},
      {"hw.crossbar_rows", {"8", "9", "1024"}},
      {"hw.crossbar_cols", {"8", "9", "1024"}},
      {"hw.adc_count", {"1", "2", "64"}},
      {"hw.adc_bits", {"1", "2", "18"}}};
  for (const char *target : {"stencil", "pim"})
    for (const auto &[key, values] : steps) {
      if (!configure(target).has(key))
        continue;
      double smaller = 0;
      for (const char *value : values) {
        double area = getArea(target, {{"hw.lanes", "1"}, {key, value}});
        EXPECT_GT(area, smaller) << target << ' ' << key << '=' << value;
        smaller = area;
      }
    }
}

TEST(BuiltInCosts, DenserCellsSaveSlicesButNeedFinerAdcs) {
  EXPECT_LT(getArea("pim", {{"hw.cell_bits", "8"}, {"hw.adc_bits", "9"}}),
            getArea("pim", {}));
  EXPECT_GT(getArea("pim", {{"hw.cell_bits", "8"}}), getArea("pim", {}));
}

TEST(BuiltInCosts, TheCompilerChangesNoArea) {
  EXPECT_EQ(getArea("pim", {{"sw.vector_width", "1"}, {"sw.chunks", "9"}}),
            getArea("pim", {}));
}

TEST(BuiltInCosts, ACrossbarsEnergyFollowsTheTable) {
  // One vector through a full crossbar: 8 input bits on each of 4 slices.
  Costs costs = estimateCosts(configure("pim", {{"hw.adc_bits", "8"}}), 0,
                              {{"crossbar_macs", 128 * 128}});
  const double picojoules =
      8 * 4 * (38.4 + 128 * 0.417 + 128 * (1.667 + 0.021));
  EXPECT_NEAR(getPart(costs, "energy", "crossbar").getNumber("uj").value_or(0),
              picojoules / 1e6, picojoules / 1e9);
}

TEST(BuiltInCosts, LogicIsWithin15PercentOfYosysOnPointsLeftOut) {
  auto file = llvm::MemoryBuffer::getFile(joinPath(
      llvm::sys::path::parent_path(__FILE__), "../bench/area_points.json"));
  ASSERT_TRUE(file);
  json::Value recorded = unwrap(json::parse((*file)->getBuffer()));
  unsigned checked = 0;
  for (const json::Value &value : *recorded.getAsObject()->getArray("points")) {
    const json::Object &point = *value.getAsObject();
    if (point.getBoolean("held_out") != true)
      continue;
    std::vector<Setting> settings{{"hw.mesh", "1x1"}};
    for (const json::Value &text : *point.getArray("settings"))
      settings.push_back(
          unwrap(Setting::parse(text.getAsString().value_or(""))));
    Costs costs = estimateCosts(
        configure(point.getString("target").value_or(""), settings), {}, {});
    const double measured = point.getNumber("transistors").value_or(0);
    EXPECT_NEAR(getPart(costs, "area", "logic").getNumber("count").value_or(0),
                measured, 0.15 * measured);
    ++checked;
  }
  EXPECT_GE(checked, 8U);
}

class OwnCosts : public testing::Test {
protected:
  std::string write(const std::string &text) const {
    return folder.write("own.toml", "extends = 'stencil'\n" + text);
  }

private:
  ScratchFolder folder;
};

TEST_F(OwnCosts, OverrideTheInheritedOnesKeyByKey) {
  Costs base = estimateCosts(configure("stencil"), 0, {});
  Costs own = estimateCosts(configure(write(R"(
    [parameters.hw.taps]
    help = ""
    range = [0, 9]
    default = 5
    [costs.area]
    memory.terms.instructions.each = 0
    filter = { scale = 2, terms.taps = { each = 100, count = ["hw.taps", "3"] } }
    [costs.energy]
    global_memory.terms.bytes.count = "global_bytes * hw.taps")")),
                            0, {{"global_bytes", 1000}});
  EXPECT_THAT(getPart(own, "area", "filter").getNumber("mm2"),
              Optional(DoubleEq(16 * 2 * 100 * 5 * 3 / 1e6)));
  EXPECT_EQ(own.details.getInteger("memory_bits"),
            16 * 8 * (256 * 1024 + 8 * 512));
  EXPECT_EQ(getPart(own, "area", "logic"), getPart(base, "area", "logic"));
  EXPECT_THAT(own.energy, Optional(DoubleEq(160 * 1000 * 5 / 1e6)));
}

TEST_F(OwnCosts, LeakageIsAreaTimesCycles) {
  Costs costs = estimateCosts(
      configure(write("costs.energy.leakage.terms.area.each = 1e-6")), 500, {});
  EXPECT_NEAR(costs.energy.value_or(0), costs.area.value_or(1) * 500e-6, 1e-9);
}

TEST_F(OwnCosts, AreDescribedByWhatTheyAre) {
  auto describe = [](llvm::StringRef target) {
    return describeCosts(*unwrap(Target::load(target)));
  };
  EXPECT_EQ(describe(write("parameters.hw.lanes.default = 8")),
            describe("stencil"));
  EXPECT_NE(describe(write("costs.energy.core.scale = 1")),
            describe("stencil"));
}

TEST_F(OwnCosts, AreUnknownWhereTheyCannotBeComputed) {
  for (const auto &[term, cause] : std::vector<std::array<std::string, 2>>{
           {"count = '1 / (hw.lanes - 4)'", "own.x: division by zero"},
           {"count = '1 - hw.lanes'", "own.x: \"1 - hw.lanes\" is negative"},
           {"count = 'hw.mesh'", "own.x: \"4x4\" is not a number"},
           {"count = '9', each = 1e308", "own: overflow"}}) {
    Config config = configure(write("costs.area.own.terms.x = {" + term + "}"));
    Costs costs = estimateCosts(config, 1, {});
    EXPECT_EQ(estimateArea(config), std::nullopt);
    EXPECT_EQ(costs.energy, std::nullopt);
    EXPECT_THAT(costs.details.getString("area_unknown").value_or("").str(),
                StartsWith(cause));
  }
}

TEST(Costs, AreUnknownWithoutAModel) {
  auto target = std::make_shared<Target>(*unwrap(Target::load("tile")));
  target->costs = nullptr;
  Costs costs = estimateCosts(unwrap(Config::create(target)), 1, {});
  EXPECT_EQ(costs.area, std::nullopt);
  EXPECT_EQ(costs.energy, std::nullopt);
}

TEST_F(OwnCosts, MistakesAreRefusedWithTheirPlace) {
  for (const auto &[line, cause] : std::vector<std::array<std::string, 2>>{
           {"areas = {}", "did you mean 'area'?"},
           {"area = 3", "expected a table"},
           {"area.logic = 3", "expected a table"},
           {"area.logic.basis = 'fited'", "did you mean 'fitted'?"},
           {"area.logic.scale = -1", "finite and not negative"},
           {"area.logic.terms.lanes.each = nan", "finite and not negative"},
           {"area.logic.terms.lane.each = 1", "missing key 'count'"},
           {"area.memroy.scale = 2", "missing key 'terms'"},
           {"area.a.terms.b.count = []", "expected a string"},
           {"area.a.terms.b.count = ['1', '2 +']", "expected a value"},
           {"area.a.terms.b.count = 'hw.lane'", "did you mean 'hw.lanes'?"},
           {"area.a.terms.b.count = 'sw.chunks'", "compiler parameter"},
           {"area.a.terms.b.count = 'cycles'", "unknown name 'cycles'"},
           {"energy.a.terms.b.count = 'dma_byte'", "mean 'dma_bytes'?"}}) {
    std::string path = write("costs." + line);
    EXPECT_THAT(
        getOutcome(Target::load(path)),
        AllOf(StartsWith("invalid: " + path + ":2:"), HasSubstr(cause)));
  }
}

} // namespace
} // namespace hilt::test
