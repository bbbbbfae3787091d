// Makes a faulty kernel stop and say where it is.
#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <string>
#include <vector>

namespace hilt::reference {

/// `void (i64 site, i64 work)`: called as a function, a trip of a loop or a
/// copy starts, with the number of operations in it.
inline constexpr llvm::StringLiteral ProgressFunction = "hilt.progress";
/// `void (i64 site, i64 holds)`: does not return unless `holds` is non-zero.
inline constexpr llvm::StringLiteral AssertFunction = "hilt.assert";

/// A place in the kernel that one of those calls stands for.
struct Site {
  mlir::Location loc;
  /// What is wrong if the assertion fails.
  std::string message;
};

/// Exempts an access that is known to be in bounds from insertAssertions().
void markInBounds(mlir::Operation *op);

/// Puts a `cf.assert` before each operation on memrefs that can go out of
/// bounds, and before each integer division.
void insertAssertions(mlir::ModuleOp module);

/// Adds the calls to ProgressFunction, and turns each `cf.assert` into a call
/// to AssertFunction. Their `site` is an index into the result.
std::vector<Site> insertRuntimeCalls(mlir::ModuleOp module);

} // namespace hilt::reference
