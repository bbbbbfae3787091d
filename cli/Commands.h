// The subcommands of `hilt`, and how one is attached to its action.
#pragma once

#include "compiler/Support/Status.h"

#include "llvm/ADT/ArrayRef.h"

#include <CLI/CLI.hpp>

#include <functional>

namespace hilt {

/// Does the work of a subcommand. The status decides the exit status, and an
/// error is printed first.
using Action = std::function<llvm::Expected<Status>()>;

/// Runs `action` if `command` is given, once all arguments have been parsed.
/// The action keeps its options alive, by capturing a shared_ptr to them.
void setAction(CLI::App &command, Action action);

/// Ends the command's --help with `preface` and these command lines.
void setExamples(CLI::App &command, llvm::ArrayRef<std::string> examples,
                 llvm::StringRef preface = "");

/// The name under which Slurm's nodes run their share of a sweep.
constexpr const char *TuneTaskCommand = "tune-task";

void addRunCommand(CLI::App &app);
void addTestCommand(CLI::App &app);
void addFuzzCommand(CLI::App &app);
void addTargetCommand(CLI::App &app);
void addCompileCommand(CLI::App &app);
void addParamsCommand(CLI::App &app);
void addTuneCommand(CLI::App &app);
void addTuneTaskCommand(CLI::App &app);
void addSizeFifosCommand(CLI::App &app);
void addDbCommand(CLI::App &app);
void addReplayCommand(CLI::App &app);
void addReportCommand(CLI::App &app);
void addDoctorCommand(CLI::App &app);
void addCompletionCommand(CLI::App &app);

} // namespace hilt
