// The Verilog of a target, and how it is to be elaborated.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace hilt {

/// The modules, interfaces and packages that a source declares.
struct Declarations {
  static llvm::Expected<Declarations> read(llvm::StringRef path);

  std::vector<std::string> names;
  /// Every word but the names in those declarations.
  llvm::StringSet<> mentions;
  bool hasModule = false;
  bool hasPackage = false;
};

/// Every error is Status::Invalid.
struct RtlSources {
  /// Adds what a Verilog file list names: sources, include folders, defines and
  /// further lists.
  llvm::Error addFileList(llvm::StringRef path, unsigned depth = 0);

  /// Adds sources. One that declares a module or a package of an earlier
  /// source takes the place of that file.
  llvm::Error addReplacing(llvm::ArrayRef<std::string> added);

  /// All that the sources declare and mention.
  llvm::Expected<Declarations> readDeclarations() const;

  /// Absolute paths, packages first.
  std::vector<std::string> files;
  /// Absolute paths, in the order in which they are searched.
  std::vector<std::string> includeDirs;
  std::map<std::string, std::string> defines;
  std::string tileTop;
  std::string meshTop;
  /// Verilog parameters that have one value for the whole target.
  std::map<std::string, int64_t> parameters;
};

/// The text of a source or of a list, without a byte-order mark.
llvm::Expected<std::string> readRtlFile(llvm::StringRef path);

} // namespace hilt
