// Makes a kernel's text safe for MLIR's parser.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace hilt {

/// Drops a byte-order mark, and turns CRLF into LF.
std::string normalizeSource(llvm::StringRef text);

/// Refuses binary data, and nesting beyond `maxNesting`, on which the recursive
/// parser would overflow its stack. As many dimensions take it quadratic time.
/// An alias counts as the text that it stands for, which may have `maxBytes`.
/// Also refuses `array<index>`, on which the parser crashes.
llvm::Error checkSource(llvm::StringRef text, llvm::StringRef fileName,
                        unsigned maxNesting, uint64_t maxBytes);

} // namespace hilt
