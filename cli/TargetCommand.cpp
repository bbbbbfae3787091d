// `hilt target`: starts, checks and speeds up a target.
#include "cli/CaseRunner.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "compiler/Support/Tools.h"
#include "db/text/TableWriter.h"
#include "harness/TargetScaffold.h"
#include "harness/sim/Model.h"
#include "tuner/regression/Effects.h"

namespace hilt {
namespace {

namespace json = llvm::json;

struct NewArguments {
  std::string folder;
  std::string parent = "pim";
  std::vector<std::string> modules;
};

llvm::Expected<Status> startTarget(const NewArguments &arguments) {
  llvm::Expected<std::string> path =
      createTarget(arguments.folder, arguments.parent, arguments.modules);
  if (!path)
    return path.takeError();
  llvm::outs() << "wrote " << *path
               << "\nChange the RTL beside it, and then run\n  "
               << joinForShell({"hilt", "target", "check", *path}) << "\n";
  return Status::Pass;
}

void addNew(CLI::App &parent) {
  auto arguments = std::make_shared<NewArguments>();
  CLI::App &command =
      *parent.add_subcommand("new", "Start a target, with a copy of the RTL");
  command
      .add_option("folder", arguments->folder,
                  "A new folder, and the target's name")
      ->type_name("DIR")
      ->required();
  command
      .add_option("--extends", arguments->parent,
                  "The target to start from (default: pim)")
      ->type_name("pim|stencil|FILE");
  command
      .add_option("--module", arguments->modules,
                  "Copy only this module or package; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  setExamples(command,
              {"hilt target new mine --extends stencil --module vector_lane"});
  setAction(command, [arguments] { return startTarget(*arguments); });
}

struct CheckArguments : TargetArguments {
  std::vector<std::string> cases;
  BatchOptions batch;
  std::optional<bool> exact;
  bool json = false;
};

void printEffects(llvm::ArrayRef<Effect> effects, const Config &config,
                  llvm::raw_ostream &os) {
  auto table = db::TableWriter::create(
      db::Format::Table, {{"parameter"}, {"reads back"}, {"effect"}}, os);
  for (const Effect &effect : effects)
    table->writeRow(
        {effect.parameter,
         config.getTarget().findParameter(effect.parameter)->rtl.strap
             ? toString(config.getValue(effect.parameter))
             : "",
         (effect.finding == Effect::Finding::None      ? "no effect: "
          : effect.finding == Effect::Finding::Unknown ? "not tried: "
                                                       : "") +
             llvm::StringRef(effect.evidence).split('\n').first.str()});
  table->finish();
}

llvm::Expected<Status> checkTarget(const CheckArguments &arguments) {
  llvm::Expected<Config> config = arguments.createConfig("pim");
  if (!config)
    return config.takeError();
  std::vector<std::string> paths{getDataPath("configs/suite/units")};
  llvm::append_range(paths, arguments.cases);
  if (llvm::Error error = findCases(paths).moveInto(paths))
    return error;
  auto plan = planRuns(paths, {},
                       {.target = arguments.getTarget("pim"),
                        .settings = arguments.settings,
                        .exact = arguments.exact},
                       {.withVariants = false});
  if (!plan)
    return plan.takeError();

  llvm::raw_ostream &os = arguments.json ? llvm::errs() : llvm::outs();
  auto cases =
      runRegression(*plan, {.batch = arguments.batch,
                            .report = [&](auto runs) { printCase(runs, os); }});
  if (!cases)
    return cases.takeError();
  printTotals(*cases, os);
  Status status = getOverallStatus(*cases);
  std::vector<Effect> effects;
  if (status == Status::Pass) {
    if (llvm::Error error = findEffects(*config, *plan, *cases, arguments.batch)
                                .moveInto(effects))
      return error;
    printEffects(effects, *config, os << "\n");
    if (std::ranges::count(effects, Effect::Finding::None, &Effect::finding) !=
        0)
      status = Status::Mismatch;
  }

  if (arguments.json) {
    json::Value report = toJSON(llvm::ArrayRef(*cases));
    json::Array parameters;
    for (const Effect &effect : effects)
      parameters.push_back(json::Object{
          {"name", effect.parameter},
          {"has_effect", effect.finding == Effect::Finding::Unknown
                             ? json::Value(nullptr)
                             : effect.finding == Effect::Finding::Some},
          {"evidence", toUtf8(effect.evidence)}});
    (*report.getAsObject())["parameters"] = std::move(parameters);
    (*report.getAsObject())["status"] = toString(status);
    printJSON(report);
  }
  return status;
}

void addCheck(CLI::App &parent) {
  auto arguments = std::make_shared<CheckArguments>();
  CLI::App &command = *parent.add_subcommand(
      "check",
      "Test each unit of a target, and that each parameter has an effect");
  arguments->addTo(command, "pim");
  command.add_option("name", arguments->target, "The same as --target")
      ->type_name("TARGET");
  command
      .add_option("--with", arguments->cases,
                  "Also run the cases below this path; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false);
  addExactFlag(command, arguments->exact);
  addBatchOptions(command, arguments->batch);
  addJsonFlag(command, arguments->json);
  setExamples(command, {"hilt target check mine/mine.toml"});
  setAction(command, [arguments] { return checkTarget(*arguments); });
}

struct ProfileArguments : RunArguments {
  std::string path;
};

llvm::Expected<Status> profileTarget(ProfileArguments &arguments) {
  llvm::Expected<TemporaryFolder> folder =
      TemporaryFolder::create("hilt-profile");
  if (!folder)
    return folder.takeError();
  arguments.options.profileFile = folder->getPath("model.profraw");
  arguments.options.threads = 1;
  llvm::Expected<CaseRunner> runner = CaseRunner::create(arguments);
  if (!runner)
    return runner.takeError();
  const RunResult result = runner->run(arguments.path);
  if (result.status != Status::Pass)
    return fail(result.status, "{0}", result.message);
  llvm::Expected<Config> config = runner->getConfig();
  if (!config)
    return config.takeError();
  if (llvm::Error error = Model::optimize(
          *config,
          result.provenance.exact ? ModelKind::Exact : ModelKind::Strapped,
          arguments.options.profileFile))
    return error;
  llvm::outs() << "The cached model of " << result.target
               << " is now optimised for runs like " << result.workload
               << ".\n";
  return Status::Pass;
}

void addProfile(CLI::App &parent) {
  auto arguments = std::make_shared<ProfileArguments>();
  CLI::App &command = *parent.add_subcommand(
      "profile", "Rebuild a target's model, optimised for runs like this one");
  addKernelPath(command, arguments->path);
  arguments->KernelArguments::addTo(command);
  addExactFlag(command, arguments->choices.exact);
  setExamples(command, {"hilt target profile configs/kernels/heat3d.mlir"});
  setAction(command, [arguments] { return profileTarget(*arguments); });
}

} // namespace

void addTargetCommand(CLI::App &app) {
  CLI::App &command =
      *app.add_subcommand("target", "Work with RTL of your own");
  setExamples(command, {"hilt target new mine --module vector_lane",
                        "hilt target check mine/mine.toml"});
  command.require_subcommand(1);
  addNew(command);
  addCheck(command);
  addProfile(command);
}

} // namespace hilt
