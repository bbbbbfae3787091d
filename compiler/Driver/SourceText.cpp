#include "compiler/Driver/SourceText.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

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

static llvm::Error failAt(StringRef text, size_t offset, StringRef fileName,
                          StringRef problem) {
  const StringRef before = text.take_front(offset);
  const size_t lineStart = before.rfind('\n') + 1;
  return fail(Status::Invalid, "{0}:{1}:{2}: {3}", fileName,
              before.count('\n') + 1, offset - lineStart + 1, problem);
}

static bool isBlank(StringRef token) {
  return llvm::isSpace(token.front()) || token.starts_with("//");
}

static bool isAlias(StringRef token) {
  return token.starts_with("#") || token.starts_with("!");
}

/// The first token of `text`, as far as nesting is concerned: a comment, a
/// string, a word, the name of an alias, an arrow, a comparison or one
/// character.
static StringRef takeToken(StringRef text) {
  if (text.starts_with("//"))
    return text.take_front(text.find_first_of("\n\r"));
  if (text.starts_with("->") || text.starts_with("<="))
    return text.take_front(2);
  if (llvm::isAlpha(text.front()))
    return text.take_while(llvm::isAlnum);
  if (isAlias(text))
    return text.take_front(text.find_if_not(
        [](char c) {
          return llvm::isAlnum(c) || StringRef("$._-").contains(c);
        },
        1));
  size_t end = 1;
  if (text.front() == '"') {
    while (end < text.size() && text[end] != '"' && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    ++end;
  }
  return text.take_front(end);
}

namespace {

/// How deep and how long a piece of text is, with its aliases written out.
struct Extent {
  size_t depth = 0;
  uint64_t bytes = 0;
};

/// Follows definitions such as `#a = [#b, #b]`, a chain of which can stand for
/// any depth and any size.
class Aliases {
public:
  /// Is shown each token, with the number of brackets that are open after it.
  /// Gives the depth that the token reaches, and the size so far of the alias
  /// that is being defined.
  Extent see(StringRef token, size_t depth) {
    if (isBlank(token)) {
      // Printers end a definition with its line.
      if (token == "\n" && depth == 0 && previous != "=")
        current = nullptr;
      return {};
    }
    const StringRef before = std::exchange(previous, token);
    if (token == "=" && depth == 0 && isAlias(before))
      current = &known[before];

    Extent extent = isAlias(token) ? known.lookup(token) : Extent();
    extent.depth += depth;
    if (!current)
      return {.depth = extent.depth};
    current->depth = std::max(current->depth, extent.depth);
    current->bytes += extent.bytes + token.size();
    return {extent.depth, current->bytes};
  }

private:
  llvm::StringMap<Extent> known;
  Extent *current = nullptr;
  StringRef previous;
};

/// Finds `array<index`, whose parser asks for a width that the type lacks.
class IndexArrays {
public:
  /// Is shown each token, and tells whether it is such an element type.
  bool see(StringRef token) {
    if (isBlank(token))
      return false;
    const StringRef first = std::exchange(beforeLast, last);
    const StringRef second = std::exchange(last, token);
    if (!spellings.contains(token))
      return false;
    if (first.starts_with("!") && second == "=")
      spellings.insert(first);
    return first == "array" && second == "<";
  }

private:
  llvm::StringSet<> spellings{"index"};
  StringRef beforeLast, last;
};

} // namespace

llvm::Error checkSource(StringRef text, StringRef fileName, unsigned maxNesting,
                        uint64_t maxBytes) {
  if (text.starts_with("ML\xEFR"))
    return fail(Status::Invalid,
                "{0}: this is MLIR's bytecode; print it as text with mlir-opt",
                fileName);
  if (size_t offset = text.find('\0'); offset != StringRef::npos)
    return failAt(text, offset, fileName,
                  "expected MLIR as UTF-8 text, but found a NUL byte");

  constexpr llvm::StringLiteral Openers = "([{<";
  constexpr llvm::StringLiteral Closers = ")]}>";
  std::string expectedClosers;
  Aliases aliases;
  IndexArrays indexArrays;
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

    const Extent extent = aliases.see(token, expectedClosers.size());
    if (extent.bytes > maxBytes)
      return failAt(
          text, offset, fileName,
          llvm::formatv("an alias stands for more than {0} bytes", maxBytes)
              .str());
    if (extent.depth > maxNesting)
      return failAt(
          text, offset, fileName,
          llvm::formatv("brackets nest more than {0} deep", maxNesting).str());
    if (operators > maxNesting)
      return failAt(
          text, offset, fileName,
          llvm::formatv("an expression has more than {0} operators", maxNesting)
              .str());
    if (dimensions > maxNesting)
      return failAt(
          text, offset, fileName,
          llvm::formatv("a type has more than {0} dimensions", maxNesting)
              .str());
    if (indexArrays.see(token))
      return failAt(text, offset, fileName,
                    "an array cannot hold index; write array<i64: ...>");
    offset += token.size();
  }
  return llvm::Error::success();
}

} // namespace hilt
