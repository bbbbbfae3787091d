#include "compiler/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace hilt {

std::string toUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

std::string quote(llvm::StringRef text) {
  constexpr size_t MaxLength = 200;
  std::string shown = toUtf8(text.take_front(MaxLength));
  for (char &c : shown)
    if (llvm::isASCII(c) && !llvm::isPrint(c))
      c = '?';
  return "'" + shown + (text.size() > MaxLength ? "...'" : "'");
}

static std::string quoteForShell(llvm::StringRef word) {
  if (!word.empty() && llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || llvm::StringRef("_-+=./,:@").contains(c);
      }))
    return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
}

std::string joinForShell(llvm::ArrayRef<std::string> words) {
  return llvm::join(llvm::map_range(words, quoteForShell), " ");
}

std::string countOf(uint64_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string getHeadline(llvm::StringRef message) {
  return message.split('\n').first.rtrim(':').str();
}

} // namespace hilt
