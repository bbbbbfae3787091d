// Which hilt is running.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace hilt {

llvm::StringRef getVersion();

/// The linker's hash of the running program, in hexadecimal.
llvm::StringRef getBuildId();

} // namespace hilt
