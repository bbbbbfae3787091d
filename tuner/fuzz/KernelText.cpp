#include "tuner/fuzz/KernelText.h"

using namespace llvm;

namespace hilt {

std::string getTensorType(ArrayRef<int64_t> sizes, StringRef element) {
  std::string type = "tensor<";
  for (int64_t size : sizes)
    type += std::to_string(size) + "x";
  return type + element.str() + ">";
}

std::string formatList(ArrayRef<int64_t> numbers) {
  return formatv("[{0}]", iterator_range(numbers));
}

void KernelText::addLine(StringRef line) {
  depth -= line.starts_with("}");
  body +=
      std::string(2 * (depth - line.starts_with("^")), ' ') + line.str() + "\n";
  depth += line.ends_with("{");
}

std::string KernelText::defineZeros(ArrayRef<int64_t> sizes,
                                    StringRef element) {
  const std::string type = getTensorType(sizes, element);
  const std::string zero = defineConstant(0, element);
  const std::string empty = define("tensor.empty() : {0}", type);
  return define("linalg.fill ins({0} : {1}) outs({2} : {3}) -> {3}", zero,
                element, empty, type);
}

std::string KernelText::combine(const std::string &a, const std::string &b,
                                StringRef type) {
  if (isFloatName(type)) {
    const StringRef op =
        dice.pick<StringRef>({"addf", "mulf", "subf", "maximumf", "minnumf",
                              "addf", "mulf", "divf"});
    if (op != "divf")
      return define("arith.{0} {1}, {2} : {3}", op, a, b, type);
    const std::string size = define("math.absf {0} : {1}", b, type);
    const std::string one = defineConstant(1, type);
    const std::string divisor =
        define("arith.addf {0}, {1} : {2}", size, one, type);
    return define("arith.divf {0}, {1} : {2}", a, divisor, type);
  }

  const StringRef op = dice.pick<StringRef>(
      {"addi", "muli", "subi", "maxsi", "minui", "andi", "ori", "xori",
       "select", "shli", "shrsi", "shrui", "divsi", "remui"});
  if (op == "select") {
    const std::string holds =
        define("arith.cmpi {0}, {1}, {2} : {3}",
               dice.pick({"slt", "uge", "eq", "sgt"}), a, b, type);
    return define("arith.select {0}, {1}, {2} : {3}", holds, a, b, type);
  }
  // An odd number up to 7 is both a valid shift and a valid divisor.
  std::string operand = b;
  if (op.starts_with("sh") || op == "divsi" || op == "remui")
    for (auto [mask, bits] : {std::pair{"andi", 7}, {"ori", 1}}) {
      const std::string constant = defineConstant(bits, type);
      operand =
          define("arith.{0} {1}, {2} : {3}", mask, operand, constant, type);
    }
  return define("arith.{0} {1}, {2} : {3}", op, a, operand, type);
}

std::string KernelText::transform(const std::string &a, StringRef type) {
  if (!isFloatName(type) || !dice.chance(40))
    return combine(a, defineConstant(dice.between(1, 5), type), type);
  const StringRef op = dice.pick<StringRef>(
      {"arith.negf", "math.absf", "math.tanh", "math.sqrt"});
  if (op != "math.sqrt")
    return define("{0} {1} : {2}", op, a, type);
  const std::string square = define("arith.mulf {0}, {0} : {1}", a, type);
  const std::string one = defineConstant(1, type);
  const std::string sum =
      define("arith.addf {0}, {1} : {2}", square, one, type);
  return define("math.sqrt {0} : {1}", sum, type);
}

std::string KernelText::defineExpression(std::vector<std::string> values,
                                         StringRef type) {
  std::string result = values.front();
  for (const std::string &value : drop_begin(values))
    result =
        combine(result, dice.chance(30) ? transform(value, type) : value, type);
  while (dice.chance(35))
    result = dice.chance(50) ? combine(result, dice.pick(values), type)
                             : transform(result, type);
  return result;
}

std::string KernelText::finish(StringRef result, StringRef type) const {
  if (result.empty())
    return formatv("func.func @kernel({0}) {{\n{1}  return\n}\n",
                   join(arguments, ", "), body);
  return formatv("func.func @kernel({0}) -> {1} {{\n{2}  return {3} : {1}\n}\n",
                 join(arguments, ", "), type, body, result);
}

} // namespace hilt
