#include "compiler/Target/ParameterReader.h"

#include "compiler/Support/Suggest.h"
#include "compiler/Target/TileStatus.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <limits>

namespace hilt {
namespace {

/// A tile's coordinates take a byte each.
constexpr int64_t MaxMeshSide = 256;

llvm::Error readType(const toml::table &table, bool inherited,
                     Parameter &parameter) {
  std::string name = toString(parameter.type).str();
  if (llvm::Error error = readKey(table, "type", name))
    return error;
  llvm::SmallVector<llvm::StringRef> known;
  for (ParameterType type : {ParameterType::Integer, ParameterType::Boolean,
                             ParameterType::Choice, ParameterType::Mesh}) {
    known.push_back(toString(type));
    if (name != known.back())
      continue;
    if (inherited && type != parameter.type)
      return failAt(table.at("type"), "{0} is inherited with type '{1}'",
                    parameter.name, toString(parameter.type));
    parameter.type = type;
    return llvm::Error::success();
  }
  return failAt(table.at("type"), "unknown type '{0}'; {1}", name,
                suggest(name, known));
}

llvm::Error checkKeysOfType(const toml::table &table, bool inherited,
                            ParameterType type) {
  llvm::SmallVector<llvm::StringRef> required{"help", "default"};
  llvm::SmallVector<llvm::StringRef> known{"type"};
  if (type == ParameterType::Integer || type == ParameterType::Mesh)
    required.push_back("range");
  if (type == ParameterType::Choice)
    required.push_back("choices");
  if (type == ParameterType::Integer)
    known.append({"power_of_two", "shared_maximum", "family"});
  if (type == ParameterType::Integer || type == ParameterType::Boolean)
    known.append({"strap", "verilog_parameter", "define"});
  known.append(required);
  if (llvm::Error error = checkKeys(table, known))
    return error;
  return inherited ? llvm::Error::success() : requireKeys(table, required);
}

llvm::Error readValues(const toml::table &table, Parameter &parameter) {
  std::vector<int64_t> range{parameter.min, parameter.max};
  if (llvm::Error error = readKey(table, "range", range))
    return error;
  if (range.size() != 2 || range[0] > range[1])
    return failAt(table.at("range"), "'range': expected [least, greatest]");
  parameter.min = range[0];
  parameter.max = range[1];
  if (parameter.type == ParameterType::Mesh &&
      (parameter.min < 1 || parameter.max > MaxMeshSide))
    return failAt(table.at("range"), "the sides of a mesh lie in 1..{0}",
                  MaxMeshSide);
  if (llvm::Error error = readKey(table, "power_of_two", parameter.powerOfTwo))
    return error;
  return readKey(table, "choices", parameter.choices);
}

llvm::Error setDefault(const toml::node &node, llvm::StringRef text,
                       Parameter &parameter) {
  if (llvm::Error error =
          parameter.parseValue(text).moveInto(parameter.defaultValue))
    return failAt(node, "bad default: {0}", llvm::toString(std::move(error)));
  return llvm::Error::success();
}

llvm::Error readDefault(const toml::table &table, Parameter &parameter) {
  const toml::node *node = table.get("default");
  if (!node) {
    // An inherited value must lie in the new range too.
    if (const auto *value =
            std::get_if<ParameterValue>(&parameter.defaultValue))
      return setDefault(table, toString(*value), parameter);
    return llvm::Error::success();
  }
  if (const auto *integer = node->as_integer())
    return setDefault(*node, std::to_string(integer->get()), parameter);
  if (const auto *flag = node->as_boolean())
    return setDefault(*node, flag->get() ? "true" : "false", parameter);
  std::string text;
  if (llvm::Error error = readValue(*node, "default", text))
    return error;
  if (parameter.type != ParameterType::Integer)
    return setDefault(*node, text, parameter);
  if (llvm::Error error =
          Expression::parse(text).moveInto(parameter.defaultValue))
    return failAt(*node, "{0}", llvm::toString(std::move(error)));
  return llvm::Error::success();
}

llvm::Expected<unsigned> readStrap(const toml::node &node) {
  // The harness drives those before it.
  constexpr unsigned FirstStrap = status::StrapLanes;
  int64_t number = 0;
  if (const auto *name = node.as_string()) {
    llvm::SmallVector<llvm::StringRef> known;
    llvm::SmallVector<unsigned> numbers;
#define HILT_ADD_STRAP(strap)                                                  \
  known.push_back(#strap);                                                     \
  numbers.push_back(status::strap);
    HILT_STRAP_LIST(HILT_ADD_STRAP)
#undef HILT_ADD_STRAP
    const auto *found = llvm::find(known, name->get());
    if (found == known.end())
      return failAt(node, "unknown strap '{0}'; {1}", name->get(),
                    suggest(name->get(), known));
    number = numbers[found - known.begin()];
  } else if (llvm::Error error = readValue(node, "strap", number)) {
    return error;
  }
  if (number < FirstStrap || number >= status::NumStraps)
    return failAt(node, "a parameter can take straps {0}..{1}, not {2}",
                  FirstStrap, status::NumStraps - 1, number);
  return number;
}

llvm::Error readBinding(const toml::table &table, Parameter &parameter) {
  RtlBinding &rtl = parameter.rtl;
  if (const toml::node *strap = table.get("strap"))
    if (llvm::Error error = readStrap(*strap).moveInto(rtl.strap))
      return error;
  for (auto [key, name] : {std::pair("verilog_parameter", &rtl.parameter),
                           {"define", &rtl.define}}) {
    if (llvm::Error error = readKey(table, key, *name))
      return error;
    if (!name->empty() && !isIdentifier(*name))
      return failAt(table.at(key), "'{0}' is not a Verilog identifier", *name);
  }
  if (llvm::Error error = readKey(table, "shared_maximum", rtl.maximum))
    return error;

  if (table.contains("shared_maximum")) {
    const toml::node &node = table.at("shared_maximum");
    if (!rtl.strap || !rtl.isElaborated())
      return failAt(
          node,
          "'shared_maximum' needs 'strap' and 'verilog_parameter' or 'define'");
    if (auto value = parameter.parseValue(std::to_string(rtl.maximum)); !value)
      return failAt(node, "{0}", llvm::toString(value.takeError()));
  }
  if (rtl.strap && (parameter.min < 0 ||
                    parameter.max > std::numeric_limits<uint32_t>::max()))
    return failAt(table, "the range of {0} does not fit a strap's 32 bits",
                  parameter.name);
  return llvm::Error::success();
}

} // namespace

llvm::Error readParameter(const toml::table &table, bool inherited,
                          Parameter &parameter) {
  if (llvm::Error error = readType(table, inherited, parameter))
    return error;
  if (llvm::Error error = checkKeysOfType(table, inherited, parameter.type))
    return error;
  if (llvm::Error error = readKey(table, "help", parameter.help))
    return error;
  if (llvm::Error error = readKey(table, "family", parameter.isFamily))
    return error;
  if (llvm::Error error = readValues(table, parameter))
    return error;
  if (llvm::Error error = readDefault(table, parameter))
    return error;
  return readBinding(table, parameter);
}

bool declaresOtherType(const toml::table &table, ParameterType type) {
  if (!table.contains("help") || !table.contains("default"))
    return false;
  if (std::optional<std::string> name = table["type"].value<std::string>())
    return *name != toString(type);
  // An integer need not name its type.
  return table.contains("range") &&
         (type == ParameterType::Boolean || type == ParameterType::Choice);
}

bool isIdentifier(llvm::StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

} // namespace hilt
