// Makes buffers in global memory.
#pragma once

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/PatternMatch.h"

namespace hilt {

/// A new, row-major buffer with the contents of the ranked memref `buffer`.
mlir::Value createDenseCopy(mlir::OpBuilder &builder, mlir::Location loc,
                            mlir::Value buffer);

/// The tensor that takes `buffer` over. Nothing else may use that afterwards.
mlir::Value createTensorOf(mlir::OpBuilder &builder, mlir::Location loc,
                           mlir::Value buffer);

/// Replaces `op` by a `memref.alloc`, and gives that.
mlir::Value moveToHeap(mlir::RewriterBase &rewriter, mlir::memref::AllocaOp op);

/// A global for a SymbolTable to insert. It is constant if it has `contents`,
/// and otherwise starts undefined.
mlir::memref::GlobalOp createPrivateGlobal(mlir::Location loc,
                                           llvm::StringRef name,
                                           mlir::MemRefType type,
                                           mlir::ElementsAttr contents = {});

} // namespace hilt
