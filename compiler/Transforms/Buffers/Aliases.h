// All values through which a buffer can be reached.
#pragma once

#include "mlir/Dialect/Bufferization/Transforms/BufferViewFlowAnalysis.h"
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

} // namespace hilt
