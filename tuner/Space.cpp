#include "tuner/Space.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace hilt {

// The ends of a range may be more than INT64_MAX apart, so distances within it
// are unsigned.

std::string Space::Dimension::getValue(uint64_t index) const {
  if (!values.empty())
    return values[index];
  return std::to_string(static_cast<int64_t>(range.first + index * range.step));
}

std::optional<uint64_t> Space::Dimension::find(llvm::StringRef value) const {
  uint64_t index = llvm::find(values, value) - values.begin();
  if (int64_t number = 0; values.empty()) {
    if (value.getAsInteger(10, number) || number < range.first)
      return std::nullopt;
    const uint64_t distance = static_cast<uint64_t>(number) - range.first;
    if (distance % range.step != 0)
      return std::nullopt;
    index = distance / range.step;
  }
  return index < size() ? std::optional(index) : std::nullopt;
}

Space::Filter Space::Filter::get(Expression condition, std::string description,
                                 std::string location) {
  std::vector<std::string> names = condition.getNames();
  return {std::move(description), std::move(location), std::move(names),
          [condition = std::move(condition)](
              const Config &config) -> llvm::Expected<bool> {
            llvm::Expected<int64_t> value = config.evaluate(condition);
            if (!value)
              return value.takeError();
            return *value != 0;
          }};
}

llvm::Error Space::addDimension(Dimension dimension) {
  for (const Dimension &other : dimensions)
    if (other.parameter == dimension.parameter)
      return fail(Status::Invalid, "'{0}' is given twice", dimension.parameter);
  std::optional<uint64_t> product =
      llvm::checkedMulUnsigned<uint64_t>(size, dimension.size());
  // The count of a range over all integers has wrapped around.
  if (product.value_or(0) == 0)
    return fail(Status::Invalid, "with '{0}' the space has 2^64 points or more",
                dimension.parameter);
  size *= dimension.size();
  dimensions.push_back(std::move(dimension));
  return llvm::Error::success();
}

uint64_t Space::getSizeFrom(size_t first) const {
  uint64_t product = 1;
  for (const Dimension &dimension : llvm::drop_begin(dimensions, first))
    product *= dimension.size();
  return product;
}

uint64_t Space::getPointsPerChip() const {
  return getSizeFrom(numChipDimensions);
}

uint64_t Space::getIndex(Point point, size_t dimension) const {
  return point / getSizeFrom(dimension + 1) % dimensions[dimension].size();
}

Point Space::withIndex(Point point, size_t dimension, uint64_t index) const {
  return point +
         (index - getIndex(point, dimension)) * getSizeFrom(dimension + 1);
}

std::vector<Setting> Space::getSettings(Point point) const {
  std::vector<Setting> settings;
  for (auto [number, dimension] : llvm::enumerate(dimensions))
    settings.push_back(
        {dimension.parameter, dimension.getValue(getIndex(point, number))});
  return settings;
}

llvm::Expected<Config> Space::getConfig(Point point) const {
  return Config::createUnchecked(target, getSettings(point));
}

std::string Space::describe(Point point) const {
  std::vector<std::string> words;
  for (const Setting &setting : getSettings(point))
    words.push_back(setting.key + "=" + setting.value);
  return words.empty() ? "the defaults" : llvm::join(words, " ");
}

std::optional<Point> Space::find(const llvm::json::Object &params) const {
  Point point = 0;
  for (const Dimension &dimension : dimensions) {
    const llvm::json::Value *value = params.get(dimension.parameter);
    if (!value)
      return std::nullopt;
    const std::string printed = llvm::formatv("{0}", *value);
    std::optional<uint64_t> index =
        dimension.find(value->getAsString().value_or(printed));
    if (!index)
      return std::nullopt;
    point = point * dimension.size() + *index;
  }
  return point;
}

llvm::Expected<const Space::Filter *> Space::findExcluding(Point point) const {
  if (filters.empty())
    return nullptr;
  llvm::Expected<Config> config = getConfig(point);
  if (!config)
    return config.takeError();
  for (const Filter &filter : filters) {
    llvm::Expected<bool> holds = filter.holds(*config);
    if (!holds)
      return fail(Status::Invalid, "{0}: {1}, with {2}", filter.location,
                  llvm::toString(holds.takeError()), describe(point));
    if (!*holds)
      return &filter;
  }
  return nullptr;
}

std::vector<size_t> Space::getDimensionsOf(const Filter &filter) const {
  llvm::SetVector<llvm::StringRef> names(filter.names.begin(),
                                         filter.names.end());
  llvm::SetVector<size_t, std::vector<size_t>> found;
  for (size_t next = 0; next < names.size(); ++next) {
    const llvm::StringRef name = names[next];
    const Parameter &source = *target->findSource(name);
    const auto given = llvm::find_if(dimensions, [&](const Dimension &each) {
      return each.parameter == name;
    });
    if (given != dimensions.end())
      found.insert(given - dimensions.begin());
    else if (name != source.name)
      names.insert(source.name);
    else if (const auto *rule = std::get_if<Expression>(&source.defaultValue))
      names.insert_range(rule->getNames());
  }
  return found.takeVector();
}

} // namespace hilt
