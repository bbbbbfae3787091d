// Parses a kernel's text into the module of its entry.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace hilt {

struct ParsedKernel {
  /// Verified. Its only symbols are the entry and those that it needs.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp entry;
  /// As Kernel::getChosenEntry() gives it.
  std::string chosenEntry;
};

/// `text` has passed checkSource(). `entryName` is as for Kernel::load(). A
/// failure emits an error.
mlir::FailureOr<ParsedKernel> parseKernel(mlir::MLIRContext &context,
                                          llvm::StringRef text,
                                          llvm::StringRef fileName,
                                          llvm::StringRef entryName);

} // namespace hilt
