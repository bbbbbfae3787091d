// The text of a function that a generator writes.
#pragma once

#include "tuner/fuzz/Dice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <string>

namespace hilt {

using Sizes = std::vector<int64_t>;

/// "tensor<2x3xf32>".
std::string getTensorType(llvm::ArrayRef<int64_t> sizes,
                          llvm::StringRef element);
/// "[2, 3]".
std::string formatList(llvm::ArrayRef<int64_t> numbers);
inline bool isFloatName(llvm::StringRef element) {
  return element.starts_with("f");
}

class KernelText {
public:
  explicit KernelText(Dice &dice) : dice(dice) {}

  std::string makeName() { return "%v" + std::to_string(numNames++); }
  std::string addArgument(llvm::StringRef type) {
    std::string name = makeName();
    arguments.push_back(name + ": " + type.str());
    return name;
  }

  /// A line in the syntax of llvm::formatv. Braces at its ends set the indent.
  template <typename... Args>
  void emit(const char *format, Args &&...args) {
    addLine(llvm::formatv(format, std::forward<Args>(args)...).str());
  }
  /// Likewise for an op with one result, whose name it returns.
  template <typename... Args>
  std::string define(const char *format, Args &&...args) {
    std::string name = makeName();
    addLine(name + " = " +
            llvm::formatv(format, std::forward<Args>(args)...).str());
    return name;
  }

  std::string defineConstant(int64_t value, llvm::StringRef type) {
    return define("arith.constant {0}{1} : {2}", value,
                  isFloatName(type) ? ".0" : "", type);
  }
  /// A tensor of zeros.
  std::string defineZeros(llvm::ArrayRef<int64_t> sizes,
                          llvm::StringRef element);

  /// Combines all of `values`, which are of `type`, by random scalar ops.
  std::string defineExpression(std::vector<std::string> values,
                               llvm::StringRef type);

  /// The function, which returns the value of that type unless it is empty.
  std::string finish(llvm::StringRef result = "",
                     llvm::StringRef type = "") const;

private:
  void addLine(llvm::StringRef line);
  std::string combine(const std::string &a, const std::string &b,
                      llvm::StringRef type);
  std::string transform(const std::string &a, llvm::StringRef type);

  Dice &dice;
  std::vector<std::string> arguments;
  std::string body;
  unsigned depth = 1;
  unsigned numNames = 0;
};

} // namespace hilt
