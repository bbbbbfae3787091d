#include "harness/results/Costs.h"

#include "compiler/Support/Status.h"
#include "compiler/Target/CostModel.h"

#include <cmath>

namespace hilt {
namespace {

namespace json = llvm::json;

/// From the µm² and pJ of a model to mm² and µJ.
constexpr double Mega = 1e6;

/// The part of the area whose terms count bits.
constexpr llvm::StringLiteral MemoryPart = "memory";

/// The sum of the terms, before the part's scale.
llvm::Expected<double> addTerms(llvm::StringRef partName, const CostPart &part,
                                Expression::Lookup lookup) {
  double sum = 0;
  for (const auto &[name, term] : part.terms) {
    double product = term.each;
    for (const Expression &factor : term.factors) {
      llvm::Expected<int64_t> count = factor.evaluate(lookup);
      if (!count)
        return fail(Status::Invalid, "{0}.{1}: {2}", partName, name,
                    llvm::toString(count.takeError()));
      if (*count < 0)
        return fail(Status::Invalid, "{0}.{1}: \"{2}\" is negative", partName,
                    name, factor.getText());
      product *= static_cast<double>(*count);
    }
    sum += product;
  }
  return sum;
}

/// The cost of `copies` of all parts, in mm² or µJ. Unless it is null, `listed`
/// gets each part's under `unit`.
llvm::Expected<double> addParts(const CostParts &parts, double copies,
                                Expression::Lookup lookup,
                                llvm::StringLiteral unit,
                                json::Object *listed = nullptr) {
  if (parts.empty())
    return fail(Status::Invalid, "the target gives no costs for it");
  double total = 0;
  for (const auto &[name, part] : parts) {
    llvm::Expected<double> sum = addTerms(name, part, lookup);
    if (!sum)
      return sum.takeError();
    const double cost = *sum * copies * part.scale / Mega;
    total += cost;
    if (!std::isfinite(total))
      return fail(Status::Invalid, "{0}: overflow", name);
    if (!listed)
      continue;
    json::Object entry{{unit, cost}, {"basis", part.basis}};
    if (part.basis != "estimate")
      entry["count"] = *sum * copies;
    (*listed)[name] = std::move(entry);
  }
  return total;
}

const CostModel &getModel(const Target &target) {
  static const CostModel Empty;
  return target.costs ? *target.costs : Empty;
}

llvm::Expected<double> addArea(const Config &config,
                               json::Object *listed = nullptr) {
  return addParts(
      getModel(config.getTarget()).area, config.getMesh().getNumTiles(),
      [&](llvm::StringRef name) { return config.lookup(name); }, "mm2", listed);
}

llvm::Expected<double> addEnergy(const Config &config,
                                 std::optional<double> area, uint64_t cycles,
                                 const Counters &counters,
                                 json::Object &listed) {
  // A target need not give an area, so long as its energy does not read one.
  auto lookup = [&](llvm::StringRef name) -> Expression::Value {
    if (name == CostModel::CyclesName)
      return static_cast<int64_t>(cycles);
    if (name == CostModel::AreaName) {
      if (area && *area * Mega < static_cast<double>(INT64_MAX))
        return std::llround(*area * Mega);
      return "an unknown area";
    }
    if (config.getTarget().findSource(name))
      return config.lookup(name);
    auto counter = counters.find(name.str());
    return counter == counters.end() ? 0
                                     : static_cast<int64_t>(counter->second);
  };
  return addParts(getModel(config.getTarget()).energy, 1, lookup, "uj",
                  &listed);
}

/// Puts the parts of `total` under `key`, or else why it is unknown.
std::optional<double> record(llvm::Expected<double> total, json::Object parts,
                             llvm::StringLiteral key, json::Object &details) {
  if (!total) {
    details[(key + "_unknown").str()] = llvm::toString(total.takeError());
    return std::nullopt;
  }
  details[key] = std::move(parts);
  return *total;
}

json::Object describe(const CostParts &parts) {
  json::Object described;
  for (const auto &[partName, part] : parts) {
    json::Object terms;
    for (const auto &[name, term] : part.terms) {
      json::Array factors;
      for (const Expression &factor : term.factors)
        factors.push_back(factor.getText());
      terms[name] =
          json::Object{{"each", term.each}, {"count", std::move(factors)}};
    }
    described[partName] = json::Object{{"basis", part.basis},
                                       {"scale", part.scale},
                                       {"terms", std::move(terms)}};
  }
  return described;
}

} // namespace

std::optional<double> estimateArea(const Config &config) {
  return llvm::expectedToOptional(addArea(config));
}

Costs estimateCosts(const Config &config, std::optional<uint64_t> cycles,
                    const Counters &counters) {
  Costs costs;
  if (const CostModel &model = getModel(config.getTarget());
      !model.technology.empty())
    costs.details["technology"] = model.technology;

  json::Object areas;
  llvm::Expected<double> area = addArea(config, &areas);
  if (const json::Object *memory = areas.getObject(MemoryPart); area && memory)
    if (std::optional<int64_t> bits = memory->getInteger("count"))
      costs.details["memory_bits"] = *bits;
  costs.area = record(std::move(area), std::move(areas), "area", costs.details);

  if (cycles) {
    json::Object energies;
    llvm::Expected<double> energy =
        addEnergy(config, costs.area, *cycles, counters, energies);
    costs.energy =
        record(std::move(energy), std::move(energies), "energy", costs.details);
  }
  return costs;
}

json::Value describeCosts(const Target &target) {
  const CostModel &model = getModel(target);
  return json::Object{{"technology", model.technology},
                      {"area", describe(model.area)},
                      {"energy", describe(model.energy)}};
}

} // namespace hilt
