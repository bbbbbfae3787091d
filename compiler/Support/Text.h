// Makes text fit for where it goes: JSON, a shell or a sentence.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace hilt {

/// `text`, with whatever is not UTF-8 replaced, as JSON requires.
std::string toUtf8(llvm::StringRef text);

/// A user's text for a message: in single quotes, printable and of bounded
/// length.
std::string quote(llvm::StringRef text);

/// Quotes each word as a POSIX shell needs it.
std::string joinForShell(llvm::ArrayRef<std::string> words);

/// "1 trial", "2 trials".
std::string countOf(uint64_t count, llvm::StringRef noun);

/// The first line of a message, which names the cause.
std::string getHeadline(llvm::StringRef message);

} // namespace hilt
