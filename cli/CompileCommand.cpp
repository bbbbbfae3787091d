// `hilt compile`: writes a kernel's program, or its form after a stage.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "cli/Output.h"
#include "compiler/Driver/Compiler.h"
#include "compiler/Driver/Formats.h"
#include "compiler/Support/Files.h"
#include "compiler/Support/Suggest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace hilt {
namespace {

struct Arguments : KernelArguments {
  std::string path;
  std::string output;
  std::string stage;
};

llvm::Expected<Stage> findStage(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> known;
  for (const StageInfo &info : Stages) {
    if (info.name == name)
      return info.stage;
    known.push_back(info.name);
  }
  return fail(Status::Invalid, "--stop-after: unknown stage '{0}'; {1}", name,
              suggest(name, known));
}

llvm::Error writeListing(const Arguments &arguments, const Kernel &kernel,
                         llvm::ArrayRef<TensorType> types,
                         const Config &config) {
  llvm::Expected<Stage> stage = findStage(arguments.stage);
  if (!stage)
    return stage.takeError();
  llvm::Expected<Listing> listing = compileUntil(*stage, kernel, types, config);
  if (!listing)
    return listing.takeError();
  printRemarks(listing->remarks);
  return writeFile(arguments.output.empty() ? "-" : arguments.output,
                   [&](llvm::raw_ostream &os) { os << listing->text; });
}

llvm::Error writeProgram(const Arguments &arguments, const Kernel &kernel,
                         llvm::ArrayRef<TensorType> types,
                         const std::string &name, const Config &config) {
  llvm::Expected<Program> program = compile(kernel, types, config);
  if (!program)
    return program.takeError();
  printRemarks(program->remarks);
  std::string path =
      arguments.output.empty() ? name + ".elf" : arguments.output;
  if (llvm::Error error = writeFile(path, [&](llvm::raw_ostream &os) {
        os << llvm::toStringRef(program->elf);
      }))
    return error;
  if (arguments.output.empty())
    llvm::errs() << "wrote " << path << "\n";
  return llvm::Error::success();
}

llvm::Expected<Status> compileKernel(const Arguments &arguments) {
  llvm::Expected<RunChoices> choices = arguments.getChoices(arguments.path);
  if (!choices)
    return choices.takeError();
  WorkloadOptions options = arguments.workload;
  options.path = arguments.path;
  options.seed = choices->seed.value_or(0);
  options.typesOnly = true;
  auto suite = Suite::load(options);
  if (!suite)
    return suite.takeError();
  const Workload &workload = suite->workloads.front();
  if (llvm::any_of(suite->workloads,
                   [](const Workload &other) { return other.program != 0; }))
    suite->remarks.emplace_back(
        "the data sets need different programs, and this is the first one's");
  printRemarks(suite->remarks);
  if (llvm::sys::fs::equivalent(arguments.output,
                                workload.kernel.getFileName()))
    return fail(Status::Invalid, "{0}: the output would overwrite the kernel",
                arguments.output);
  auto config =
      TargetArguments{choices->target, choices->settings}.createConfig(
          suite->defaultTarget);
  if (!config)
    return config.takeError();
  auto types = getStoredTypes(workload.inputs, *config);
  if (!types)
    return types.takeError();
  if (llvm::Error error =
          arguments.stage.empty()
              ? writeProgram(arguments, workload.kernel, *types, suite->name,
                             *config)
              : writeListing(arguments, workload.kernel, *types, *config))
    return error;
  return Status::Pass;
}

std::string listStages() {
  std::string text = "Stages, and the program after each:\n";
  for (const StageInfo &info : Stages)
    text += llvm::formatv("  {0,-14}{1}\n", info.name, info.summary);
  return text + "\n";
}

} // namespace

void addCompileCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App &command = *app.add_subcommand(
      "compile", "Write a kernel's program, or its form after a stage");
  addKernelPath(command, arguments->path);
  addOption(command, "-o,--output", "FILE",
            "Where to write (default: NAME.elf; standard output after a stage)",
            parseOutputFile(arguments->output, Dash::Allowed));
  command
      .add_option("--stop-after", arguments->stage,
                  "Print the program as this stage leaves it")
      ->type_name("STAGE");
  arguments->addTo(command);
  setExamples(command,
              {"hilt compile configs/kernels/heat3d.mlir --stop-after offload"},
              listStages());
  setAction(command, [arguments] { return compileKernel(*arguments); });
}

} // namespace hilt
