// Runs other programs, and gives them a folder to work in.
#pragma once

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <utility>

namespace hilt {

struct ToolFailure {
  Status status = Status::Error;
  /// Completes "the tool could not ...".
  llvm::StringRef task;
};

/// Runs a program in an empty folder if `isIsolated`, and returns its standard
/// output. If the program says that it failed, the error has the start of its
/// messages.
llvm::Expected<std::string> runTool(llvm::ArrayRef<std::string> command,
                                    ToolFailure onFailure,
                                    bool isIsolated = false);

/// A new folder, which is removed with all that it holds. Every error is
/// Status::Error.
class TemporaryFolder {
public:
  static llvm::Expected<TemporaryFolder> create(llvm::StringRef prefix);

  TemporaryFolder(TemporaryFolder &&other) noexcept
      : path(std::exchange(other.path, {})) {}
  ~TemporaryFolder();

  const std::string &getPath() const { return path; }
  std::string getPath(llvm::StringRef name) const {
    return joinPath(path, name);
  }
  llvm::Error write(llvm::StringRef name, llvm::StringRef contents) const;

private:
  explicit TemporaryFolder(llvm::StringRef path) : path(path) {}

  std::string path;
};

} // namespace hilt
