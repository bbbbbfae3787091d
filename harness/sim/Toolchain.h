// The programs that build a model, while hilt runs.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace hilt {

/// The name of the C++ compiler that hilt itself was built with.
llvm::StringRef getModelCompiler();
/// The llvm-profdata that goes with it.
llvm::StringRef getProfileTool();

/// The first line that `tool --version` prints.
llvm::Expected<std::string> getToolVersion(llvm::StringRef tool);

/// The folder of Verilator's headers and of its runtime's sources.
llvm::Expected<std::string> findVerilatorHeaders();

} // namespace hilt
