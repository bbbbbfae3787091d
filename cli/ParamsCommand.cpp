// `hilt params`: the parameters of a target.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "db/text/TableWriter.h"

namespace hilt {
namespace {

namespace json = llvm::json;

/// It has every parameter that the other built-in targets have.
constexpr const char *DefaultTarget = "pim";

struct Arguments : TargetArguments {
  bool json = false;
};

json::Value describe(const Parameter &parameter, const Config &config) {
  const auto *constant = std::get_if<ParameterValue>(&parameter.defaultValue);
  json::Object object{
      {"name", parameter.name},
      {"type", toString(parameter.type)},
      {"help", parameter.help},
      {"default", constant ? toJSON(*constant) : parameter.describeDefault()},
      {"value", toJSON(config.getValue(parameter.name))}};
  if (parameter.type == ParameterType::Integer ||
      parameter.type == ParameterType::Mesh)
    object["range"] = {parameter.min, parameter.max};
  if (parameter.type == ParameterType::Integer)
    object["power_of_two"] = parameter.powerOfTwo;
  if (parameter.type == ParameterType::Choice)
    object["choices"] = parameter.choices;
  if (parameter.isFamily)
    object["family"] = true;
  if (parameter.rtl.strap)
    object["strap"] = *parameter.rtl.strap;
  if (!parameter.rtl.parameter.empty())
    object["verilog_parameter"] = parameter.rtl.parameter;
  if (!parameter.rtl.define.empty())
    object["define"] = parameter.rtl.define;
  if (parameter.rtl.maximum != 0)
    object["shared_maximum"] = parameter.rtl.maximum;
  return object;
}

json::Value describe(const Config &config) {
  const Target &target = config.getTarget();
  json::Array parameters;
  for (const Parameter &parameter : target.parameters)
    parameters.push_back(describe(parameter, config));
  json::Array constraints;
  for (const Constraint &constraint : target.constraints)
    constraints.push_back(
        json::Object{{"condition", constraint.condition.getText()},
                     {"message", constraint.message}});
  return json::Object{{"status", toString(Status::Pass)},
                      {"target", toUtf8(target.name)},
                      {"parameters", std::move(parameters)},
                      {"constraints", std::move(constraints)}};
}

void printTable(const Config &config, llvm::raw_ostream &os) {
  const Target &target = config.getTarget();
  auto table = db::TableWriter::create(
      db::Format::Table, {{"name"}, {"value"}, {"takes"}, {"meaning"}}, os);
  for (const Parameter &parameter : target.parameters)
    table->writeRow({parameter.name, toString(config.getValue(parameter.name)),
                     parameter.describeValues(), parameter.help});
  table->finish();

  os << "\nDefaults that follow other parameters:\n";
  for (const Parameter &parameter : target.parameters)
    if (std::holds_alternative<Expression>(parameter.defaultValue))
      os << "  " << parameter.name << " = " << parameter.describeDefault()
         << "\n";
  os << "\nConstraints:\n";
  for (const Constraint &constraint : target.constraints)
    os << "  " << constraint.condition.getText() << "\n";
}

llvm::Expected<Status> listParameters(const Arguments &arguments) {
  llvm::Expected<Config> config = arguments.createConfig(DefaultTarget);
  if (!config)
    return config.takeError();
  if (arguments.json)
    printJSON(describe(*config));
  else
    printTable(*config, llvm::outs());
  return Status::Pass;
}

} // namespace

void addParamsCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App &command =
      *app.add_subcommand("params", "List the parameters of a target");
  arguments->addTo(command, DefaultTarget);
  addJsonFlag(command, arguments->json);
  setExamples(command, {"hilt params --target stencil --set hw.lanes=8"});
  setAction(command, [arguments] { return listParameters(*arguments); });
}

} // namespace hilt
