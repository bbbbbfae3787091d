// Scratch files and error checks for GoogleTest programs.
#pragma once

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

#include <stdexcept>

namespace hilt::test {

/// "status: message", or "pass".
inline std::string getOutcome(llvm::Error error) {
  if (!error)
    return "pass";
  Failure failure = Failure::from(std::move(error));
  return toString(failure.status).str() + ": " + failure.text;
}

template <typename T>
std::string getOutcome(llvm::Expected<T> value) {
  return getOutcome(value.takeError());
}

/// An error ends the test, as a failure.
template <typename T>
T unwrap(llvm::Expected<T> value) {
  if (!value)
    throw std::runtime_error(getOutcome(value.takeError()));
  return std::move(*value);
}

/// A new folder that lasts as long as this object.
class ScratchFolder {
public:
  ScratchFolder() {
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("hilt-test", root));
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() { EXPECT_FALSE(llvm::sys::fs::remove_directories(root)); }

  std::string getPath(llvm::StringRef name = "") const {
    return name.empty() ? std::string(root) : joinPath(root, name);
  }

  /// Creates the folders on the way too, and returns the file's path.
  std::string write(llvm::StringRef name, llvm::StringRef contents = "") const {
    std::string path = getPath(name);
    EXPECT_FALSE(
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)));
    EXPECT_EQ(getOutcome(writeFile(path, [&](auto &os) { os << contents; })),
              "pass");
    return path;
  }

private:
  llvm::SmallString<128> root;
};

} // namespace hilt::test
