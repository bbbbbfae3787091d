// Helps with a mistyped name.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace hilt {

/// The end of a message about `name`: "did you mean 'x'?" if one of `known` is
/// near it, or else "expected one of: x, y".
std::string suggest(llvm::StringRef name,
                    llvm::ArrayRef<llvm::StringRef> known);

} // namespace hilt
