// The values through which a buffer can be reached, and those that a view can
// come from.
#pragma once

#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SetVector.h"

namespace hilt {

/// Upstream's analysis loses a buffer at some ops, such as `memref.transpose`.
/// Here every memref that an op gives may alias every one that it takes.
inline llvm::SetVector<mlir::Value>
getAliases(const mlir::BufferViewFlowAnalysis &flow, mlir::Value buffer) {
  llvm::SetVector<mlir::Value> aliases;
  aliases.insert_range(flow.resolve(buffer));
  for (size_t next = 0; next < aliases.size(); ++next)
    for (mlir::Operation *user : aliases[next].getUsers())
      for (mlir::Value result : user->getResults())
        if (llvm::isa<mlir::BaseMemRefType>(result.getType()) &&
            user->getNumRegions() == 0 && !aliases.contains(result))
          aliases.insert_range(flow.resolve(result));
  return aliases;
}

/// The values that `view` may be a view of, and that may be views of no other.
inline llvm::SmallVector<mlir::Value>
getOrigins(const mlir::BufferViewFlowAnalysis &flow, mlir::Value view) {
  llvm::SetVector<mlir::Value> sources;
  sources.insert_range(flow.resolveReverse(view));
  llvm::SmallVector<mlir::Value> origins;
  for (size_t next = 0; next < sources.size(); ++next) {
    if (auto op = sources[next].getDefiningOp<mlir::memref::TransposeOp>())
      sources.insert_range(flow.resolveReverse(op.getIn()));
    else if (flow.mayBeTerminalBuffer(sources[next]))
      origins.push_back(sources[next]);
  }
  return origins;
}

} // namespace hilt
