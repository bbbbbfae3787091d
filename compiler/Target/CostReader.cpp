#include "compiler/Target/CostReader.h"

#include "compiler/Support/Suggest.h"
#include "compiler/Target/CostModel.h"
#include "compiler/Target/TileStatus.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <cmath>

namespace hilt {
namespace {

/// The names that only a run gives values to.
std::vector<std::string> getRunNames() {
  std::vector<std::string> names{CostModel::CyclesName.str(),
                                 CostModel::AreaName.str()};
#define HILT_ADD_NAME(Name)                                                    \
  names.push_back(llvm::convertToSnakeFromCamelCase(#Name));
  HILT_COUNTER_LIST(HILT_ADD_NAME)
#undef HILT_ADD_NAME
  return names;
}

llvm::Error readAmount(const toml::table &table, llvm::StringRef key,
                       double &amount) {
  if (llvm::Error error = readKey(table, key, amount))
    return error;
  if (!std::isfinite(amount) || amount < 0)
    return failAt(table.at(key), "'{0}' must be finite and not negative", key);
  return llvm::Error::success();
}

/// Reads parts whose factors may use hw.* parameters and `runNames`.
class PartReader {
public:
  PartReader(const Target &target, std::vector<std::string> runNames)
      : target(target), runNames(std::move(runNames)) {}

  /// Applies each table within `parent[key]` to the entry of its name.
  template <typename Entry>
  llvm::Error readEntries(const toml::table &parent, llvm::StringRef key,
                          std::map<std::string, Entry> &entries) const {
    const toml::table *table = nullptr;
    if (llvm::Error error = readKey(parent, key, table); error || !table)
      return error;
    for (const auto &[name, node] : *table) {
      const toml::table *inner = nullptr;
      if (llvm::Error error = readValue(node, name.str(), inner))
        return error;
      if (llvm::Error error = read(*inner, entries[std::string(name.str())]))
        return error;
    }
    return llvm::Error::success();
  }

private:
  llvm::Error read(const toml::table &table, CostPart &part) const {
    if (llvm::Error error = checkKeys(table, {"basis", "scale", "terms"}))
      return error;
    if (llvm::Error error = readKey(table, "basis", part.basis))
      return error;
    const std::array<llvm::StringRef, 3> bases{"counted", "fitted", "estimate"};
    if (!llvm::is_contained(bases, part.basis))
      return failAt(table.at("basis"), "unknown basis '{0}'; {1}", part.basis,
                    suggest(part.basis, bases));
    if (llvm::Error error = readAmount(table, "scale", part.scale))
      return error;
    // Without this, a misspelt override would do nothing.
    if (part.terms.empty())
      if (llvm::Error error = requireKeys(table, {"terms"}))
        return error;
    return readEntries(table, "terms", part.terms);
  }

  llvm::Error read(const toml::table &table, CostTerm &term) const {
    if (llvm::Error error = checkKeys(table, {"each", "count"}))
      return error;
    if (llvm::Error error = readAmount(table, "each", term.each))
      return error;
    // Without this, a misspelt override would add a constant.
    if (term.factors.empty())
      if (llvm::Error error = requireKeys(table, {"count"}))
        return error;
    const toml::node *count = table.get("count");
    if (!count)
      return llvm::Error::success();
    term.factors.clear();
    const toml::array *factors = count->as_array();
    if (!factors || factors->empty())
      return addFactor(*count, term);
    for (const toml::node &factor : *factors)
      if (llvm::Error error = addFactor(factor, term))
        return error;
    return llvm::Error::success();
  }

  llvm::Error addFactor(const toml::node &node, CostTerm &term) const {
    std::string text;
    if (llvm::Error error = readValue(node, "count", text))
      return error;
    llvm::Expected<Expression> factor = Expression::parse(text);
    if (!factor)
      return locateAt(node, factor.takeError());
    for (const std::string &name : factor->getNames())
      if (llvm::Error error = checkName(name))
        return locateAt(node, std::move(error));
    term.factors.push_back(std::move(*factor));
    return llvm::Error::success();
  }

  llvm::Error checkName(llvm::StringRef name) const {
    const Parameter *source = target.findSource(name);
    if (source && source->steersCompiler())
      return fail(Status::Invalid,
                  "a cost cannot depend on the compiler parameter {0}", name);
    if (source || llvm::is_contained(runNames, name))
      return llvm::Error::success();
    auto known = llvm::to_vector_of<llvm::StringRef>(runNames);
    for (const Parameter &parameter : target.parameters)
      if (!parameter.steersCompiler())
        known.push_back(parameter.name);
    return fail(Status::Invalid, "unknown name '{0}' in a count; {1}", name,
                suggest(name, known));
  }

  const Target &target;
  std::vector<std::string> runNames;
};

} // namespace

llvm::Error readCosts(const toml::table &table, Target &target) {
  if (llvm::Error error = checkKeys(table, {"technology", "area", "energy"}))
    return error;
  CostModel costs = target.costs ? *target.costs : CostModel();
  if (llvm::Error error = readKey(table, "technology", costs.technology))
    return error;
  if (llvm::Error error =
          PartReader(target, {}).readEntries(table, "area", costs.area))
    return error;
  if (llvm::Error error = PartReader(target, getRunNames())
                              .readEntries(table, "energy", costs.energy))
    return error;
  target.costs = std::make_shared<const CostModel>(std::move(costs));
  return llvm::Error::success();
}

} // namespace hilt
