// The options by which subcommands name a database, and trials in it.
#pragma once

#include "cli/Options.h"
#include "db/Database.h"
#include "db/queries/Winners.h"

namespace hilt {

/// --db.
struct DatabaseArgument {
  void addTo(CLI::App &command);

  /// What a command that hilt suggests needs to find the same database.
  std::string getShellOptions() const;

  std::string path = db::DefaultPath.str();
};

/// For reading. Every statement sees the same trials, whatever a sweep adds.
llvm::Expected<db::Database> openSnapshot(llvm::StringRef path);

/// `fallback` says, for --help, which sweep it is without the option.
void addSweepOption(CLI::App &command, std::optional<db::SweepId> &sweep,
                    const std::string &fallback);
void addWorkloadOption(CLI::App &command, std::optional<std::string> &workload);
void addThresholdOption(CLI::App &command, std::optional<double> &threshold);
/// --objective, --limit, --chip and --no-chip.
void addGoalOptions(CLI::App &command, db::BestOptions &options,
                    const std::string &objectiveHelp);

} // namespace hilt
