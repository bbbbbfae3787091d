// Reads and writes whole files, and finds those that ship with hilt.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <string>

namespace hilt {

/// Reads a regular file of at most `maxBytes`. Errors are Status::Invalid.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path, uint64_t maxBytes);

/// Creates or replaces the file at `path`; "-" is standard output.
/// A path that cannot be written is Status::Invalid, a full disk Status::Error.
llvm::Error writeFile(llvm::StringRef path,
                      llvm::function_ref<void(llvm::raw_ostream &)> write);

std::string joinPath(llvm::StringRef folder, llvm::StringRef name);

/// The path of `name` in ../share/hilt, seen from the running program. That
/// folder holds `rtl` and `configs`, as the checkout does.
std::string getDataPath(llvm::StringRef name);

} // namespace hilt
