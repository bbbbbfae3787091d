#include "compiler/Target/Config.h"
#include "compiler/Target/TileStatus.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

llvm::Expected<Config> configure(llvm::StringRef target,
                                 const std::vector<Setting> &settings = {}) {
  return Config::create(unwrap(Target::load(target)), settings);
}

TEST(BuiltInTargets, HaveTheDocumentedDefaults) {
  Config config = unwrap(configure("pim"));
  EXPECT_EQ(config.getMesh(), (MeshShape{4, 4}));
  EXPECT_EQ(config.getInteger("hw.lanes"), 4);
  EXPECT_EQ(config.getInteger("hw.spm_kib"), 256);
  EXPECT_EQ(config.getInteger("hw.spm_banks"), 16);
  EXPECT_EQ(config.getInteger("sw.vector_width"), 4);
  // 128 rows of 2-bit cells sum to at most 384.
  EXPECT_EQ(config.getInteger("hw.adc_bits"), 9);
  EXPECT_FALSE(unwrap(configure("stencil")).has("hw.crossbars"));
}

TEST(BuiltInTargets, BindToTheRtl) {
  auto target = unwrap(Target::load("stencil"));
  const RtlBinding &lanes = target->findParameter("hw.lanes")->rtl;
  EXPECT_EQ(lanes.strap, status::StrapLanes);
  EXPECT_EQ(lanes.parameter, "MaxLanes");
  EXPECT_EQ(lanes.maximum, 16);
  EXPECT_THAT(target->rtl.parameters,
              ElementsAre(Pair("HasNeighbourLinks", 1)));
  for (const std::string &file : target->rtl.files)
    EXPECT_TRUE(llvm::sys::fs::exists(file)) << file;
}

TEST(BuiltInTargets, DefaultsSuitAnyLanesAndLinks) {
  auto target = unwrap(Target::load("pim"));
  for (int lanes = 1; lanes <= 32; ++lanes)
    for (const char *link : {"8", "16", "32", "64"})
      EXPECT_EQ(getOutcome(
                    Config::create(target, {{"hw.lanes", std::to_string(lanes)},
                                            {"hw.link_bytes", link}})),
                "pass");
}

TEST(Config, TheLastSettingWinsAndDefaultsFollow) {
  Config config = unwrap(configure(
      "pim", {{"hw.lanes", "2"}, {"hw.mesh", "3x2"}, {"hw.lanes", "8"}}));
  EXPECT_EQ(config.getMesh(), (MeshShape{.columns = 3, .rows = 2}));
  EXPECT_EQ(config.toJSON().getInteger("sw.vector_width"), 8);
  EXPECT_EQ(config.toJSON().getString("hw.mesh"), "3x2");
  Expression test = unwrap(config.getTarget().parseExpression(
      "(hw.mesh == '3x2') * (10 * hw.mesh.columns + hw.mesh.rows)"));
  EXPECT_EQ(unwrap(config.evaluate(test)), 32);
}

TEST(Config, BadSettingsAreInvalid) {
  EXPECT_EQ(getOutcome(configure("pim", {{"hw.lane", "2"}})),
            "invalid: target 'pim' has no parameter 'hw.lane'; did you mean "
            "'hw.lanes'?");
  const std::vector<Setting> bad{
      {"hw.lanes", "0"},   {"hw.lanes", "33"},   {"hw.lanes", "2.0"},
      {"hw.lanes", "two"}, {"hw.mesh", "4"},     {"hw.mesh", "0x4"},
      {"hw.mesh", "4x65"}, {"hw.mesh", "2x2x2"}, {"hw.link_bytes", "24"}};
  for (const Setting &setting : bad)
    EXPECT_THAT(getOutcome(configure("pim", {setting})),
                StartsWith("invalid: " + setting.key + " cannot be '" +
                           setting.value + "'; it takes "));
  EXPECT_THAT(getOutcome(Setting::parse("hw.lanes")), HasSubstr("KEY=VALUE"));
}

TEST(Config, AMemberHasItsOwnValueOrItsFamilys) {
  Config config = unwrap(configure(
      "pim", {{"sw.stream_depth", "7"}, {"sw.stream_depth.a_b", "30"}}));
  EXPECT_THAT(config.getMembers("sw.stream_depth"),
              ElementsAre(Pair("a_b", 30)));
  EXPECT_EQ(config.toJSON().getInteger("sw.stream_depth.a_b"), 30);
  Expression sum = unwrap(config.getTarget().parseExpression(
      "sw.stream_depth.a_b + sw.stream_depth.other"));
  EXPECT_EQ(unwrap(config.evaluate(sum)), 37);

  EXPECT_THAT(getOutcome(configure("pim", {{"sw.stream_depth.a_b", "-1"}})),
              StartsWith("invalid: sw.stream_depth.a_b cannot be '-1'"));
  for (const char *key : {"sw.stream_depth.", "sw.stream_depth.a.b",
                          "sw.stream_depth.a=1", "hw.lanes.a"})
    EXPECT_THAT(getOutcome(configure("pim", {{key, "1"}})),
                HasSubstr("has no parameter"));
}

TEST(Config, ABrokenConstraintIsInfeasible) {
  EXPECT_THAT(getOutcome(configure("stencil", {{"sw.vector_width", "8"}})),
              AllOf(StartsWith("infeasible: "),
                    EndsWith("sw.vector_width = 8, hw.lanes = 4")));
}

class TargetFile : public testing::Test {
protected:
  std::string write(const std::string &text) {
    return folder.write("own.toml", "extends = 'stencil'\n" + text);
  }

  ScratchFolder folder;
};

TEST_F(TargetFile, OverridesAndAdds) {
  std::string path = write(R"(
    [parameters]
    hw.lanes.default = 8
    "hw.twice" = { help = "", range = [0, 20], default = "2 * hw.last", strap = 20 }
    hw.last = { help = "", range = [0, 99], default = "hw.lanes" }
    sw.fast = { help = "", type = "boolean", default = true }
    sw.order = { help = "", type = "choice", choices = ["ij", "ji"], default = "ji" }
    [[constraint]]
    condition = "sw.fast || sw.order == 'ij'"
    message = "too slow")");
  Config config = unwrap(configure(path));
  EXPECT_EQ(config.getTarget().name, "own");
  EXPECT_EQ(config.getTarget().findParameter("hw.lanes")->rtl.maximum, 16);
  EXPECT_EQ(config.getTarget().findParameter("hw.twice")->rtl.strap, 20U);
  EXPECT_EQ(config.getInteger("hw.twice"), 16);
  EXPECT_TRUE(config.getBoolean("sw.fast"));
  EXPECT_EQ(config.getChoice("sw.order"), "ji");
  EXPECT_THAT(getOutcome(configure(path, {{"sw.fast", "false"}})),
              StartsWith("infeasible: too slow"));
  EXPECT_THAT(getOutcome(configure(path, {{"hw.last", "11"}})),
              StartsWith("infeasible: hw.twice cannot be '22'"));
}

TEST_F(TargetFile, MayHaveACompilerParametersNameForItsOwn) {
  std::string path = write(R"(
    [parameters.sw]
    border = { help = "", range = [0, 8], default = 2, strap = 20 }
    double_buffer = { help = "", type = "mesh", range = [1, 2], default = "1x2" }
    vector_width = { help = "", range = [0, 8], default = 0 }
    [[constraint]]
    condition = "sw.border <= hw.lanes"
    message = "too wide")");
  Config config = unwrap(configure(path));
  EXPECT_EQ(config.getInteger("sw.border"), 2);
  EXPECT_THAT(getOutcome(configure(path, {{"sw.border", "5"}})),
              StartsWith("infeasible: too wide"));

  std::vector<std::string> remarks;
  Config known = unwrap(config.forCompiler(&remarks));
  EXPECT_EQ(known.getChoice("sw.border"), "edge");
  EXPECT_TRUE(known.getBoolean("sw.double_buffer"));
  EXPECT_EQ(known.getInteger("sw.vector_width"), 4);
  EXPECT_EQ(remarks.size(), 3U);
}

TEST_F(TargetFile, MayNarrowOrWidenACompilerParameter) {
  std::string path = write(R"(
    [parameters.sw]
    border = { help = "Rings only", choices = ["ring"], default = "ring" }
    fusion.choices = ["store", "recompute", "loops"]
    chunks = { range = [1, 5000], default = 5000 })");
  auto getKnown = [&](const char *fusion) {
    return unwrap(
        unwrap(configure(path, {{"sw.fusion", fusion}})).forCompiler());
  };
  Config known = getKnown("recompute");
  EXPECT_EQ(known.getChoice("sw.border"), "ring");
  EXPECT_EQ(known.getChoice("sw.fusion"), "recompute");
  EXPECT_EQ(known.getInteger("sw.chunks"), 5000);
  EXPECT_EQ(getKnown("loops").getChoice("sw.fusion"), "store");
}

TEST_F(TargetFile, GetsTheCompilerParametersThatItLacks) {
  folder.write("files.f", "tile.sv");
  std::string text = "rtl = { dir = '.', tile_top = 'a', mesh_top = 'b' }\n"
                     "[parameters]\n"
                     "hw.mesh = { help = '', type = 'mesh', range = [1, 4], "
                     "default = '1x1' }\n";
  auto tile = unwrap(Target::load("tile"));
  for (const Parameter &parameter : tile->parameters)
    if (!parameter.steersCompiler() && parameter.name != "hw.mesh")
      text +=
          parameter.name + " = { help = '', range = [1, 99], default = 8 }\n";
  folder.write("whole.toml", text);
  std::string path = folder.write(
      "own.toml",
      "extends = 'whole.toml'\nparameters.sw.fusion.default = 'off'");

  Config config = unwrap(configure(path));
  EXPECT_EQ(config.getTarget().parameters.size(), tile->parameters.size());
  EXPECT_EQ(config.getChoice("sw.fusion"), "off");
  EXPECT_EQ(config.getInteger("sw.vector_width"), 8);
  EXPECT_THAT(getOutcome(configure(path, {{"sw.vector_width", "9"}})),
              StartsWith("infeasible: a vector cannot be wider"));
}

TEST_F(TargetFile, FindsRtlBesideTheFileThatNamesIt) {
  folder.write("base/my rtl/files.f",
               "// Packages\r\na.sv // one\r\n\r\nb/c.sv");
  folder.write("base/base.toml", "extends = 'pim'\nrtl.dir = 'my rtl'");
  auto target = unwrap(
      Target::load(folder.write("own.toml", "extends = 'base/base.toml'")));
  EXPECT_THAT(target->rtl.files, ElementsAre(EndsWith("/base/my rtl/a.sv"),
                                             EndsWith("/base/my rtl/b/c.sv")));
  EXPECT_EQ(target->rtl.tileTop, "tile");
}

TEST_F(TargetFile, ErrorsGiveTheLineAndTheCause) {
  const std::vector<std::pair<std::string, const char *>> cases{
      {"rlt = 1", "did you mean 'rtl'?"},
      {"rtl.dir = 'none'", "RTL folder 'none': No such file"},
      {"rtl.dir = '.'", "files.f: No such file"},
      {"rtl.tile_top = '--lint-only'", "not a Verilog identifier"},
      {"rtl.parameters.Wide = 'yes'", "expected an integer, found a string"},
      {"parameters.lanes.default = 2", "expected a table [parameters.hw.NAME]"},
      {"parameters.hw.lane.default = 2", "did you mean 'hw.lanes'?"},
      {"parameters.hw.lanes.defualt = 2", "did you mean 'default'?"},
      {"parameters.hw.lanes.default = 99", "bad default: hw.lanes cannot be"},
      {"parameters.hw.lanes.default = '2 +'", "expected a value at column 4"},
      {"parameters.hw.lanes.default = 'hw.x'", "has no parameter 'hw.x'"},
      {"parameters.hw.lanes.default = 'sw.vector_width'", "depends on itself"},
      {"parameters.hw.lanes.range = [8, 32]", "hw.lanes cannot be '4'"},
      {"parameters.hw.lanes.range = [9, 1]", "expected [least, greatest]"},
      {"parameters.hw.lanes.range = [-1, 9]", "does not fit a strap"},
      {"parameters.hw.mesh.range = [0, 9]", "the sides of a mesh lie in"},
      {"parameters.hw.lanes.type = 'int'", "unknown type 'int'"},
      {"parameters.hw.lanes.type = 'mesh'", "inherited with type 'integer'"},
      {"parameters.hw.lanes.strap = 'StrapLane'", "did you mean 'StrapLanes'?"},
      {"parameters.hw.lanes.strap = 'StrapTileX'", "can take straps 3.."},
      {"parameters.hw.lanes.strap = 'StrapSpmKib'", "same RTL input as hw.spm"},
      {"parameters.hw.lanes.shared_maximum = 99", "hw.lanes cannot be '99'"},
      {"parameters.sw.border.type = 'mesh'", "inherited with type 'choice'"},
      {"parameters.sw.border.choices = ['ring']", "sw.border cannot be 'edge'"},
      {"parameters.sw.chunks.shared_maximum = 4", "needs 'strap'"},
      {"constraint = [{ condition = '1' }]", "missing key 'message'"},
      {"constraint = [{ condition = 'x', message = '' }]", "no parameter 'x'"}};
  for (const auto &[text, cause] : cases)
    EXPECT_THAT(getOutcome(Target::load(write(text))),
                AllOf(StartsWith("invalid: "), HasSubstr("own.toml:2:"),
                      HasSubstr(cause)));
}

TEST_F(TargetFile, MustRestOnACompleteTarget) {
  auto load = [&](llvm::StringRef text) {
    return getOutcome(Target::load(folder.write("own.toml", text)));
  };
  folder.write("files.f", "tile.sv");
  EXPECT_THAT(load(""), EndsWith("missing key 'extends' or 'rtl'"));
  EXPECT_THAT(load("extends = 'stencl'"), EndsWith("did you mean 'stencil'?"));
  EXPECT_THAT(load("extends = 'own.toml'"), HasSubstr("forms a cycle"));
  EXPECT_THAT(load("rtl = { dir = '.', tile_top = 'a', mesh_top = 'b' }"),
              HasSubstr("a target needs the mesh parameter hw.mesh"));
}

} // namespace
} // namespace hilt::test
