#include "tuner/SweepOptions.h"

#include "tuner/search/Strategy.h"

namespace hilt {
namespace {

constexpr int64_t MaxRetries = 10;

template <typename Out>
llvm::Error readDuration(const toml::table &table, const char *key, Out &out) {
  const toml::node *node = table.get(key);
  if (node && node->is_number())
    return failAt(*node, "'{0}' needs a unit, as in \"90s\", \"45m\" or \"8h\"",
                  key);
  return readParsedKey(table, key, parseDuration, out);
}

llvm::Error readBudget(const toml::table &root, Budget &budget) {
  const toml::table *table = nullptr;
  if (llvm::Error error = readKey(root, "budget", table); error || !table)
    return error;
  if (llvm::Error error = checkKeys(*table, {"trials", "duration", "until"}))
    return error;
  if (llvm::Error error =
          readAtLeast<int64_t>(*table, "trials", 1, budget.trials))
    return error;
  if (llvm::Error error = readDuration(*table, "duration", budget.duration))
    return error;
  const toml::node *until = table->get("until");
  if (!until)
    return llvm::Error::success();
  if (const std::optional<toml::time> time = until->value_exact<toml::time>()) {
    budget.until = ClockTime{time->hour, time->minute, time->second};
    return llvm::Error::success();
  }
  return readParsed(*until, "until", ClockTime::parse, budget.until);
}

llvm::Error readObjectives(const toml::node &node, db::Goal &goal) {
  std::vector<const toml::node *> elements{&node};
  if (const toml::array *list = node.as_array()) {
    elements.clear();
    llvm::append_range(elements, llvm::make_pointer_range(*list));
  }
  if (elements.empty())
    return failAt(node, "'objective' has no values");
  goal.objectives.clear();
  for (const toml::node *element : elements) {
    db::Objective objective{};
    if (llvm::Error error =
            readParsed(*element, "objective", db::parseObjective, objective))
      return error;
    if (llvm::is_contained(goal.objectives, objective))
      return failAt(*element, "'objective' lists {0} twice",
                    db::toString(objective));
    goal.objectives.push_back(objective);
  }
  return llvm::Error::success();
}

} // namespace

llvm::Error readText(const toml::table &table, const char *key,
                     std::string &out) {
  if (llvm::Error error = readKey(table, key, out))
    return error;
  if (table.contains(key) && (out.empty() || out.find('\0') != out.npos))
    return failAt(*table.get(key), "'{0}' is empty or has a NUL character",
                  key);
  return llvm::Error::success();
}

llvm::Error readGoal(const toml::table &table, db::Goal &goal) {
  if (const toml::node *node = table.get("objective"))
    if (llvm::Error error = readObjectives(*node, goal))
      return error;
  const toml::table *limits = nullptr;
  if (llvm::Error error = readKey(table, "limits", limits); error || !limits)
    return error;
  for (const auto &[key, node] : *limits) {
    const std::string name(key.str());
    llvm::Expected<db::Objective> objective = db::parseObjective(name);
    if (!objective)
      return locateAt(node, objective.takeError());
    if (llvm::Error error = readAtLeast<double>(*limits, name.c_str(), 0,
                                                goal.limits[*objective]))
      return error;
  }
  return llvm::Error::success();
}

llvm::Expected<SweepOptions> readSweepOptions(const toml::table &root) {
  SweepOptions options;
  if (llvm::Error error = readText(root, "strategy", options.strategy))
    return error;
  if (!options.strategy.empty())
    if (llvm::Error error = findStrategy(options.strategy).takeError())
      return locateAt(*root.get("strategy"), std::move(error));
  if (llvm::Error error = readBudget(root, options.budget))
    return error;
  if (llvm::Error error =
          readAtLeast<int64_t>(root, "search_seed", 0, options.searchSeed))
    return error;
  if (llvm::Error error = readKey(root, "history", options.usesHistory))
    return error;
  if (llvm::Error error = readKey(root, "confirm", options.confirms))
    return error;
  int64_t retries = options.retries;
  if (llvm::Error error = readAtLeast<int64_t>(root, "retries", 0, retries))
    return error;
  if (retries > MaxRetries)
    return failAt(*root.get("retries"), "'retries' must be at most {0}",
                  MaxRetries);
  options.retries = retries;
  if (llvm::Error error =
          readDuration(root, "trial_timeout", options.trialTimeout))
    return error;
  return options;
}

void SweepOverrides::applyTo(SweepOptions &options) const {
  options.strategy = strategy.value_or(options.strategy);
  options.searchSeed = searchSeed.value_or(options.searchSeed);
  options.usesHistory = usesHistory.value_or(options.usesHistory);
  options.confirms = confirms.value_or(options.confirms);
  if (budget.trials)
    options.budget.trials = budget.trials;
  // Either is the time that the user has now.
  if (budget.isTimed()) {
    options.budget.duration = budget.duration;
    options.budget.until = budget.until;
  }
}

} // namespace hilt
