// `hilt completion`: a shell's script, and the hidden command that it calls.
#include "cli/Commands.h"
#include "cli/Completion.h"
#include "cli/Options.h"
#include "compiler/Support/Files.h"

namespace hilt {
namespace {

constexpr llvm::StringLiteral Shells = "bash|zsh|fish";

llvm::Expected<Status> printScript(const std::string &shell) {
  constexpr uint64_t MaxScriptBytes = 1 << 16;
  auto script =
      readFile(getDataPath("completion/hilt." + shell), MaxScriptBytes);
  if (!script)
    return fail(Status::Error, "{0}", llvm::toString(script.takeError()));
  llvm::outs() << (*script)->getBuffer();
  return Status::Pass;
}

void addCompleteCommand(CLI::App &app) {
  auto line = std::make_shared<std::string>();
  CLI::App &command = *app.add_subcommand(
      "complete", "List what could end a command line, each with its help");
  command.group("");
  command.add_option("line", *line, "Up to the cursor")->required();
  setExamples(command, {"hilt complete -- 'hilt run --set hw.'"});
  setAction(command, [&app, line] {
    for (const auto &[word, help] : complete(app, *line))
      llvm::outs() << word << (help.empty() ? "" : "\t")
                   << llvm::StringRef(help).split('\n').first << "\n";
    return Status::Pass;
  });
}

} // namespace

void addCompletionCommand(CLI::App &app) {
  auto shell = std::make_shared<std::string>();
  CLI::App &command = *app.add_subcommand(
      "completion", "Print the script by which a shell completes hilt's words");
  addOption(command, "shell", Shells.str(), "The shell",
            parseChoice(*shell, Shells))
      ->required();
  setExamples(command, {"source <(hilt completion bash)",
                        "hilt completion fish | source"});
  setAction(command, [shell] { return printScript(*shell); });
  addCompleteCommand(app);
}

} // namespace hilt
