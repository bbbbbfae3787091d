// Arithmetic and logic over parameters, for defaults and constraints.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace hilt {

/// C's operators `|| && == != < <= > >= + - * / % !` on 64-bit integers, with
/// `**` for powers, `and`, `or`, `not`, `true`, `false`, and the functions
/// `min`, `max` and `ceil_log2`. Quoted strings can be compared for equality.
///
/// Errors are Status::Invalid. They quote the expression, and the caller adds
/// where it came from.
class Expression {
public:
  using Value = std::variant<int64_t, std::string>;
  using Lookup = llvm::function_ref<Value(llvm::StringRef name)>;

  /// Bounds the depth of the syntax tree, and with it all recursion.
  static constexpr unsigned MaxDepth = 200;

  static llvm::Expected<Expression> parse(llvm::StringRef text);

  /// Overflow and division by zero are errors. `&&` and `||` short-circuit.
  llvm::Expected<int64_t> evaluate(Lookup lookup) const;

  const std::string &getText() const { return text; }
  /// The dotted names that it reads, each once.
  llvm::ArrayRef<std::string> getNames() const { return names; }

  struct Node;

private:
  Expression() = default;

  std::string text;
  std::vector<std::string> names;
  std::shared_ptr<const Node> root;
};

} // namespace hilt
