// `hilt db`: answers questions from a database, which only `merge` changes.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "db/Merge.h"
#include "db/text/Export.h"
#include "db/text/ReportComparison.h"
#include "db/text/Reports.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt {
namespace {

/// Only one subcommand runs, so they share what they have in common.
struct DbArguments {
  /// What `hilt replay` needs to find the database.
  std::string getReplayOptions() const {
    return database == db::DefaultPath ? "" : joinForShell({"--db", database});
  }
  db::SweepFilter getFilter() const { return {best.sweep, best.workload}; }

  std::string database = db::DefaultPath.str();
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

/// A report takes several statements, which must all see the same trials.
llvm::Expected<db::Database> openSnapshot(llvm::StringRef path) {
  llvm::Expected<db::Database> database = db::Database::openToRead(path);
  if (database)
    if (llvm::Error error = database->getConnection().freeze())
      return error;
  return database;
}

/// Both `db` and its subcommands take these, so they may come in any place.
void addCommonOptions(CLI::App &command, DbArguments &arguments,
                      const char *formats = "table|csv|json") {
  addPathOption(command, "--db", "FILE", "The database (default: hilt.db)",
                arguments.database);
  command
      .add_option("--format", arguments.format,
                  llvm::formatv("How to print (default: {0})",
                                llvm::StringRef(formats).split('|').first))
      ->type_name(formats)
      ->check(CLI::IsMember({"table", "csv", "json", "t4"}).description(""));
}

CLI::App &addReport(CLI::App &parent, const std::string &name,
                    const std::string &help, const std::string &example,
                    const Arguments &arguments, Report report) {
  CLI::App &command = *parent.add_subcommand(name, help);
  command.footer("Example:\n  hilt db " + name + " " + example);
  addCommonOptions(command, *arguments);
  setAction(
      command,
      [arguments, report = std::move(report)]() -> llvm::Expected<Status> {
        llvm::Expected<db::Format> format = parseFormat(arguments->format);
        if (!format)
          return format.takeError();
        llvm::Expected<db::Database> database =
            openSnapshot(arguments->database);
        if (!database)
          return database.takeError();
        return report(*database, *format);
      });
  return command;
}

void addWorkload(CLI::App &command, db::BestOptions &options) {
  command.add_option("--workload", options.workload, "Only this workload")
      ->type_name("NAME");
}

void addFilter(CLI::App &command, db::BestOptions &options,
               const std::string &fallback) {
  command
      .add_option("--sweep", options.sweep,
                  "Only this sweep (default: " + fallback + ")")
      ->type_name("ID");
  addWorkload(command, options);
}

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

llvm::Error parseLimit(llvm::StringRef text, db::BestOptions &options) {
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

void addGoalOptions(CLI::App &command, db::BestOptions &options,
                    const std::string &objectiveHelp) {
  auto add = [&](const std::string &name, const std::string &typeName,
                 const std::string &help, auto parse) {
    command.add_option(name, help)
        ->type_name(typeName)
        ->take_all()
        ->each([&options, parse](const std::string &text) {
          if (llvm::Error error = parse(text, options))
            throw CLI::ValidationError(llvm::toString(std::move(error)));
        });
  };
  add("--objective", "cycles|area|energy|error", objectiveHelp,
      parseObjectives);
  add("--limit", "OBJECTIVE=X",
      "At most this area (mm2), energy (uJ), error or cycles; `none` lifts "
      "the sweep's limit. May be repeated",
      parseLimit);
  command.add_flag_callback(
      "--chip", [&options] { options.chip = true; },
      "All workloads of the sweep share one chip (default: as the sweep says)");
  command
      .add_flag_callback(
          "--no-chip", [&options] { options.chip = false; },
          "Each workload has hardware of its own")
      ->excludes("--chip");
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
  command
      .add_option("-n,--count", options.count,
                  "Trials for each workload, or chips (default: 1)")
      ->type_name("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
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
  addReport(parent, "show", "All that is known of one trial", "42", arguments,
            [&given = *arguments](db::Database &database, db::Format format) {
              return passUnless(db::printTrial(
                  database, given.trial.value_or(0), given.getReplayOptions(),
                  format, llvm::outs()));
            })
      .add_option("trial", arguments->trial, "Its id")
      ->type_name("ID")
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
  addWorkload(command, arguments->best);
  addGoalOptions(command, arguments->best, ObjectiveHelp);
  command
      .add_option("--trial", arguments->trial,
                  "Follow this trial's settings instead of the best")
      ->type_name("ID")
      ->excludes("--workload", "--objective", "--limit", "--chip", "--no-chip");
}

void addFailures(CLI::App &parent, const Arguments &arguments) {
  CLI::App &command = addReport(
      parent, "failures", "The trials of a sweep that failed, and why",
      "--sweep 3", arguments,
      [&given = *arguments](db::Database &database, db::Format format) {
        return passUnless(db::printFailures(database, given.getFilter(),
                                            given.getReplayOptions(), format,
                                            llvm::outs()));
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
  command
      .add_option("old", choice.before,
                  "A sweep (default: the one of that name before the new one)")
      ->type_name("ID");
  command.add_option("new", choice.after, "A sweep (default: the latest)")
      ->type_name("ID");
  command.add_option("--name", choice.name, "Choose among sweeps of this name")
      ->type_name("NAME");
  addLimitOption(command, "--threshold",
                 llvm::formatv("The percent by which a point may be slower "
                               "(default: {0:f0})",
                               db::DefaultThreshold),
                 arguments->threshold);
  addPathOption(command, "--old-db", "FILE",
                "Take the old sweep from this database",
                arguments->oldDatabase);
}

llvm::Expected<Status> merge(const DbArguments &arguments) {
  llvm::Expected<db::Format> format = parseFormat(arguments.format);
  if (!format)
    return format.takeError();
  auto totals = db::mergeDatabases(arguments.database, arguments.sources);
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
  command.footer("Example:\n  hilt db merge laptop.db server.db --db all.db");
  addCommonOptions(command, *arguments);
  command.add_option("sources", arguments->sources, "They are only read")
      ->type_name("FILE")
      ->required();
  setAction(command, [arguments] { return merge(*arguments); });
}

llvm::Expected<Status> exportTrials(const DbArguments &arguments) {
  llvm::Expected<db::Database> database = openSnapshot(arguments.database);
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
  command.footer("Example:\n  hilt db export --format t4 --workload heat3d > "
                 "heat3d.json");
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
  command.footer("Example:\n  hilt db best --db nightly.db --format csv");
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
