// A user's kernel: its source, checked, and the signature of its entry
// function.
#pragma once

#include "compiler/Driver/SizeClasses.h"
#include "compiler/Support/TensorType.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace mlir {
class MLIRContext;
class ModuleOp;
template <typename OpTy>
class OwningOpRef;
} // namespace mlir

namespace hilt {

/// Holds no IR, so it is cheap to copy and safe to share. Every error is
/// Status::Invalid, and begins with file:line:column where there is a place.
class Kernel {
public:
  static constexpr uint64_t MaxFileBytes = 256 << 20;
  /// Of brackets, of the operators in one affine expression, and of the
  /// dimensions of a type.
  static constexpr unsigned MaxNesting = 200;

  /// `entry` is the function to run: "f", or "inner::f" for that of a nested
  /// module. If it is empty, the file must leave no doubt.
  static llvm::Expected<Kernel> load(llvm::StringRef path,
                                     llvm::StringRef entry = "");
  /// Messages call the text `fileName`.
  static llvm::Expected<Kernel> parse(llvm::StringRef text,
                                      llvm::StringRef fileName,
                                      llvm::StringRef entry = "");

  /// The source, with LF line ends and no byte-order mark.
  llvm::StringRef getText() const { return *text; }
  llvm::StringRef getFileName() const { return fileName; }
  /// The entry's full name, or nothing if the file implies that function.
  const std::string &getChosenEntry() const { return chosenEntry; }
  bool isStencilProgram() const { return stencilProgram; }

  /// A scalar has rank 0, and an `index` is an I64. Unsigned integers, and
  /// those with the attribute `hilt.unsigned`, are U8 to U64.
  llvm::ArrayRef<TensorType> getArgumentTypes() const { return argumentTypes; }
  llvm::ArrayRef<TensorType> getResultTypes() const { return resultTypes; }
  const SizeClasses &getSizeClasses() const { return sizeClasses; }

  /// A fresh module whose entry function takes exactly `types`, as scalars,
  /// tensors, memrefs of identity layout or stencil fields. Its body is as
  /// written, but for the `--normalize` passes, and its results are row-major.
  /// getEntryFunction() finds it, and every other function is private.
  /// `context` needs the dialects of registerDialects().
  llvm::Expected<mlir::OwningOpRef<mlir::ModuleOp>>
  specialize(mlir::MLIRContext &context,
             llvm::ArrayRef<TensorType> types) const;

private:
  Kernel() = default;

  std::shared_ptr<const std::string> text;
  std::string fileName;
  std::string chosenEntry;
  bool stencilProgram = false;
  std::vector<TensorType> argumentTypes;
  std::vector<TensorType> resultTypes;
  SizeClasses sizeClasses;
};

} // namespace hilt
