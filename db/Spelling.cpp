#include "db/Spelling.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>

namespace hilt::db {

namespace json = llvm::json;

std::string spellReal(double value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string spell(const json::Value &value) {
  if (std::optional<llvm::StringRef> text = value.getAsString())
    return text->str();
  if (std::optional<double> number = value.getAsNumber();
      number && !value.getAsInteger() && !value.getAsUINT64())
    return spellReal(*number);
  return llvm::formatv("{0}", value);
}

std::string spellSettings(const json::Object &settings) {
  std::vector<std::string> words;
  for (const auto *member : json::sortedElements(settings))
    words.push_back(member->first.str() + "=" + spell(member->second));
  return llvm::join(words, " ");
}

std::string spellGoal(const Goal &goal) {
  std::string text;
  llvm::ListSeparator comma;
  for (Objective objective : goal.objectives)
    text += (llvm::StringRef(comma) + toString(objective)).str();
  const char *word = " with ";
  for (auto [objective, limit] : goal.limits)
    text += llvm::formatv("{0}{1} <= {2}", std::exchange(word, " and "),
                          toString(objective), spellReal(limit));
  return text;
}

double roundTo(double value, int digits) {
  std::array<char, 32> text;
  const char *end = std::to_chars(text.begin(), text.end(), value,
                                  std::chars_format::general, digits)
                        .ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

std::string escapeControls(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  for (char c : text) {
    if (llvm::isASCII(c) && !llvm::isPrint(c))
      stream.write_escaped({&c, 1}, /*UseHexEscapes=*/true);
    else
      stream << c;
  }
  return escaped;
}

} // namespace hilt::db
