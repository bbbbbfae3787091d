// `hilt db`: answers questions from a database, which it never changes.
#include "cli/Commands.h"
#include "db/Reports.h"

namespace hilt {
namespace {

struct DbArguments {
  std::string database = db::DefaultPath.str();
  std::string format = "table";
  db::BestOptions best;
  std::string sql;
};

using Report = std::function<llvm::Error(db::Database &, db::Format)>;

const std::map<std::string, db::Format> &getFormats() {
  static const std::map<std::string, db::Format> formats{
      {"table", db::Format::Table},
      {"csv", db::Format::Csv},
      {"json", db::Format::Json}};
  return formats;
}

/// Both `db` and its subcommands take these, so they may come in any place.
void addCommonOptions(CLI::App &command, DbArguments &arguments) {
  command
      .add_option("--db", arguments.database,
                  "Read this database (default: hilt.db)")
      ->type_name("FILE");
  command
      .add_option("--format", arguments.format, "How to print (default: table)")
      ->type_name("table|csv|json")
      ->check(CLI::IsMember(getFormats()).description(""));
}

CLI::App &addReport(CLI::App &parent, const std::string &name,
                    const std::string &help,
                    const std::shared_ptr<DbArguments> &arguments,
                    Report report) {
  CLI::App &command = *parent.add_subcommand(name, help);
  addCommonOptions(command, *arguments);
  setAction(
      command,
      [arguments, report = std::move(report)]() -> llvm::Expected<Status> {
        auto database = db::Database::openToRead(arguments->database);
        if (!database)
          return database.takeError();
        if (llvm::Error error =
                report(*database, getFormats().at(arguments->format)))
          return error;
        return Status::Pass;
      });
  return command;
}

void addBest(CLI::App &parent, const std::shared_ptr<DbArguments> &arguments) {
  db::BestOptions &options = arguments->best;
  CLI::App &command = addReport(
      parent, "best", "The passing trials with the fewest cycles, by workload",
      arguments, [&options](db::Database &database, db::Format format) {
        return db::printBest(database, options, format, llvm::outs());
      });
  command.footer("Example:\n  hilt db best --workload heat3d -n 5");
  command
      .add_option("--sweep", options.sweep,
                  "Only this sweep (default: the latest that has the workload, "
                  "and the single runs since)")
      ->type_name("ID");
  command.add_option("--workload", options.workload, "Only this workload")
      ->type_name("NAME");
  command
      .add_option("-n,--count", options.count,
                  "Trials for each workload (default: 1)")
      ->type_name("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
}

void addSql(CLI::App &parent, const std::shared_ptr<DbArguments> &arguments) {
  std::string &sql = arguments->sql;
  CLI::App &command =
      addReport(parent, "sql", "Run a read-only SQL query", arguments,
                [&sql](db::Database &database, db::Format format) {
                  return db::printQuery(database, sql, format, llvm::outs());
                });
  command.footer("Example:\n  hilt db sql 'SELECT status, count(*) FROM trials "
                 "GROUP BY status'");
  command.add_option("query", sql, "One statement; see docs/database.md")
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

  addBest(command, arguments);
  addSql(command, arguments);
  addReport(command, "sweeps", "List the sweeps", arguments,
            [](db::Database &database, db::Format format) {
              return db::printSweeps(database, format, llvm::outs());
            })
      .footer("Example:\n  hilt db sweeps --format json");
}

} // namespace hilt
