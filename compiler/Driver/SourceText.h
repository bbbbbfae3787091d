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
llvm::Error checkSource(llvm::StringRef text, llvm::StringRef fileName,
                        unsigned maxNesting);

} // namespace hilt
