#include "compiler/Target/Config.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace hilt {

llvm::Expected<Setting> Setting::parse(llvm::StringRef text) {
  auto [key, value] = text.split('=');
  if (key.trim().empty() || value.trim().empty())
    return fail(Status::Invalid, "expected KEY=VALUE, found '{0}'", text);
  return Setting{key.trim().str(), value.trim().str()};
}

llvm::Expected<Config> Config::create(std::shared_ptr<const Target> target,
                                      llvm::ArrayRef<Setting> settings) {
  llvm::Expected<Config> config = createUnchecked(std::move(target), settings);
  if (config)
    if (llvm::Error error = config->checkFeasible())
      return error;
  return config;
}

static llvm::Expected<ParameterValue> parseSetting(const Target &target,
                                                   const Setting &setting) {
  llvm::Expected<const Parameter *> parameter =
      target.getParameter(setting.key);
  if (!parameter)
    return parameter.takeError();
  return (*parameter)->getMember(setting.key).parseValue(setting.value);
}

llvm::Expected<Config>
Config::createUnchecked(std::shared_ptr<const Target> target,
                        llvm::ArrayRef<Setting> settings) {
  Config config(std::move(target));
  for (const Setting &setting : settings) {
    llvm::Error error = parseSetting(*config.target, setting)
                            .moveInto(config.values[setting.key]);
    if (error && !setting.origin.empty())
      return fail(Status::Invalid, "{0}: {1}", setting.origin,
                  llvm::toString(std::move(error)));
    if (error)
      return error;
  }
  for (const Parameter &parameter : config.target->parameters)
    if (llvm::Error error = config.applyDefault(parameter))
      return error;
  return config;
}

llvm::Error Config::applyDefault(const Parameter &parameter) {
  if (has(parameter.name))
    return llvm::Error::success();
  const auto *expression = std::get_if<Expression>(&parameter.defaultValue);
  if (!expression) {
    values[parameter.name] = std::get<ParameterValue>(parameter.defaultValue);
    return llvm::Error::success();
  }
  for (const std::string &name : expression->getNames())
    if (llvm::Error error = applyDefault(*target->findSource(name)))
      return error;
  llvm::Expected<int64_t> value = evaluate(*expression);
  if (!value)
    return fail(Status::Invalid, "the default of {0}: {1}", parameter.name,
                llvm::toString(value.takeError()));
  values[parameter.name] = *value;
  return llvm::Error::success();
}

llvm::Error Config::checkFeasible() const {
  for (const Constraint &constraint : target->constraints) {
    llvm::Expected<int64_t> holds = evaluate(constraint.condition);
    if (!holds)
      return fail(Status::Invalid, "a constraint of target '{0}': {1}",
                  target->name, llvm::toString(holds.takeError()));
    if (*holds)
      continue;
    std::vector<std::string> operands;
    for (const std::string &name : constraint.condition.getNames()) {
      const std::string &key = target->findSource(name)->name;
      operands.push_back(key + " = " + toString(getValue(key)));
    }
    return fail(Status::Infeasible, "{0}: \"{1}\" fails with {2}",
                constraint.message, constraint.condition.getText(),
                llvm::join(operands, ", "));
  }
  // Only a default that was computed can be out of range.
  for (const Parameter &parameter : target->parameters) {
    auto value = parameter.parseValue(toString(getValue(parameter.name)));
    if (!value)
      return fail(Status::Infeasible, "{0}, and its default is \"{1}\"",
                  llvm::toString(value.takeError()),
                  parameter.describeDefault());
  }
  return llvm::Error::success();
}

/// An integer above the range is known: a target may lift a built-in limit.
static bool isKnown(const ParameterValue &value, const Parameter &builtIn) {
  if (value.index() != static_cast<size_t>(builtIn.type))
    return false;
  if (const auto *choice = std::get_if<std::string>(&value))
    return llvm::is_contained(builtIn.choices, *choice);
  const auto *integer = std::get_if<int64_t>(&value);
  return !integer || *integer >= builtIn.min;
}

llvm::Expected<Config>
Config::forCompiler(std::vector<std::string> *remarks) const {
  Config known = *this;
  if (!target->base)
    return known;
  for (const Parameter &builtIn : target->base->parameters) {
    const ParameterValue &value = getValue(builtIn.name);
    if (!builtIn.steersCompiler() || isKnown(value, builtIn))
      continue;
    known.values.erase(builtIn.name);
    if (llvm::Error error = known.applyDefault(builtIn))
      return error;
    if (remarks)
      remarks->push_back(llvm::formatv(
          "target '{0}' lets {1} be '{2}', but the compiler takes {3}; it "
          "uses '{4}'",
          target->name, builtIn.name, toString(value), builtIn.describeValues(),
          toString(known.getValue(builtIn.name))));
  }
  return known;
}

bool Config::has(llvm::StringRef key) const { return values.contains(key); }

const ParameterValue &Config::getValue(llvm::StringRef key) const {
  auto found = values.find(key);
  if (found == values.end())
    llvm::reportFatalInternalError("the target has no parameter " + key);
  return found->second;
}

int64_t Config::getInteger(llvm::StringRef key) const {
  const ParameterValue &value = getValue(key);
  if (const auto *flag = std::get_if<bool>(&value))
    return *flag;
  return std::get<int64_t>(value);
}

bool Config::getBoolean(llvm::StringRef key) const {
  return std::get<bool>(getValue(key));
}

llvm::StringRef Config::getChoice(llvm::StringRef key) const {
  return std::get<std::string>(getValue(key));
}

std::map<std::string, int64_t>
Config::getMembers(llvm::StringRef family) const {
  std::map<std::string, int64_t> members;
  for (const auto &[key, value] : values)
    if (auto [base, member] = llvm::StringRef(key).rsplit('.');
        base == family && !target->findParameter(key))
      members.emplace(member, std::get<int64_t>(value));
  return members;
}

MeshShape Config::getMesh() const {
  return std::get<MeshShape>(getValue("hw.mesh"));
}

Expression::Value Config::lookup(llvm::StringRef name) const {
  const Parameter &parameter = *target->findSource(name);
  if (parameter.isFamily)
    return getInteger(has(name) ? name : parameter.name);
  const ParameterValue &value = getValue(parameter.name);
  if (name != parameter.name) {
    MeshShape mesh = std::get<MeshShape>(value);
    return int64_t{name.ends_with(".rows") ? mesh.rows : mesh.columns};
  }
  if (std::holds_alternative<std::string>(value) ||
      std::holds_alternative<MeshShape>(value))
    return toString(value);
  return getInteger(name);
}

llvm::Expected<int64_t> Config::evaluate(const Expression &expression) const {
  return expression.evaluate(
      [this](llvm::StringRef name) { return lookup(name); });
}

llvm::json::Object Config::toJSON() const {
  llvm::json::Object object;
  for (const auto &[key, value] : values)
    object[key] = hilt::toJSON(value);
  return object;
}

} // namespace hilt
