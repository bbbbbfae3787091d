// A target: a piece of RTL, and the parameters of it and of its compiler.
#pragma once

#include "compiler/Target/Expression.h"
#include "compiler/Target/Parameter.h"
#include "compiler/Target/RtlSources.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace hilt {

struct CostModel;

/// A condition that every feasible configuration meets.
struct Constraint {
  Expression condition;
  std::string message;
};

struct Target {
  /// Loads a built-in target by its name, or a target file by its path.
  static llvm::Expected<std::shared_ptr<const Target>>
  load(llvm::StringRef nameOrPath);

  /// Whether load() takes this for a path: it has a slash or ends in ".toml".
  static bool isPath(llvm::StringRef nameOrPath);

  const Parameter *findParameter(llvm::StringRef name) const;
  /// A member gives its family. An unknown name is Status::Invalid, with a
  /// suggestion.
  llvm::Expected<const Parameter *> getParameter(llvm::StringRef name) const;

  /// Parses an expression that reads only this target's parameters. The sides
  /// of a mesh are `hw.mesh.columns` and `hw.mesh.rows`.
  llvm::Expected<Expression> parseExpression(llvm::StringRef text) const;
  /// The parameter that a name in an expression reads, or null.
  const Parameter *findSource(llvm::StringRef name) const;

  std::string name;
  /// No default depends on itself.
  std::vector<Parameter> parameters;
  std::vector<Constraint> constraints;
  RtlSources rtl;
  /// Null if none of its files has a [costs] table.
  std::shared_ptr<const CostModel> costs;
  /// The built-in `tile`, which declares what the compiler knows. Null if this
  /// target is built in too.
  std::shared_ptr<const Target> base;
};

} // namespace hilt
