#include "tuner/SpaceReader.h"

#include "llvm/ADT/StringSet.h"

namespace hilt {
namespace {

template <typename T>
llvm::Expected<std::string> readAsText(const toml::node &node,
                                       llvm::StringRef key) {
  T value{};
  if (llvm::Error error = readValue(node, key, value))
    return error;
  return toString(ParameterValue(value));
}

/// The value in its one canonical spelling.
llvm::Expected<std::string> readParameterValue(const toml::node &node,
                                               const Parameter &parameter) {
  auto *read = parameter.type == ParameterType::Integer ? readAsText<int64_t>
               : parameter.type == ParameterType::Boolean
                   ? readAsText<bool>
                   : readAsText<std::string>;
  llvm::Expected<std::string> text = read(node, parameter.name);
  if (!text)
    return text;
  llvm::Expected<ParameterValue> value = parameter.parseValue(*text);
  if (!value)
    return locateAt(node, value.takeError());
  return toString(*value);
}

/// A single value counts as a list of one.
llvm::Expected<Space::Dimension> readDimension(const toml::node &node,
                                               const Parameter &parameter) {
  std::vector<const toml::node *> elements{&node};
  if (const toml::array *list = node.as_array()) {
    if (list->empty())
      return failAt(node, "'{0}' has no values", parameter.name);
    elements.clear();
    for (const toml::node &element : *list)
      elements.push_back(&element);
  }

  Space::Dimension dimension{.parameter = parameter.name};
  llvm::StringSet<> seen;
  for (const toml::node *element : elements) {
    llvm::Expected<std::string> value = readParameterValue(*element, parameter);
    if (!value)
      return value.takeError();
    if (!seen.insert(*value).second)
      return failAt(*element, "'{0}' lists {1} twice", parameter.name, *value);
    dimension.values.push_back(*value);
  }
  return dimension;
}

llvm::Error readDimensions(const toml::table &workload, llvm::StringRef key,
                           Space &space) {
  const toml::table *table = nullptr;
  if (llvm::Error error = readKey(workload, key, table); error || !table)
    return error;
  // An empty table is a mistake to report, and not a part of any name.
  auto entries = flattenKeys(
      *table, [](const toml::table &inner) { return inner.empty(); });
  if (!entries)
    return entries.takeError();

  for (const auto &[name, node] : *entries) {
    auto parameter = space.getTarget()->getParameter(name);
    if (!parameter)
      return locateAt(*node, parameter.takeError());
    if (key == "set" && node->is_array())
      return failAt(*node, "'{0}': a list belongs in 'space', not in 'set'",
                    name);
    auto dimension = readDimension(*node, (*parameter)->getMember(name));
    if (!dimension)
      return dimension.takeError();
    if (llvm::Error error = space.addDimension(std::move(*dimension)))
      return locateAt(*node, std::move(error));
  }
  return llvm::Error::success();
}

llvm::Error readFilters(const toml::table &workload, Space &space) {
  const toml::array *list = nullptr;
  if (llvm::Error error = readKey(workload, "constraints", list);
      error || !list)
    return error;
  for (const toml::node &node : *list) {
    std::string text;
    if (llvm::Error error = readValue(node, "constraints", text))
      return error;
    auto condition = space.getTarget()->parseExpression(text);
    if (!condition)
      return locateAt(node, condition.takeError());
    space.addFilter({std::move(*condition), getLocation(node)});
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Space> readSpace(const toml::table &workload,
                                std::shared_ptr<const Target> target) {
  Space space(std::move(target));
  for (llvm::StringRef key : {"set", "space"})
    if (llvm::Error error = readDimensions(workload, key, space))
      return error;
  if (llvm::Error error = readFilters(workload, space))
    return error;
  return space;
}

} // namespace hilt
