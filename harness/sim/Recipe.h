// Everything that goes into a model, and the build that turns it into one.
#pragma once

#include "harness/sim/Model.h"
#include "harness/sim/RtlText.h"

#include <string>
#include <vector>

namespace hilt {

/// The sources are read once, so a model always matches its key, even if the
/// files are edited during the build.
class Recipe {
public:
  static llvm::Expected<Recipe> create(const Config &config, ModelKind kind,
                                       ModelExtra extra = ModelExtra::None);

  /// Neither hash depends on where the files are or when they were written.
  const std::string &getKey() const { return key; }
  const std::string &getRtlHash() const { return rtlHash; }

  /// Verilates and compiles the model into the shared library `output`, which
  /// is optimised by `profile` unless that is empty. RTL that Verilator rejects
  /// is Status::Invalid.
  llvm::Error build(llvm::StringRef output, llvm::StringRef profile = "") const;

private:
  RtlText rtl;
  std::vector<std::string> flags;
  ModelExtra extra = ModelExtra::None;
  std::string key;
  std::string rtlHash;
};

} // namespace hilt
