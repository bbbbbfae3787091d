#include "db/report/Html.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace hilt::db::report {

Html::Html(llvm::StringRef text) {
  std::string valid =
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  for (char &c : valid)
    if (llvm::isASCII(c) && !llvm::isPrint(c) && c != '\n' && c != '\t')
      c = '?';
  llvm::raw_string_ostream os(source);
  llvm::printHTMLEscaped(valid, os);
}

} // namespace hilt::db::report
