#include "harness/tensors/TextLines.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

namespace hilt {

/// No line of a tensor has more, so the rest need not be kept.
constexpr size_t MaxWords = 100;

std::string quoteWord(llvm::StringRef word) {
  constexpr size_t MaxLength = 40;
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::printEscapedString(word.take_front(MaxLength), os);
  return "'" + text + (word.size() > MaxLength ? "...'" : "'");
}

TextLines::TextLines(llvm::MemoryBufferRef file)
    : name(file.getBufferIdentifier()), rest(file.getBuffer()) {
  rest.consume_front("\xef\xbb\xbf");
}

llvm::ArrayRef<llvm::StringRef> TextLines::next(llvm::StringRef commentMarks) {
  auto isSpace = [](char c) { return llvm::isSpace(c); };
  words.clear();
  while (words.empty() && !rest.empty()) {
    llvm::StringRef line =
        rest.take_until([](char c) { return c == '\r' || c == '\n'; });
    rest = rest.drop_front(line.size());
    rest.consume_front("\r");
    rest.consume_front("\n");
    ++number;
    line = line.take_until([&](char c) { return commentMarks.contains(c); });
    while (!(line = line.drop_while(isSpace)).empty() &&
           words.size() < MaxWords) {
      words.push_back(line.take_until(isSpace));
      line = line.drop_front(words.back().size());
    }
  }
  return words;
}

template <typename T>
static std::errc parseAll(llvm::StringRef text, T &value) {
  const auto [end, code] = std::from_chars(text.begin(), text.end(), value);
  return end == text.end() ? code : std::errc::invalid_argument;
}

llvm::Expected<long double> TextLines::parseNumber(llvm::StringRef word) const {
  llvm::SmallString<32> text(
      word.drop_front(word.starts_with("+") && !word.starts_with("+-")));
  if (int64_t whole = 0; parseAll(text, whole) == std::errc() && whole != 0)
    return whole;
  if (uint64_t whole = 0; parseAll(text, whole) == std::errc())
    return whole;
  // Fortran writes the exponent of a double so.
  std::ranges::replace_if(
      text, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  constexpr double FirstGap = 0x1p53;
  constexpr double PastIntegers = 0x1p64;
  if (double real = 0;
      parseAll(text, real) == std::errc() &&
      !(std::abs(real) >= FirstGap && std::abs(real) <= PastIntegers))
    return real;
  // It is an integer that a double may miss, out of its range, or no number.
  // For this type, libstdc++ 12 looks for a NUL after "i" or "n".
  long double extreme = 0;
  const std::errc code = parseAll({text.c_str(), text.size()}, extreme);
  if (code == std::errc::invalid_argument)
    return refuse("expected a number, found {0}", quoteWord(word));
  if (code != std::errc())
    return refuse("the exponent of {0} is out of range", quoteWord(word));
  return extreme;
}

llvm::Expected<int64_t> TextLines::parseInteger(llvm::StringRef word,
                                                const llvm::Twine &what,
                                                int64_t least,
                                                int64_t most) const {
  llvm::Expected<long double> value = parseNumber(word);
  if (!value)
    return value.takeError();
  if (std::trunc(*value) != *value)
    return refuse("{0} is {1}, which is no whole number", what.str(),
                  quoteWord(word));
  if (*value < least || *value > most)
    return refuse("{0} is {1}, which is out of the range {2} to {3}",
                  what.str(), quoteWord(word), least, most);
  return static_cast<int64_t>(*value);
}

} // namespace hilt
