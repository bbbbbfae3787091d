// A case whose checks.cpp tests the hardware directly, without a kernel.
#pragma once

#include "compiler/CodeGen/Backend.h"
#include "compiler/Target/Config.h"
#include "harness/RunOptions.h"
#include "harness/results/RunResult.h"

namespace hilt {

class CheckProgram {
public:
  /// Compiles the source of the case at `path`.
  static llvm::Expected<CheckProgram> load(llvm::StringRef path);

  /// Runs each check on a freshly reset mesh, up to the first that fails. The
  /// checks are told the parameters of `told`, which are normally those of
  /// `config`.
  RunResult run(const Config &config, const Config &told,
                const RunOptions &options) const;

private:
  std::string name;
  std::string source;
  ObjectCode object;
};

} // namespace hilt
