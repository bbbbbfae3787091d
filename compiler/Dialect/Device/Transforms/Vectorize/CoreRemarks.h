// Tells the user which ops of a body the lanes leave to the core, and why.
#pragma once

#include "mlir/IR/Operation.h"

namespace hilt::device {

/// Remarks on those of `ops` that the lanes lack, and returns whether there are
/// any. Of several with one place in the source, only the first is named.
bool remarkOnCoreOps(llvm::ArrayRef<mlir::Operation *> ops);

} // namespace hilt::device
