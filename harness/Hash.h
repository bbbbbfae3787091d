// The hashes by which results are known to come from the same things.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace hilt {

/// Databases hold these, so the same bytes must give the same text for good.
inline std::string finishHash(llvm::BLAKE3 &hasher) {
  constexpr size_t HashBytes = 16;
  return llvm::toHex(hasher.final<HashBytes>(), /*LowerCase=*/true);
}

inline std::string hashText(llvm::StringRef text) {
  llvm::BLAKE3 hasher;
  hasher.update(text);
  return finishHash(hasher);
}

/// JSON is printed with sorted keys, so equal values have equal hashes.
inline std::string hashJSON(const llvm::json::Value &value) {
  return hashText(llvm::formatv("{0}", value).str());
}

/// No two lists have the same, however their texts are split.
inline std::string hashTexts(llvm::ArrayRef<std::string> texts) {
  llvm::BLAKE3 hasher;
  for (const std::string &text : texts) {
    hasher.update(llvm::utostr(text.size()) + ":");
    hasher.update(text);
  }
  return finishHash(hasher);
}

} // namespace hilt
