// Markup into which text can only get by being escaped.
#pragma once

#include "llvm/Support/FormatVariadic.h"

#include <concepts>
#include <string>

namespace hilt::db::report {

/// Is well-formed as XML too.
class Html {
public:
  Html() = default;
  /// Any bytes will do: what is not UTF-8, or is a control character other than
  /// a tab or a newline, is replaced.
  Html(llvm::StringRef text);
  Html(const std::string &text) : Html(llvm::StringRef(text)) {}
  Html(const char *text) : Html(llvm::StringRef(text)) {}
  Html(std::integral auto number) : source(std::to_string(number)) {}
  /// A coordinate, to two decimals.
  Html(double number) : source(llvm::formatv("{0:f2}", number)) {}

  static Html trust(std::string source) {
    Html html;
    html.source = std::move(source);
    return html;
  }

  Html &operator+=(const Html &more) {
    source += more.source;
    return *this;
  }

  const std::string &getSource() const { return source; }
  bool isEmpty() const { return source.empty(); }

private:
  std::string source;
};

/// Like llvm::formatv, but escapes each argument that is not Html already.
template <typename... Args>
Html markup(const char *pattern, const Args &...args) {
  return Html::trust(llvm::formatv(pattern, Html(args).getSource()...));
}

} // namespace hilt::db::report
