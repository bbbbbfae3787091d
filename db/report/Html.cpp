#include "db/report/Html.h"

#include "compiler/Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt::db::report {

Html::Html(llvm::StringRef text) {
  std::string valid = toUtf8(text);
  for (char &c : valid)
    if (llvm::isASCII(c) && !llvm::isPrint(c) && c != '\n' && c != '\t')
      c = '?';
  llvm::raw_string_ostream os(source);
  llvm::printHTMLEscaped(valid, os);
}

} // namespace hilt::db::report
