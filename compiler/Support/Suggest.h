// Helps with a mistyped name.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace hilt {

/// The one of `known` that `name` may be a slip for, or nothing.
llvm::StringRef findNearName(llvm::StringRef name,
                             llvm::ArrayRef<llvm::StringRef> known);

/// The end of a message about `name`: "did you mean 'x'?" if one of `known` is
/// near it, or else "expected one of: x, y".
std::string suggest(llvm::StringRef name,
                    llvm::ArrayRef<llvm::StringRef> known);

} // namespace hilt
