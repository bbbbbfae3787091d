// `hilt db`: answers questions from a database, which only `merge` changes.
#include "cli/Commands.h"
#include "cli/DatabaseArguments.h"
#include "db/Merge.h"
#include "db/text/Export.h"
#include "db/text/ReportComparison.h"
#include "db/text/Reports.h"

namespace hilt {
namespace {

/// Only one subcommand runs, so they share what they have in common.
struct DbArguments {
  db::SweepFilter getFilter() const { return {best.sweep, best.workload}; }

  DatabaseArgument database;
  std::string format;
  db::BestOptions best;
  std::optional<db::TrialId> trial;
  std::string sql;
  db::SweepChoice compared;
  std::string oldDatabase;
  std::optional<double> threshold;
  std::vector<std::string> sources;
};
using Arguments = std::shared_ptr<DbArguments>;

using Report =
    std::function<llvm::Expected<Status>(db::Database &, db::Format)>;

llvm::Expected<Status> passUnless(llvm::Error error) {
  if (error)
    return error;
  return Status::Pass;
}

llvm::Expected<db::Format> parseFormat(llvm::StringRef name) {
  if (name.empty() || name == "table")
    return db::Format::Table;
  if (name == "csv" || name == "json")
    return name == "csv" ? db::Format::Csv : db::Format::Json;
  return fail(Status::Invalid, "--format: only `hilt db export` writes {0}",
              name);
}

/// Both `db` and its subcommands take these, so they may come in any place.
void addCommonOptions(CLI::App &command, DbArguments &arguments,
                      const char *formats = "table|csv|json") {
  arguments.database.addTo(command);
  addOption(command, "--format", formats,
            llvm::formatv("How to print (default: {0})",
                          llvm::StringRef(formats).split('|').first),
            parseChoice(arguments.format, "table|csv|json|t4"));
}

CLI::App &addReport(CLI::App &parent, const std::string &name,
                    const std::string &help, const std::string &example,
                    const Arguments &arguments, Report report) {
  CLI::App &command = *parent.add_subcommand(name, help);
  setExamples(command, {"hilt db " + name + " " + example});
  addCommonOptions(command, *arguments);
  setAction(
      command,
      [arguments, report = std::move(report)]() -> llvm::Expected<Status> {
        llvm::Expected<db::Format> format = parseFormat(arguments->format);
        if (!format)
          return format.takeError();
        llvm::Expected<db::Database> database =
            openSnapshot(arguments->database.path);
        if (!database)
          return database.takeError();
        return report(*database, *format);
      });
  return command;
}

void addFilter(CLI::App &command, db::BestOptions &options,
               const std::string &fallback) {
  addSweepOption(command, options.sweep, fallback);
  addWorkloadOption(command, options.workload);
}

constexpr const char *LatestAndRuns =
    "the latest that has the workload, and the single runs since";
constexpr const char *ObjectiveHelp = "What to minimise (default: the sweep's)";

void addBest(CLI::App &parent, const Arguments &arguments) {
  db::BestOptions &options = arguments->best;
  CLI::App &command =
      addReport(parent, "best", "The best passing trials, by workload",
                "--workload heat3d -n 5 --limit area=12.5", arguments,
                [&options](db::Database &database, db::Format format) {
                  return passUnless(
                      db::printBest(database, options, format, llvm::outs()));
                });
  addFilter(command, options, LatestAndRuns);
  addOption(command, "-n,--count", "N",
            "Trials for each workload, or chips (default: 1)",
            parseCount(options.count, 1, INT32_MAX));
  addGoalOptions(command, options, ObjectiveHelp);
}

void addPareto(CLI::App &parent, const Arguments &arguments) {
  db::BestOptions &options = arguments->best;
  CLI::App &command = addReport(
      parent, "pareto", "The trials that no other beats in every objective",
      "--objective cycles,energy --limit area=12.5", arguments,
      [&options](db::Database &database, db::Format format) {
        if (options.objectives.size() == 1)
          return passUnless(fail(Status::Invalid,
                                 "--objective: a front needs at least two, as "
                                 "in cycles,area"));
        options.selection = db::Selection::Front;
        return passUnless(
            db::printBest(database, options, format, llvm::outs()));
      });
  addFilter(command, options, LatestAndRuns);
  addGoalOptions(command, options,
                 "Two or more, with commas (default: the sweep's if it has "
                 "several, else cycles,area)");
}

void addShow(CLI::App &parent, const Arguments &arguments) {
  CLI::App &command = addReport(
      parent, "show", "All that is known of one trial", "42", arguments,
      [&given = *arguments](db::Database &database, db::Format format) {
        return passUnless(db::printTrial(database, given.trial.value_or(0),
                                         given.database.getShellOptions(),
                                         format, llvm::outs()));
      });
  addOption(command, "trial", "ID", "Its id", parseId(arguments->trial))
      ->required();
}

void addHistory(CLI::App &parent, const Arguments &arguments) {
  CLI::App &command = addReport(
      parent, "history", "The best of each sweep over time, by workload",
      "--workload heat3d", arguments,
      [&given = *arguments](db::Database &database, db::Format format) {
        return passUnless(
            given.trial
                ? db::printPointHistory(database, *given.trial, format,
                                        llvm::outs())
                : db::printHistory(database, given.best, format, llvm::outs()));
      });
  addWorkloadOption(command, arguments->best.workload);
  addGoalOptions(command, arguments->best, ObjectiveHelp);
  addOption(command, "--trial", "ID",
            "Follow this trial's settings instead of the best",
            parseId(arguments->trial))
      ->excludes("--workload", "--objective", "--limit", "--chip", "--no-chip");
}

void addFailures(CLI::App &parent, const Arguments &arguments) {
  CLI::App &command = addReport(
      parent, "failures", "The trials of a sweep that failed, and why",
      "--sweep 3", arguments,
      [&given = *arguments](db::Database &database, db::Format format) {
        return passUnless(db::printFailures(database, given.getFilter(),
                                            given.database.getShellOptions(),
                                            format, llvm::outs()));
      });
  addFilter(command, arguments->best, "the latest");
}

llvm::Expected<Status> compare(const DbArguments &arguments,
                               db::Database &database, db::Format format) {
  std::optional<db::Database> old;
  if (!arguments.oldDatabase.empty())
    if (llvm::Error error = openSnapshot(arguments.oldDatabase).moveInto(old))
      return error;
  llvm::Expected<db::Comparison> comparison =
      db::compareSweeps(old ? *old : database, database, arguments.compared);
  if (!comparison)
    return comparison.takeError();
  const double threshold = arguments.threshold.value_or(db::DefaultThreshold);
  if (llvm::Error error = db::printComparison(database, *comparison, threshold,
                                              format, llvm::outs()))
    return error;
  // A regression has the exit status of any failed design.
  if (comparison->hasRegressed(threshold))
    return Status::Mismatch;
  return comparison->hasPairs() ? Status::Pass : Status::Invalid;
}

void addCompare(CLI::App &parent, const Arguments &arguments) {
  CLI::App &command = addReport(
      parent, "compare",
      "Two sweeps side by side; exits 1 on a new failure or a slowdown",
      "3 4 --threshold 5", arguments,
      [&given = *arguments](db::Database &database, db::Format format) {
        return compare(given, database, format);
      });
  db::SweepChoice &choice = arguments->compared;
  addOption(command, "old", "ID",
            "A sweep (default: the one of that name before the new one)",
            parseId(choice.before));
  addOption(command, "new", "ID", "A sweep (default: the latest)",
            parseId(choice.after));
  command.add_option("--name", choice.name, "Choose among sweeps of this name")
      ->type_name("NAME");
  addThresholdOption(command, arguments->threshold);
  addOption(command, "--old-db", "FILE",
            "Take the old sweep from this database",
            parseText(arguments->oldDatabase));
}

llvm::Expected<Status> merge(const DbArguments &arguments) {
  llvm::Expected<db::Format> format = parseFormat(arguments.format);
  if (!format)
    return format.takeError();
  auto totals = db::mergeDatabases(arguments.database.path, arguments.sources);
  if (!totals)
    return totals.takeError();
  auto writer = db::TableWriter::create(
      *format,
      {{"source"}, {"new_sweeps"}, {"new_trials"}, {"updated"}, {"known"}},
      llvm::outs());
  for (auto [source, gain] : llvm::zip_equal(arguments.sources, *totals))
    writer->writeRow(
        {source, gain.sweeps, gain.trials, gain.updated, gain.known});
  writer->finish();
  return Status::Pass;
}

void addMerge(CLI::App &parent, const Arguments &arguments) {
  CLI::App &command =
      *parent.add_subcommand("merge", "Add the trials of other databases");
  setExamples(command, {"hilt db merge laptop.db server.db --db all.db"});
  addCommonOptions(command, *arguments);
  command.add_option("sources", arguments->sources, "They are only read")
      ->type_name("FILE")
      ->required();
  setAction(command, [arguments] { return merge(*arguments); });
}

llvm::Expected<Status> exportTrials(const DbArguments &arguments) {
  llvm::Expected<db::Database> database = openSnapshot(arguments.database.path);
  if (!database)
    return database.takeError();
  if (arguments.format == "t4")
    return passUnless(
        db::exportT4(*database, arguments.getFilter(), llvm::outs()));
  const db::Format format = llvm::cantFail(
      parseFormat(arguments.format.empty() ? "csv" : arguments.format));
  return passUnless(
      db::exportTrials(*database, arguments.getFilter(), format, llvm::outs()));
}

void addExport(CLI::App &parent, const Arguments &arguments) {
  CLI::App &command =
      *parent.add_subcommand("export", "Print trials for other tools");
  setExamples(command,
              {"hilt db export --format t4 --workload heat3d > heat3d.json"});
  addCommonOptions(command, *arguments, "csv|json|t4");
  addFilter(command, arguments->best, "all trials; for t4, the latest");
  setAction(command, [arguments] { return exportTrials(*arguments); });
}

void addSql(CLI::App &parent, const Arguments &arguments) {
  std::string &sql = arguments->sql;
  addReport(parent, "sql", "Run a read-only SQL query",
            "'SELECT status, count(*) FROM trials GROUP BY status'", arguments,
            [&sql](db::Database &database, db::Format format) {
              return passUnless(
                  db::printQuery(database, sql, format, llvm::outs()));
            })
      .add_option("query", sql, "One statement; see docs/database.md")
      ->type_name("SQL")
      ->required();
}

} // namespace

void addDbCommand(CLI::App &app) {
  auto arguments = std::make_shared<DbArguments>();
  CLI::App &command = *app.add_subcommand("db", "Query the recorded trials");
  setExamples(command,
              {"hilt db best --db nightly.db --format csv", "hilt db compare"});
  command.require_subcommand(1);
  addCommonOptions(command, *arguments);

  addReport(command, "sweeps", "List the sweeps", "--format json", arguments,
            [](db::Database &database, db::Format format) {
              return passUnless(
                  db::printSweeps(database, format, llvm::outs()));
            });
  for (auto add : {addBest, addPareto, addShow, addHistory, addFailures,
                   addCompare, addMerge, addSql, addExport})
    add(command, arguments);
}

} // namespace hilt
