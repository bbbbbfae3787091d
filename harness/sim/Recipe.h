// Everything that goes into a model, and the build that turns it into one.
#pragma once

#include "harness/sim/Model.h"

#include <string>
#include <vector>

namespace hilt {

/// The sources are read once, so a model always matches its key, even if the
/// files are edited during the build.
class Recipe {
public:
  struct Source {
    std::string path;
    std::string text;
  };

  static llvm::Expected<Recipe> create(const Config &config, ModelKind kind);

  /// Neither hash depends on where the files are or when they were written.
  const std::string &getKey() const { return key; }
  const std::string &getRtlHash() const { return rtlHash; }

  /// Verilates and compiles the model into the shared library `output`. RTL
  /// that Verilator rejects is Status::Invalid.
  llvm::Error build(llvm::StringRef output) const;

private:
  llvm::Error buildIn(llvm::StringRef folder, llvm::StringRef output) const;

  std::vector<Source> sources;
  std::vector<std::string> flags;
  std::string key;
  std::string rtlHash;
};

} // namespace hilt
