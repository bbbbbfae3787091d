// The files of a case, and where the cases are.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hilt {

/// Paths by the index of an argument or a result.
using TensorFiles = std::map<unsigned, std::string>;

/// A test_data_set_<n> of an ONNX case. The indices are those in the files'
/// names.
struct DataSetFolder {
  std::string path;
  TensorFiles inputs;
  TensorFiles results;
};

struct Case {
  /// Lists a case folder, or takes a kernel file as a case without tensors. A
  /// file that is named like a tensor's but is not one is Status::Invalid,
  /// since a check that is silently skipped would look like a pass.
  static llvm::Expected<Case> open(llvm::StringRef path);

  std::string kernel;
  TensorFiles inputs;
  TensorFiles outputs;
  TensorFiles results;
  /// In numeric order.
  std::vector<DataSetFolder> dataSets;
};

/// The source of a program of checks, if the case at `path` is one: a C++ file,
/// or a folder with a checks.cpp and a hilt.toml.
std::optional<std::string> findChecks(llvm::StringRef path);

/// By its ending, whether a file is one of ONNX's: a model or a tensor, in
/// protobuf's binary or text format.
bool isOnnxFile(llvm::StringRef path);

/// The name of the case's folder, or of the kernel's file without its ending.
std::string getCaseName(llvm::StringRef path);

/// A function's name as users write it, "@outer::@f" or "f", without the "@".
llvm::Expected<std::string> parseEntryName(llvm::StringRef text);

/// The cases at and below `paths`, each once, sorted within each path. A path
/// may also be a kernel file. One that has no case is Status::Invalid.
llvm::Expected<std::vector<std::string>>
findCases(llvm::ArrayRef<std::string> paths);

} // namespace hilt
