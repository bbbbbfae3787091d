// Picks the function to run from a file that may have several.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace hilt {

struct EntryChoice {
  mlir::func::FuncOp function;
  /// With its modules, as in "inner::f". Empty if the file implies it.
  std::string name;
};

/// The function that `name` gives, in full or by its last parts. Without a
/// name, getEntryFunction() decides among the file's own functions or, if there
/// are none, among those of the one nested module that has any. A failure emits
/// an error that lists the candidates.
mlir::FailureOr<EntryChoice> chooseEntry(mlir::ModuleOp file,
                                         llvm::StringRef name);

} // namespace hilt
