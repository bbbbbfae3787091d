// Compiles a suite, simulates it on the RTL and judges the outputs.
#pragma once

#include "compiler/Target/Config.h"
#include "harness/RunOptions.h"
#include "harness/cases/Suite.h"
#include "harness/results/RunResult.h"
#include "harness/verdict/Referee.h"

namespace hilt {

/// Serves any number of runs, and computes the references once for them all.
class Runner {
public:
  explicit Runner(Suite suite) : suite(std::move(suite)) {}

  const Suite &getSuite() const { return suite; }
  /// Every way in which this can end is a RunResult. Settings that are invalid
  /// or infeasible are found before a model is built.
  RunResult run(std::shared_ptr<const Target> target,
                llvm::ArrayRef<Setting> settings,
                const RunOptions &options = {});

private:
  class Trial;

  Suite suite;
  Oracles oracles;
};

} // namespace hilt
