#include "compiler/Target/Parameter.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"
#include "compiler/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <array>

namespace hilt {
namespace {

std::optional<int64_t> parseInteger(const Parameter &parameter,
                                    llvm::StringRef text) {
  int64_t value = 0;
  if (text.getAsInteger(10, value) || value < parameter.min ||
      value > parameter.max ||
      (parameter.powerOfTwo && (value < 0 || !llvm::isPowerOf2_64(value))))
    return std::nullopt;
  return value;
}

std::optional<ParameterValue> tryParse(const Parameter &parameter,
                                       llvm::StringRef text) {
  switch (parameter.type) {
  case ParameterType::Integer:
    return parseInteger(parameter, text);
  case ParameterType::Boolean:
    if (text == "true" || text == "false")
      return text == "true";
    break;
  case ParameterType::Choice:
    if (llvm::is_contained(parameter.choices, text))
      return text.str();
    break;
  case ParameterType::Mesh:
    std::string lower = text.lower();
    auto [left, right] = llvm::StringRef(lower).split('x');
    std::optional<int64_t> columns = parseInteger(parameter, left);
    std::optional<int64_t> rows = parseInteger(parameter, right);
    if (columns && rows)
      return MeshShape{static_cast<unsigned>(*columns),
                       static_cast<unsigned>(*rows)};
    break;
  }
  return std::nullopt;
}

} // namespace

llvm::StringRef toString(ParameterType type) {
  constexpr std::array<llvm::StringLiteral, 4> Names{"integer", "boolean",
                                                     "choice", "mesh"};
  return Names[static_cast<size_t>(type)];
}

std::string toString(const ParameterValue &value) {
  return std::visit(
      llvm::makeVisitor(
          [](int64_t integer) { return std::to_string(integer); },
          [](bool flag) { return std::string(flag ? "true" : "false"); },
          [](const std::string &choice) { return choice; },
          [](MeshShape mesh) {
            return llvm::formatv("{0}x{1}", mesh.columns, mesh.rows).str();
          }),
      value);
}

llvm::json::Value toJSON(const ParameterValue &value) {
  if (const auto *integer = std::get_if<int64_t>(&value))
    return *integer;
  if (const auto *flag = std::get_if<bool>(&value))
    return *flag;
  return toString(value);
}

llvm::Expected<ParameterValue>
Parameter::parseValue(llvm::StringRef text) const {
  if (std::optional<ParameterValue> value = tryParse(*this, text.trim()))
    return *value;
  auto words = llvm::to_vector_of<llvm::StringRef>(choices);
  if (type == ParameterType::Boolean)
    words = {"true", "false"};
  const llvm::StringRef near = findNearName(text, words);
  return fail(Status::Invalid, "{0} cannot be {1}; it takes {2}{3}", name,
              quote(text), describeValues(),
              near.empty() ? "" : "; " + suggest(text, near));
}

std::string Parameter::describeValues() const {
  if (type == ParameterType::Boolean)
    return "true, false";
  if (type == ParameterType::Choice)
    return llvm::join(choices, ", ");
  return llvm::formatv("{0}{1}..{2}{3}",
                       type == ParameterType::Mesh ? "COLUMNSxROWS, each " : "",
                       min, max, powerOfTwo ? ", a power of two" : "");
}

std::string Parameter::describeDefault() const {
  if (const auto *expression = std::get_if<Expression>(&defaultValue))
    return expression->getText();
  return toString(std::get<ParameterValue>(defaultValue));
}

} // namespace hilt
