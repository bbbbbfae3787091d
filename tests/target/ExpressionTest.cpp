#include "compiler/Target/Expression.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

#include <random>

namespace hilt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

llvm::Expected<int64_t> evaluate(llvm::StringRef text) {
  llvm::Expected<Expression> expression = Expression::parse(text);
  if (!expression)
    return expression.takeError();
  return expression->evaluate([](llvm::StringRef name) -> Expression::Value {
    if (name == "sw.format")
      return "csr";
    return 4;
  });
}

TEST(Expression, Values) {
  const std::vector<std::pair<const char *, int64_t>> cases{
      {"1 + 2 * 3", 7},
      {"(1 + 2) * 3", 9},
      {"10 - 3 - 2", 5},
      {"-7 / 2", -3},
      {"7 % hw.lanes", 3},
      {"2 ** 3 ** 2", 512},
      {"-2 ** 2", -4},
      {"1 ** 9223372036854775807", 1},
      {"2 ** 62", int64_t{1} << 62},
      {"010", 10},
      {"min(3, hw.lanes, 9) + max(1, 2)", 5},
      {"ceil_log2(1) + 10 * ceil_log2(8) + 100 * ceil_log2(9)", 430},
      {"1 < 2 && 2 <= 2 && 3 > 2 && 3 >= 3 && 1 != 2", 1},
      {"1 || 0 && 0", 1},
      {"not 1 == 2 and (false or true)", 1},
      {"!2 == 1", 0},
      {"order + android + nothing", 12},
      {"sw.format == 'csr' && sw.format != \"coo\"", 1},
      {"0 && 1 / 0", 0},
      {"1 || 1 / 0", 1}};
  for (auto [text, value] : cases)
    EXPECT_EQ(unwrap(evaluate(text)), value) << text;
}

TEST(Expression, Errors) {
  const std::vector<std::pair<const char *, const char *>> cases{
      {"", "expected a value at column 1"},
      {"1 +", "expected a value at column 4 of \"1 +\""},
      {"(1", "expected ')' at column 3"},
      {"a = 1", "expected an operator at column 3"},
      {"'csr", "expected '''"},
      {"1.5", "\"1.5\" is not a 64-bit integer"},
      {"9223372036854775808", "is not a 64-bit integer"},
      {"mx(1, 2)", "did you mean 'max'?"},
      {"ceil_log2(1, 2)", "expected ')'"},
      {"1 < 2 < 3", "cannot be chained"},
      {"1 / (hw.lanes - 4)", "division by zero in \"1 / (hw.lanes - 4)\""},
      {"1 % 0", "division by zero"},
      {"9223372036854775807 + 1", "overflow"},
      {"(-9223372036854775807 - 1) / -1", "overflow"},
      {"2 ** 63", "overflow"},
      {"2 ** -1", "a negative exponent"},
      {"ceil_log2(0)", "ceil_log2 of 0"},
      {"sw.format + 1", "\"csr\" is not a number"},
      {"sw.format == 1", "a string is compared with a number"}};
  for (auto [text, cause] : cases)
    EXPECT_THAT(getOutcome(evaluate(text)),
                testing::AllOf(StartsWith("invalid: "), HasSubstr(cause)));
}

TEST(Expression, ListsEachNameOnce) {
  Expression expression = unwrap(Expression::parse("min(a.b, c) * a.b"));
  EXPECT_THAT(expression.getNames().vec(), ElementsAre("a.b", "c"));
}

TEST(Expression, DeepNestingIsRefused) {
  for (const char *unit : {"(", "-", "not ", "1+", "2**", "min(", "min(1,"}) {
    std::string text =
        llvm::join(std::vector<std::string>(100'000, unit), "") + "1";
    EXPECT_THAT(getOutcome(evaluate(text)), HasSubstr("nesting deeper than"))
        << unit;
  }
}

TEST(Expression, RandomTextGivesAValueOrInvalid) {
  const std::vector<std::string> tokens{
      "(", ")",    "1", "0", "x", "+",  "-",  "/", "**",         "<",
      "!", "min(", ",", "'", " ", "or", "==", "%", "99999999999"};
  std::mt19937 random(1);
  int values = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (size_t length = random() % 9; length > 0; --length)
      text += tokens[random() % tokens.size()];
    std::string outcome = getOutcome(evaluate(text));
    values += outcome == "pass";
    ASSERT_TRUE(outcome == "pass" || outcome.starts_with("invalid: ")) << text;
  }
  EXPECT_GT(values, 100);
}

} // namespace
} // namespace hilt::test
