// The `hilt` program: parses the command line and runs one subcommand.
#include "cli/Commands.h"
#include "cli/Completion.h"
#include "cli/Output.h"
#include "compiler/Support/Files.h"
#include "compiler/Support/Suggest.h"
#include "harness/results/RunResult.h"

#include "llvm/Support/ErrorHandling.h"

#include <cstdlib>

namespace hilt {
namespace {

/// Ends a command that could not produce its own output.
int reportFailure(llvm::Error error, bool json) {
  RunResult result = RunResult::createFailed(std::move(error));
  printError(result.status, result.message);
  if (json)
    printJSON(toJSON(result));
  return toExitCode(result.status);
}

/// LLVM would abort, or exit with the status of a failed design.
void handleFatalError(void *json, const char *reason, bool) {
  int code = reportFailure(fail(Status::Error, "{0}", reason),
                           *static_cast<bool *>(json));
  llvm::outs().flush();
  std::_Exit(code);
}

/// Says what is wrong with the arguments of `command`, which is spelled `name`.
llvm::Error explainUsage(CLI::App &command, const std::string &name,
                         const CLI::ParseError &error) {
  if (std::vector<CLI::App *> given = command.get_subcommands(); !given.empty())
    return explainUsage(*given.front(), name + " " + given.front()->get_name(),
                        error);
  std::vector<std::string> extras = command.remaining();
  std::string word = extras.empty() ? "" : extras.front();
  bool isOption = word.starts_with("--");
  std::vector<std::string> known;
  if (isOption)
    for (const CLI::Option *option : command.get_options())
      for (const std::string &spelling : option->get_lnames())
        known.push_back("--" + spelling);
  else
    for (const CLI::App *inner : getVisibleCommands(command))
      known.push_back(inner->get_name());
  if (word.empty() || known.empty())
    return fail(Status::Invalid, "{0}; see `{1} --help`", error.what(), name);
  return fail(Status::Invalid, "`{0}` has no {1} '{2}'; {3}", name,
              isOption ? "option" : "command", word,
              suggest(word, llvm::to_vector_of<llvm::StringRef>(known)));
}

/// Newer versions of CLI11 rewrap a footer, which would split the examples.
void keepFootersVerbatim(auto &formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); })
    formatter.enable_footer_formatting(false);
}

int runCommand(int argc, char **argv, bool json) {
  CLI::App app("Compiles kernels for a mesh accelerator, checks them on its "
               "RTL, and tunes both.",
               "hilt");
  keepFootersVerbatim(*app.get_formatter());
  setExamples(app, {"hilt run configs/kernels/heat3d.mlir",
                    "hilt tune configs/sweeps/demo.toml && hilt db best",
                    "hilt run --help"});
  app.set_version_flag(
      "--version",
      llvm::formatv("hilt {0} (build {1})", getVersion(), getBuildId()).str());
  app.require_subcommand(1);
  addRunCommand(app);
  addTestCommand(app);
  addFuzzCommand(app);
  addTargetCommand(app);
  addCompileCommand(app);
  addParamsCommand(app);
  addTuneCommand(app);
  addTuneTaskCommand(app);
  addSizeFifosCommand(app);
  addDbCommand(app);
  addReplayCommand(app);
  addReportCommand(app);
  addDoctorCommand(app);
  addCompletionCommand(app);
  try {
    app.parse(argc, argv);
    return EXIT_SUCCESS;
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const CLI::RuntimeError &ending) {
    return ending.get_exit_code();
  } catch (const CLI::ParseError &error) {
    return reportFailure(explainUsage(app, app.get_name(), error), json);
  }
}

} // namespace

void setExamples(CLI::App &command, llvm::ArrayRef<std::string> examples,
                 llvm::StringRef preface) {
  std::string text =
      preface.str() + (examples.size() == 1 ? "Example:" : "Examples:");
  for (const std::string &example : examples)
    text += "\n  " + example;
  if (llvm::StringRef(text).contains(" configs/"))
    text += "\n\nThe folder configs is in " + getDataPath("");
  command.footer(text);
}

void setAction(CLI::App &command, Action action) {
  command.callback([&command, action = std::move(action)] {
    llvm::Expected<Status> status = action();
    const CLI::Option *json = command.get_option_no_throw("--json");
    throw CLI::RuntimeError(
        status ? toExitCode(*status)
               : reportFailure(status.takeError(), json && *json));
  });
}

} // namespace hilt

int main(int argc, char **argv) {
  // Needed even when the command line cannot be parsed.
  static bool json =
      llvm::is_contained(llvm::ArrayRef(argv, argc), llvm::StringRef("--json"));
  hilt::applyNoColor();
  llvm::install_fatal_error_handler(hilt::handleFatalError, &json);
  try {
    return hilt::runCommand(argc, argv, json);
  } catch (const std::exception &exception) {
    return hilt::reportFailure(
        hilt::fail(hilt::Status::Error, "{0}", exception.what()), json);
  }
}
