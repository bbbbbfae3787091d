#include "tuner/SpaceReader.h"

#include "harness/results/RunKey.h"

#include "llvm/ADT/Sequence.h"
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

/// The integers that `{range = [LOW, HIGH], step = N}` or `{range = [LOW,
/// HIGH], power_of_two = true}` stands for.
llvm::Expected<Space::Dimension> readIntegers(const toml::table &table,
                                              const Parameter &parameter) {
  std::vector<int64_t> ends;
  int64_t step = 1;
  bool powersOnly = parameter.powerOfTwo;
  if (llvm::Error error = checkKeys(table, {"range", "step", "power_of_two"}))
    return error;
  if (llvm::Error error = readKey(table, "range", ends))
    return error;
  if (llvm::Error error = readKey(table, "step", step))
    return error;
  if (llvm::Error error = readKey(table, "power_of_two", powersOnly))
    return error;
  if (ends.size() != 2 || ends[0] > ends[1])
    return failAt(table, "'{0}': expected range = [LOW, HIGH]", parameter.name);
  if (ends[0] < parameter.min || ends[1] > parameter.max)
    return failAt(table, "'{0}': the range {1}..{2} is not within {3}..{4}",
                  parameter.name, ends[0], ends[1], parameter.min,
                  parameter.max);
  powersOnly |= parameter.powerOfTwo;
  if (step < 1 || (powersOnly && step != 1))
    return failAt(table, "'{0}': {1}", parameter.name,
                  powersOnly ? "powers of two take no 'step'"
                             : "'step' must be at least 1");

  Space::Dimension dimension{.parameter = parameter.name};
  if (!powersOnly) {
    const uint64_t span = static_cast<uint64_t>(ends[1]) - ends[0];
    dimension.range = {ends[0], step, span / step + 1};
    return dimension;
  }
  for (const int bit : llvm::seq(std::numeric_limits<int64_t>::digits))
    if (const int64_t power = int64_t{1} << bit;
        ends[0] <= power && power <= ends[1])
      dimension.values.push_back(std::to_string(power));
  if (dimension.values.empty())
    return failAt(table, "'{0}': there is no power of two in {1}..{2}",
                  parameter.name, ends[0], ends[1]);
  return dimension;
}

/// The range of a mesh is that of both its sides.
llvm::Expected<Space::Dimension> readRange(const toml::table &table,
                                           const Parameter &parameter) {
  constexpr uint64_t MaxSides = 256;
  const bool isMesh = parameter.type == ParameterType::Mesh;
  if (!isMesh && parameter.type != ParameterType::Integer)
    return failAt(table, "'{0}' takes a list of {1}, not a range",
                  parameter.name, parameter.describeValues());
  llvm::Expected<Space::Dimension> integers = readIntegers(table, parameter);
  if (!integers || !isMesh)
    return integers;
  if (integers->size() > MaxSides)
    return failAt(table, "'{0}': a range has at most {1} lengths of a side",
                  parameter.name, MaxSides);
  Space::Dimension meshes{.parameter = parameter.name};
  for (const uint64_t columns : llvm::seq(integers->size()))
    for (const uint64_t rows : llvm::seq(integers->size()))
      meshes.values.push_back(integers->getValue(columns) + "x" +
                              integers->getValue(rows));
  return meshes;
}

bool isRange(const toml::table &table) { return table["range"].is_array(); }

/// A single value counts as a list of one.
llvm::Expected<Space::Dimension> readDimension(const toml::node &node,
                                               const Parameter &parameter) {
  if (const toml::table *table = node.as_table(); table && isRange(*table))
    return readRange(*table, parameter);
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

/// Whose keys are read.
enum class Owner { Workload, Chip, WorkloadOnChip };

llvm::Error checkOwner(const toml::node &node, const Parameter &parameter,
                       Owner owner) {
  if (owner == Owner::WorkloadOnChip && isHardware(parameter))
    return failAt(node, "'{0}' is the chip's, so it belongs in [chip]",
                  parameter.name);
  if (owner == Owner::Chip && !isHardware(parameter))
    return failAt(node, "'{0}' is no hardware, so it belongs in a [[workload]]",
                  parameter.name);
  return llvm::Error::success();
}

/// A mistaken range, such as `{min = 1, max = 4}`, looks like further names.
llvm::Expected<const Parameter *> getParameter(const Target &target,
                                               llvm::StringRef name) {
  const llvm::StringRef stem = name.rsplit('.').first;
  if (const Parameter *parameter = target.findParameter(stem);
      parameter && !parameter->isFamily && !target.findParameter(name))
    return fail(Status::Invalid,
                "'{0}' takes a value, a list or {{range = [LOW, HIGH]}, and "
                "has no '{1}'",
                stem, name.rsplit('.').second);
  return target.getParameter(name);
}

llvm::Error readDimensions(const toml::table &workload, llvm::StringRef key,
                           Owner owner, Space &space) {
  const toml::table *table = nullptr;
  if (llvm::Error error = readKey(workload, key, table); error || !table)
    return error;
  // An empty table is a mistake to report, and not a part of any name.
  auto entries = flattenKeys(*table, [](const toml::table &inner) {
    return inner.empty() || isRange(inner);
  });
  if (!entries)
    return entries.takeError();

  for (const auto &[name, node] : *entries) {
    auto parameter = getParameter(*space.getTarget(), name);
    if (!parameter)
      return locateAt(*node, parameter.takeError());
    if (llvm::Error error = checkOwner(*node, **parameter, owner))
      return error;
    if (key == "set" &&
        (node->is_array() || (node->is_table() && isRange(*node->as_table()))))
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
    space.addFilter(Space::Filter::get(std::move(*condition),
                                       "the constraint \"" + text + "\"",
                                       getLocation(node)));
  }
  return llvm::Error::success();
}

llvm::Error readKeys(const toml::table &table, Owner owner, Space &space) {
  for (llvm::StringRef key : {"set", "space"})
    if (llvm::Error error = readDimensions(table, key, owner, space))
      return error;
  return readFilters(table, space);
}

} // namespace

llvm::Expected<Space> readSpace(const toml::table *chip,
                                const toml::table &workload,
                                std::shared_ptr<const Target> target) {
  Space space(std::move(target));
  if (chip)
    if (llvm::Error error = readKeys(*chip, Owner::Chip, space))
      return error;
  space.endChip();
  if (llvm::Error error = readKeys(
          workload, chip ? Owner::WorkloadOnChip : Owner::Workload, space))
    return error;
  return space;
}

} // namespace hilt
