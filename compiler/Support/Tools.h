// Runs other programs, and gives them a folder to work in.
#pragma once

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>
#include <utility>

namespace hilt {

struct ProcessOptions {
  /// By default, that of this process.
  std::optional<llvm::ArrayRef<llvm::StringRef>> environment;
  /// 0 for no limit.
  unsigned maxSeconds = 0;
  /// Whether it runs in an empty folder.
  bool isIsolated = false;
};

struct ProcessEnd {
  int exitCode = 0;
  /// Its standard output if the code is 0, and else its standard error.
  std::string text;
};

/// Runs the file `program` with the words of `command` after the first. One
/// that does not exit by itself is Status::Error.
llvm::Expected<ProcessEnd> runProcess(llvm::StringRef program,
                                      llvm::ArrayRef<std::string> command,
                                      const ProcessOptions &options);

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
