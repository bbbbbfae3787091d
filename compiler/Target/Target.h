// A target: a piece of RTL, and the parameters of it and of its compiler.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hilt {

/// How a parameter reaches the RTL.
struct RtlBinding {
  /// The strap that carries the value, if one does.
  std::optional<unsigned> strap;
  /// The Verilog parameter that sizes the hardware, or empty.
  std::string parameter;
  /// With a strap, the least value that a shared model is elaborated with.
  int64_t maximum = 0;
};

struct Parameter {
  std::string name;
  std::string help;
  RtlBinding rtl;
};

struct RtlSources {
  /// Absolute paths, packages first.
  std::vector<std::string> files;
  std::string tileTop;
  std::string meshTop;
  /// Verilog parameters that have one value for the whole target.
  std::map<std::string, int64_t> parameters;
};

struct Target {
  /// Loads a built-in target by its name, or a target file by its path.
  static llvm::Expected<std::shared_ptr<const Target>>
  load(llvm::StringRef nameOrPath);

  const Parameter *findParameter(llvm::StringRef name) const;

  std::string name;
  std::vector<Parameter> parameters;
  RtlSources rtl;
};

} // namespace hilt
