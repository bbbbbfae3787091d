// The copies that bufferization makes, and how most of them go again.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/SetVector.h"

namespace hilt::stencil {

/// A field for use at the insertion point, which all trips of its loops share.
mlir::Value allocateOutsideLoops(mlir::OpBuilder &builder, mlir::Location loc,
                                 const Box &bounds, mlir::Type element);

/// An apply that sets target[p] = source[p + offset] on `range`.
ApplyOp createShiftedCopy(mlir::OpBuilder &builder, mlir::Location loc,
                          mlir::Value source, mlir::Value target,
                          const Box &range, llvm::ArrayRef<int64_t> offset);

/// Hands out intermediate fields, and copies to and from them.
///
/// The user writes each point of an intermediate at most once, from applies in
/// one block, before it is read. A copy skips the points that were left absent.
/// Until finish() has run, it is an apply that only stands for such a copy.
class Copies {
public:
  explicit Copies(mlir::RewriterBase &rewriter) : rewriter(rewriter) {}

  /// A field for use at the insertion point, allocated outside its loops.
  mlir::Value createIntermediate(mlir::Location loc, const Box &bounds,
                                 mlir::Type element);
  /// A new intermediate that holds `range` of `field`.
  mlir::Value createSnapshot(mlir::Location loc, mlir::Value field,
                             const Box &range);
  /// `source` is an intermediate. Copies are created in program order.
  void createCopy(mlir::Location loc, mlir::Value source, mlir::Value target,
                  const Box &range);

  /// Removes each copy whose absence no one could tell.
  void finish();

private:
  void readSourceDirectly(ApplyOp snapshot);
  bool writeTargetDirectly(ApplyOp copy);
  void skipAbsentPoints(ApplyOp copy);

  mlir::RewriterBase &rewriter;
  llvm::SetVector<mlir::Value> intermediates;
  llvm::SmallVector<ApplyOp> snapshots;
  llvm::SmallVector<ApplyOp> copies;
};

} // namespace hilt::stencil
