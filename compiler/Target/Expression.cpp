#include "compiler/Target/Expression.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <array>

namespace hilt {

struct Expression::Node {
  enum class Kind {
    Constant,
    Name,
    Or,
    And,
    Not,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    CeilLog2,
  };

  Kind kind = Kind::Constant;
  /// The constant, or the name as a string.
  Value value;
  std::vector<Node> operands;
  unsigned depth = 1;
};

namespace {

using Node = Expression::Node;
using Kind = Node::Kind;
using Value = Expression::Value;

enum Precedence {
  OrLevel,
  AndLevel,
  CompareLevel,
  SumLevel,
  ProductLevel,
  PowerLevel,
};

struct BinaryOperator {
  llvm::StringLiteral spelling;
  Kind kind;
  Precedence level;
};

/// A spelling comes before those that are its prefixes.
constexpr std::array<BinaryOperator, 16> BinaryOperators{{
    {"||", Kind::Or, OrLevel},
    {"or", Kind::Or, OrLevel},
    {"&&", Kind::And, AndLevel},
    {"and", Kind::And, AndLevel},
    {"==", Kind::Equal, CompareLevel},
    {"!=", Kind::NotEqual, CompareLevel},
    {"<=", Kind::LessEqual, CompareLevel},
    {"<", Kind::Less, CompareLevel},
    {">=", Kind::GreaterEqual, CompareLevel},
    {">", Kind::Greater, CompareLevel},
    {"+", Kind::Add, SumLevel},
    {"-", Kind::Subtract, SumLevel},
    {"**", Kind::Power, PowerLevel},
    {"*", Kind::Multiply, ProductLevel},
    {"/", Kind::Divide, ProductLevel},
    {"%", Kind::Remainder, ProductLevel},
}};

bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.';
}

/// In double quotes, since an expression may hold single ones.
std::string quoteExcerpt(llvm::StringRef text) {
  constexpr size_t MaxShown = 100;
  return ("\"" + text.take_front(MaxShown) +
          (text.size() > MaxShown ? "...\"" : "\""))
      .str();
}

/// Precedence climbing. The first error empties the input, which ends every
/// loop, so the methods need not check for errors.
class Parser {
public:
  Parser(llvm::StringRef text, std::vector<std::string> &names)
      : text(text), rest(text), names(names) {}

  llvm::Expected<Node> parse() {
    Node root = parseBinary(OrLevel);
    if (!rest.empty())
      refuse("expected an operator");
    if (!problem.empty())
      return fail(Status::Invalid, "{0}", problem);
    return root;
  }

private:
  Node refuse(const llvm::Twine &cause) {
    if (problem.empty())
      problem =
          llvm::formatv("{0} at column {1} of {2}", cause.str(),
                        text.size() - rest.size() + 1, quoteExcerpt(text));
    rest = "";
    return {};
  }

  Node refuseDepth() {
    return refuse("nesting deeper than " + llvm::Twine(Expression::MaxDepth));
  }

  bool isNext(llvm::StringRef token) {
    rest = rest.ltrim();
    return llvm::isAlpha(token.front())
               ? rest.take_while(isNameCharacter) == token
               : rest.starts_with(token);
  }

  bool consume(llvm::StringRef token) {
    return isNext(token) && rest.consume_front(token);
  }

  void expect(llvm::StringRef token) {
    if (!consume(token))
      refuse("expected '" + token + "'");
  }

  template <typename... Operands>
  Node combine(Kind kind, Operands... operands) {
    Node node{.kind = kind, .depth = std::max({operands.depth...}) + 1};
    if (node.depth > Expression::MaxDepth)
      return refuseDepth();
    (node.operands.push_back(std::move(operands)), ...);
    return node;
  }

  /// Parses operators of `minLevel` and above.
  Node parseBinary(int minLevel) {
    if (++nesting > Expression::MaxDepth)
      return refuseDepth();
    Node left = parseOperand();
    bool compared = false;
    while (true) {
      const auto *op = llvm::find_if(
          BinaryOperators, [&](const auto &op) { return isNext(op.spelling); });
      if (op == BinaryOperators.end() || op->level < minLevel)
        break;
      // C and Python disagree on what `a < b < c` means.
      if (op->level == CompareLevel && std::exchange(compared, true))
        return refuse("comparisons cannot be chained; join them with '&&'");
      expect(op->spelling);
      Node right = parseBinary(std::min<int>(op->level + 1, PowerLevel));
      left = combine(op->kind, std::move(left), std::move(right));
    }
    --nesting;
    return left;
  }

  Node parseOperand() {
    if (consume("not"))
      return combine(Kind::Not, parseBinary(CompareLevel));
    if (consume("!"))
      return combine(Kind::Not, parseBinary(PowerLevel));
    if (consume("-"))
      return combine(Kind::Subtract, Node{}, parseBinary(PowerLevel));
    if (consume("(")) {
      Node inner = parseBinary(OrLevel);
      expect(")");
      return inner;
    }
    if (consume("true"))
      return {.value = 1};
    if (consume("false"))
      return {.value = 0};
    for (llvm::StringRef mark : {"'", "\""})
      if (consume(mark))
        return parseString(mark);
    return parseWord();
  }

  Node parseString(llvm::StringRef mark) {
    llvm::StringRef contents = rest.take_front(rest.find(mark));
    rest = rest.drop_front(contents.size());
    expect(mark);
    return {.value = contents.str()};
  }

  Node parseWord() {
    llvm::StringRef word = rest.take_while(isNameCharacter);
    if (word.empty())
      return refuse("expected a value");
    int64_t number = 0;
    bool isNumber = llvm::isDigit(word.front());
    if (isNumber && word.getAsInteger(10, number))
      return refuse(quoteExcerpt(word) + " is not a 64-bit integer");
    rest = rest.drop_front(word.size());
    if (isNumber)
      return {.value = number};
    if (consume("("))
      return parseCall(word);
    if (!llvm::is_contained(names, word))
      names.push_back(word.str());
    return {.kind = Kind::Name, .value = word.str()};
  }

  Node parseCall(llvm::StringRef function) {
    const std::array<llvm::StringRef, 3> functions{"min", "max", "ceil_log2"};
    if (!llvm::is_contained(functions, function))
      return refuse("unknown function " + quoteExcerpt(function) + " (" +
                    suggest(function, functions) + ")");
    Node result = parseBinary(OrLevel);
    if (function == "ceil_log2") {
      result = combine(Kind::CeilLog2, std::move(result));
    } else {
      while (consume(","))
        result = combine(function == "min" ? Kind::Min : Kind::Max,
                         std::move(result), parseBinary(OrLevel));
    }
    expect(")");
    return result;
  }

  llvm::StringRef text;
  llvm::StringRef rest;
  std::vector<std::string> &names;
  unsigned nesting = 0;
  std::string problem;
};

std::optional<int64_t> checkedPower(int64_t base, int64_t exponent) {
  if (exponent == 0)
    return 1;
  std::optional<int64_t> half = checkedPower(base, exponent / 2);
  std::optional<int64_t> square = half ? llvm::checkedMul(*half, *half) : half;
  return square && exponent % 2 ? llvm::checkedMul(*square, base) : square;
}

/// Keeps the first error, and goes on with zero.
class Evaluator {
public:
  explicit Evaluator(Expression::Lookup lookup) : lookup(lookup) {}

  int64_t getInteger(const Node &node) {
    Value value = getValue(node);
    if (const auto *text = std::get_if<std::string>(&value))
      return refuse(quoteExcerpt(*text) + " is not a number");
    return std::get<int64_t>(value);
  }

  const std::string &getProblem() const { return problem; }

private:
  int64_t refuse(const llvm::Twine &cause) {
    if (problem.empty())
      problem = cause.str();
    return 0;
  }

  int64_t check(std::optional<int64_t> result) {
    return result ? *result : refuse("overflow");
  }

  Value getValue(const Node &node) {
    if (node.kind == Kind::Constant)
      return node.value;
    if (node.kind == Kind::Name)
      return lookup(std::get<std::string>(node.value));
    return getResult(node.kind, node.operands.front(), node.operands.back());
  }

  /// A unary operator has its operand as both `left` and `right`.
  int64_t getResult(Kind kind, const Node &left, const Node &right) {
    switch (kind) {
    case Kind::Or:
      return getInteger(left) || getInteger(right);
    case Kind::And:
      return getInteger(left) && getInteger(right);
    case Kind::Not:
      return !getInteger(left);
    case Kind::CeilLog2: {
      int64_t operand = getInteger(left);
      return operand > 0 ? llvm::Log2_64_Ceil(operand)
                         : refuse("ceil_log2 of " + llvm::Twine(operand));
    }
    case Kind::Equal:
    case Kind::NotEqual: {
      Value a = getValue(left);
      Value b = getValue(right);
      if (a.index() != b.index())
        return refuse("a string is compared with a number");
      return (a == b) == (kind == Kind::Equal);
    }
    default: {
      int64_t a = getInteger(left);
      return calculate(kind, a, getInteger(right));
    }
    }
  }

  int64_t calculate(Kind kind, int64_t a, int64_t b) {
    switch (kind) {
    case Kind::Less:
      return a < b;
    case Kind::LessEqual:
      return a <= b;
    case Kind::Greater:
      return a > b;
    case Kind::GreaterEqual:
      return a >= b;
    case Kind::Add:
      return check(llvm::checkedAdd(a, b));
    case Kind::Subtract:
      return check(llvm::checkedSub(a, b));
    case Kind::Multiply:
      return check(llvm::checkedMul(a, b));
    case Kind::Divide:
    case Kind::Remainder:
      if (b == 0)
        return refuse("division by zero");
      if (llvm::divideSignedWouldOverflow(a, b))
        return refuse("overflow");
      return kind == Kind::Divide ? a / b : a % b;
    case Kind::Power:
      return b < 0 ? refuse("a negative exponent") : check(checkedPower(a, b));
    case Kind::Min:
      return std::min(a, b);
    case Kind::Max:
      return std::max(a, b);
    default:
      llvm_unreachable("not an operator on two integers");
    }
  }

  Expression::Lookup lookup;
  std::string problem;
};

} // namespace

llvm::Expected<Expression> Expression::parse(llvm::StringRef text) {
  Expression expression;
  expression.text = text;
  llvm::Expected<Node> root = Parser(text, expression.names).parse();
  if (!root)
    return root.takeError();
  expression.root = std::make_shared<const Node>(std::move(*root));
  return expression;
}

llvm::Expected<int64_t> Expression::evaluate(Lookup lookup) const {
  Evaluator evaluator(lookup);
  int64_t result = evaluator.getInteger(*root);
  if (!evaluator.getProblem().empty())
    return fail(Status::Invalid, "{0} in {1}", evaluator.getProblem(),
                quoteExcerpt(text));
  return result;
}

} // namespace hilt
