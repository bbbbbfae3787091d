#include "compiler/Driver/SourceText.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hilt {

std::string normalizeSource(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  std::string result;
  result.reserve(text.size());
  for (size_t end = 0; (end = text.find("\r\n")) != StringRef::npos;
       text = text.drop_front(end + 1))
    result += text.take_front(end);
  result += text;
  return result;
}

static Error failAt(StringRef text, size_t offset, StringRef fileName,
                    StringRef problem) {
  const StringRef before = text.take_front(offset);
  const size_t lineStart = before.rfind('\n') + 1;
  return fail(Status::Invalid, "{0}:{1}:{2}: {3}", fileName,
              before.count('\n') + 1, offset - lineStart + 1, problem);
}

/// The first token of `text`, as far as nesting is concerned: a comment, a
/// string, a word, an arrow, a comparison or one character.
static StringRef takeToken(StringRef text) {
  if (text.starts_with("//"))
    return text.take_front(text.find_first_of("\n\r"));
  if (text.starts_with("->") || text.starts_with("<="))
    return text.take_front(2);
  if (isAlpha(text.front()))
    return text.take_while(isAlnum);
  size_t end = 1;
  if (text.front() == '"') {
    while (end < text.size() && text[end] != '"' && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    ++end;
  }
  return text.take_front(end);
}

Error checkSource(StringRef text, StringRef fileName, unsigned maxNesting) {
  if (text.starts_with("ML\xEFR"))
    return fail(Status::Invalid,
                "{0}: this is MLIR's bytecode; print it as text with mlir-opt",
                fileName);
  if (size_t offset = text.find('\0'); offset != StringRef::npos)
    return failAt(text, offset, fileName,
                  "expected MLIR as UTF-8 text, but found a NUL byte");

  constexpr StringLiteral Openers = "([{<";
  constexpr StringLiteral Closers = ")]}>";
  std::string expectedClosers;
  size_t operators = 0, dimensions = 0;
  for (size_t offset = 0; offset < text.size();) {
    const StringRef token = takeToken(text.drop_front(offset));
    const char symbol = token.size() == 1 ? token.front() : ' ';
    if (size_t kind = Openers.find(symbol); kind != StringRef::npos)
      expectedClosers.push_back(Closers[kind]);
    else if (!expectedClosers.empty() && symbol == expectedClosers.back())
      expectedClosers.pop_back();
    else if (StringRef(",:=").contains(symbol))
      operators = dimensions = 0;
    else if (token.starts_with("x"))
      dimensions += token.count('x');
    else if (StringRef("+-*").contains(symbol) || token == "mod" ||
             token == "floordiv" || token == "ceildiv")
      ++operators;

    if (expectedClosers.size() > maxNesting)
      return failAt(
          text, offset, fileName,
          formatv("brackets nest more than {0} deep", maxNesting).str());
    if (operators > maxNesting)
      return failAt(
          text, offset, fileName,
          formatv("an expression has more than {0} operators", maxNesting)
              .str());
    if (dimensions > maxNesting)
      return failAt(
          text, offset, fileName,
          formatv("a type has more than {0} dimensions", maxNesting).str());
    offset += token.size();
  }
  return Error::success();
}

} // namespace hilt
