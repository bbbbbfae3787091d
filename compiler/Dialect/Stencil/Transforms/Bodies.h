// Edits to the block of an apply, which several passes share.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/PatternMatch.h"

namespace hilt::stencil {

/// Whether the vector units can load and store a field of `element`.
bool isLaneElement(mlir::Type element);

/// Replaces an argument of an apply by a grid of another type.
void setArg(mlir::RewriterBase &rewriter, ApplyOp apply, unsigned i,
            mlir::Value grid);

/// The block argument for `operand`, which becomes an argument if it is none.
mlir::Value getOrAddArg(mlir::RewriterBase &rewriter, ApplyOp apply,
                        mlir::Value operand);

/// Removes dead operations from an apply, then unused and repeated arguments.
void pruneApply(mlir::RewriterBase &rewriter, ApplyOp apply);

/// Moves constant arguments into the block, folds it, shares its common
/// subexpressions and prunes the apply.
void simplifyBody(mlir::RewriterBase &rewriter, ApplyOp apply);

/// The coordinate p[axis] + offset, in an apply of rank `rank`.
mlir::Value createCoordinate(mlir::OpBuilder &builder, mlir::Location loc,
                             unsigned rank, unsigned axis, int64_t offset = 0);

/// Copies the block of `source` into another apply, where at point p it
/// computes what `source` does at the point with the coordinates
/// p[axes[i]] + offset[i]. `args` stand for the block's arguments. Gives the
/// values that it returns. A `stencil.dyn_access` needs equal ranks.
llvm::SmallVector<mlir::Value> cloneShifted(mlir::RewriterBase &rewriter,
                                            ApplyOp source,
                                            mlir::ValueRange args,
                                            llvm::ArrayRef<int64_t> axes,
                                            llvm::ArrayRef<int64_t> offset);

/// Whether `shifted`, at p, is what `base` is at p + shift. Both are values of
/// one apply's block. Shared subexpressions and their order do not matter.
bool isShiftOf(mlir::Value base, mlir::Value shifted,
               llvm::ArrayRef<int64_t> shift);

} // namespace hilt::stencil
