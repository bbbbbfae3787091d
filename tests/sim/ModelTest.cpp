// The model cache, on RTL that has a tile's ports and builds in seconds.
#include "harness/sim/Recipe.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

#include <sys/wait.h>
#include <unistd.h>

namespace hilt::test {
namespace {

using testing::HasSubstr;

constexpr const char *EmptyTile = R"(
module tile #(parameter int Size = 1) (
  input  logic         clk_i, rst_ni, load_i,
  input  logic [31:0]  straps_i[24], load_address_i,
  input  logic [63:0]  load_data_i,
  input  logic [31:0]  link_control_i,
  input  logic [767:0] link_flit_i,
  output logic [31:0]  link_control_o,
  output logic [767:0] link_flit_o,
  input  logic [6:0]   stall_i, probe_i,
  output logic [7:0]   status_o,
  output logic [63:0]  probe_o
);
endmodule
)";

class ModelCache : public testing::Test {
protected:
  ModelCache() : userCache(getenv("XDG_CACHE_HOME") ?: "") {
    setenv("XDG_CACHE_HOME", folder.getPath("a cache").c_str(), 1);
  }
  ~ModelCache() override {
    if (userCache.empty())
      unsetenv("XDG_CACHE_HOME");
    else
      setenv("XDG_CACHE_HOME", userCache.c_str(), 1);
  }

  /// The stencil target, with `text` in place of its RTL.
  Config configure(llvm::StringRef file, llvm::StringRef text,
                   llvm::ArrayRef<Setting> settings = {}) {
    auto target = std::make_shared<Target>(*unwrap(Target::load("stencil")));
    target->rtl.files = {folder.write(file, text)};
    target->rtl.parameters.clear();
    for (Parameter &parameter : target->parameters)
      parameter.rtl.parameter = parameter.name == "hw.lanes" ? "Size" : "";
    return unwrap(Config::create(target, settings));
  }

  std::string getKey(const Config &config,
                     ModelKind kind = ModelKind::Strapped) {
    return unwrap(Recipe::create(config, kind)).getKey();
  }

  ScratchFolder folder;
  std::string userCache;
};

TEST_F(ModelCache, TheKeyFollowsContentsAndNotPaths) {
  std::string key = getKey(configure("a.sv", EmptyTile));
  EXPECT_EQ(getKey(configure("elsewhere/b.sv", EmptyTile)), key);
  EXPECT_NE(getKey(configure("a.sv", std::string(EmptyTile) + " ")), key);
}

TEST_F(ModelCache, TheKeyFollowsWhatIsIncluded) {
  auto keyWith = [&](llvm::StringRef inner) {
    folder.write("my rtl/deep/outer.svh", "`include \"inner.svh\"\n");
    folder.write("my rtl/deep/inner.svh", inner);
    return getKey(configure(
        "my rtl/a.sv", std::string("`include \"deep/outer.svh\"") + EmptyTile));
  };
  const std::string key = keyWith("`define A 1\n");
  EXPECT_EQ(keyWith("`define A 1\n"), key);
  EXPECT_NE(keyWith("`define A 2\n"), key);
  EXPECT_NE(keyWith("`define A 1 // a comment\n"), key);
  EXPECT_THAT(
      getOutcome(Recipe::create(configure("a.sv", "\n`include \"none.svh\"\n"),
                                ModelKind::Strapped)),
      testing::AllOf(testing::StartsWith("invalid: "), HasSubstr("a.sv:2:")));
}

TEST_F(ModelCache, ATopWithoutThePortsIsRefused) {
  const Config config =
      configure("a.sv", "module tile #(int Size = 1); endmodule");
  EXPECT_THAT(getOutcome(Model::load(config, ModelKind::Strapped, nullptr)),
              testing::AllOf(
                  testing::StartsWith("invalid: the top module lacks a port"),
                  HasSubstr("'straps_i'")));
}

TEST_F(ModelCache, OnlyAValuePastItsMaximumNeedsAnotherStrappedModel) {
  auto keyFor = [&](llvm::ArrayRef<Setting> settings, ModelKind kind) {
    return getKey(configure("a.sv", EmptyTile, settings), kind);
  };
  using enum ModelKind;
  EXPECT_EQ(keyFor({{"hw.lanes", "16"}, {"hw.mesh", "9x2"}}, Strapped),
            keyFor({}, Strapped));
  EXPECT_NE(keyFor({{"hw.lanes", "17"}}, Strapped), keyFor({}, Strapped));
  EXPECT_EQ(keyFor({{"hw.lanes", "17"}}, Strapped),
            keyFor({{"hw.lanes", "32"}}, Strapped));
  EXPECT_NE(keyFor({{"hw.lanes", "2"}}, Exact), keyFor({}, Exact));
  EXPECT_NE(keyFor({{"hw.mesh", "9x2"}}, Exact), keyFor({}, Exact));
}

TEST_F(ModelCache, OfTwoProcessesThatAskAtOnceOneBuilds) {
  Config config = configure("my rtl/a.sv", EmptyTile);
  pid_t child = fork();
  if (child == 0) {
    auto model = Model::load(config, ModelKind::Strapped, nullptr);
    _exit(model ? model->wasBuilt() : 2);
  }
  bool built =
      unwrap(Model::load(config, ModelKind::Strapped, nullptr)).wasBuilt();
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFEXITED(status));
  EXPECT_EQ(WEXITSTATUS(status), built ? 0 : 1);

  std::string progress;
  llvm::raw_string_ostream os(progress);
  EXPECT_FALSE(
      unwrap(Model::load(config, ModelKind::Strapped, &os)).wasBuilt());
  EXPECT_EQ(progress, "");
}

TEST_F(ModelCache, ATruncatedModelIsBuiltAgain) {
  const Config config = configure("a.sv", EmptyTile);
  // In another process, since this one would keep the library loaded.
  EXPECT_EXIT(_exit(!Model::load(config, ModelKind::Strapped, nullptr)),
              testing::ExitedWithCode(0), "");
  const std::string path =
      unwrap(getModelCacheFolder()) + "/" + getKey(config) + ".so";
  ASSERT_EQ(truncate(path.c_str(), 20'000), 0);
  EXPECT_TRUE(
      unwrap(Model::load(config, ModelKind::Strapped, nullptr)).wasBuilt());
}

TEST_F(ModelCache, ASyntaxErrorNamesTheUsersFileAndLine) {
  Config config = configure("broken.sv", "module tile;\n  wire;\nendmodule\n");
  std::string outcome =
      getOutcome(Model::load(config, ModelKind::Strapped, nullptr));
  EXPECT_THAT(outcome, testing::StartsWith("invalid: "));
  EXPECT_THAT(outcome, HasSubstr(folder.getPath("broken.sv") + ":2:"));
}

} // namespace
} // namespace hilt::test
