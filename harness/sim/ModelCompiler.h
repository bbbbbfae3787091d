// Compiles what Verilator wrote into a shared library.
#pragma once

#include "compiler/Support/Tools.h"

#include <string>
#include <vector>

namespace hilt {

/// Verilator's own makefile is not used. Most of its time goes into parsing the
/// same headers for many small files, and into the runtime, which is the same
/// for every model.
struct ModelCompiler {
  /// All that decides the library besides Verilator's input: the versions of
  /// the tools, the flags, the shim and the processor.
  static llvm::Expected<std::string> describeToolchain();

  /// Turns the C++ files of `folder` into its file model.so.
  llvm::Error run(const TemporaryFolder &folder) const;

  /// Where the runtime is kept between builds.
  std::string cacheFolder;
  bool waves = false;
  /// The model counts its branches, for HiltModel::writeProfile.
  bool profiling = false;
  /// Such a profile, by which to optimise, or empty.
  std::string profile;
};

/// Replaces `destination` in one step, so that no process sees half of it.
llvm::Error publishFile(llvm::StringRef source, llvm::StringRef destination);

} // namespace hilt
