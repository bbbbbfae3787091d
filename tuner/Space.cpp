#include "tuner/Space.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace hilt {

llvm::Error Space::addDimension(Dimension dimension) {
  for (const Dimension &other : dimensions)
    if (other.parameter == dimension.parameter)
      return fail(Status::Invalid, "'{0}' is given twice", dimension.parameter);
  std::optional<uint64_t> product =
      llvm::checkedMulUnsigned<uint64_t>(size, dimension.values.size());
  if (!product)
    return fail(Status::Invalid, "with '{0}' the space has 2^64 points or more",
                dimension.parameter);
  size = *product;
  dimensions.push_back(std::move(dimension));
  return llvm::Error::success();
}

std::vector<Setting> Space::getSettings(Point point) const {
  std::vector<Setting> settings;
  uint64_t stride = size;
  for (const auto &[parameter, values] : dimensions) {
    stride /= values.size();
    settings.push_back({parameter, values[point / stride % values.size()]});
  }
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

llvm::Expected<const Space::Filter *> Space::findExcluding(Point point) const {
  if (filters.empty())
    return nullptr;
  llvm::Expected<Config> config = getConfig(point);
  if (!config)
    return config.takeError();
  for (const Filter &filter : filters) {
    llvm::Expected<int64_t> holds = config->evaluate(filter.condition);
    if (!holds)
      return fail(Status::Invalid, "{0}: {1}, with {2}", filter.location,
                  llvm::toString(holds.takeError()), describe(point));
    if (*holds == 0)
      return &filter;
  }
  return nullptr;
}

} // namespace hilt
