// Parses an expression, and evaluates it with values at the edges of the range.

#include "compiler/Target/Expression.h"
#include "tests/parsers/Fuzzer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace hilt;
using namespace hilt::test;

static std::optional<int64_t> evaluate(const Expression &expression) {
  llvm::Expected<int64_t> value =
      expression.evaluate([&](llvm::StringRef name) {
        require(llvm::is_contained(expression.getNames(), name),
                "'" + name + "' among the names");
        return llvm::StringSwitch<Expression::Value>(name)
            .Case("least", INT64_MIN)
            .Case("most", INT64_MAX)
            .Case("sw.layout", "rows")
            .Default(std::ssize(name) - 2);
      });
  if (isRefusal(value.takeError(), " in \""))
    return std::nullopt;
  return *value;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const llvm::StringRef text = llvm::toStringRef({data, size});
  llvm::Expected<Expression> expression = Expression::parse(text);
  if (isRefusal(expression.takeError(), " at column "))
    return 0;
  const std::optional<int64_t> value = evaluate(*expression);

  // Only the limit on nesting may refuse one more pair of parentheses.
  llvm::Expected<Expression> wrapped =
      Expression::parse(("( " + text + " )").str());
  if (!isRefusal(wrapped.takeError(), "nesting deeper than"))
    require(evaluate(*wrapped) == value, "the same value in parentheses");
  return 0;
}
