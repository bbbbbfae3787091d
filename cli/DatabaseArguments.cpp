#include "cli/DatabaseArguments.h"

#include "compiler/Support/Text.h"
#include "db/queries/Comparison.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt {
namespace {

llvm::Error parseObjectives(llvm::StringRef text, db::BestOptions &options) {
  for (llvm::StringRef name : llvm::split(text, ',')) {
    llvm::Expected<db::Objective> objective = db::parseObjective(name.trim());
    if (!objective)
      return objective.takeError();
    if (llvm::is_contained(options.objectives, *objective))
      return fail(Status::Invalid, "{0} is given twice", name.trim());
    options.objectives.push_back(*objective);
  }
  return llvm::Error::success();
}

llvm::Error parseGoalLimit(llvm::StringRef text, db::BestOptions &options) {
  auto [name, number] = text.split('=');
  double limit = std::numeric_limits<double>::infinity();
  if (number != "none" && (number.trim().getAsDouble(limit) || !(limit >= 0)))
    return fail(Status::Invalid,
                "expected an objective and a number of at least 0, as in "
                "area=12.5, or area=none; found '{0}'",
                text);
  llvm::Expected<db::Objective> objective = db::parseObjective(name.trim());
  if (objective)
    options.limits[*objective] = limit;
  return objective.takeError();
}

} // namespace

void DatabaseArgument::addTo(CLI::App &command) {
  addOption(command, "--db", "FILE", "The database (default: hilt.db)",
            parseText(path));
}

std::string DatabaseArgument::getShellOptions() const {
  return path == db::DefaultPath ? "" : joinForShell({"--db", path});
}

llvm::Expected<db::Database> openSnapshot(llvm::StringRef path) {
  llvm::Expected<db::Database> database = db::Database::openToRead(path);
  if (database)
    if (llvm::Error error = database->getConnection().freeze())
      return error;
  return database;
}

void addSweepOption(CLI::App &command, std::optional<db::SweepId> &sweep,
                    const std::string &fallback) {
  addOption(command, "--sweep", "ID",
            "Only this sweep (default: " + fallback + ")", parseId(sweep));
}

void addWorkloadOption(CLI::App &command,
                       std::optional<std::string> &workload) {
  command.add_option("--workload", workload, "Only this workload")
      ->type_name("NAME");
}

void addThresholdOption(CLI::App &command, std::optional<double> &threshold) {
  addOption(command, "--threshold", "X",
            llvm::formatv("The percent by which a point may be slower "
                          "(default: {0:f0})",
                          db::DefaultThreshold),
            parseLimit(threshold));
}

void addGoalOptions(CLI::App &command, db::BestOptions &options,
                    const std::string &objectiveHelp) {
  addOption(command, "--objective", "cycles|area|energy|error", objectiveHelp,
            [&options](llvm::StringRef text) {
              return parseObjectives(text, options);
            })
      ->take_all();
  addOption(
      command, "--limit", "OBJECTIVE=X",
      "At most this area (mm2), energy (uJ), error or cycles; `none` lifts "
      "the sweep's limit. May be repeated",
      [&options](llvm::StringRef text) {
        return parseGoalLimit(text, options);
      })
      ->take_all();
  command.add_flag_callback(
      "--chip", [&options] { options.chip = true; },
      "All workloads of the sweep share one chip (default: as the sweep says)");
  command
      .add_flag_callback(
          "--no-chip", [&options] { options.chip = false; },
          "Each workload has hardware of its own")
      ->excludes("--chip");
}

} // namespace hilt
