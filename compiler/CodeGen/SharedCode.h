// Makes functions that differ only in some constants share their code.
#pragma once

#include "llvm/IR/Module.h"

namespace hilt {

/// The layers of a network give many launches that differ only in addresses,
/// scales and a few sizes. Each becomes a call that passes those to one shared
/// function. That costs a few cycles, so nothing changes in a module that is
/// sure to fit in `codeBytes`. It must be optimised already, or the inliner
/// would undo this.
void shareSimilarCode(llvm::Module &module, uint64_t codeBytes);

} // namespace hilt
