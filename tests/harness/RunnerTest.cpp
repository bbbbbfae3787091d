#include "harness/Runner.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

TEST(Runner, SaysWhatAResultCameFrom) {
  ScratchFolder folder;
  const std::string path = folder.write("same.mlir", R"(
    func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
      return %x : tensor<4xf32>
    })");
  Runner runner(unwrap(Suite::load({.path = path, .seed = 7})));
  const Suite &suite = runner.getSuite();
  EXPECT_EQ(suite.name, "same");

  const RunResult result = runner.run(unwrap(Target::load(suite.defaultTarget)),
                                      Setting{"hw.mesh", "1x1"});
  EXPECT_EQ(result.status, Status::Pass) << result.message;
  EXPECT_EQ(result.workload, "same");
  EXPECT_EQ(result.provenance.seed, 7U);
  EXPECT_THAT(suite.kernelHash, testing::Not(testing::IsEmpty()));
  EXPECT_EQ(result.provenance.kernelHash, suite.kernelHash);
  EXPECT_EQ(result.provenance.inputsHash, suite.inputsHash);
}

} // namespace
} // namespace hilt::test
