// `hilt report`: one sweep as one HTML file.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "compiler/Support/Files.h"
#include "db/report/Page.h"

#include "llvm/Support/FileSystem.h"

namespace hilt {
namespace {

struct ReportArguments {
  std::string database = db::DefaultPath.str();
  std::string output = "report.html";
  db::SweepFilter filter;
  std::optional<double> threshold;
};

/// Refuses any database, and the files that SQLite keeps beside one. They
/// exist while it is open, or would be taken for its own later.
llvm::Error checkOutput(llvm::StringRef output, llvm::StringRef database) {
  llvm::SmallString<128> path;
  if (llvm::sys::fs::real_path(output, path))
    path = output;
  llvm::StringRef file = path;
  for (llvm::StringRef suffix : {"-wal", "-shm", "-journal"})
    file.consume_back(suffix);
  if (!llvm::sys::fs::is_regular_file(file))
    return llvm::Error::success();

  constexpr llvm::StringLiteral Magic = "SQLite format 3";
  auto start = llvm::MemoryBuffer::getFileSlice(file, Magic.size(), 0);
  if ((start && (*start)->getBuffer() == Magic) ||
      llvm::sys::fs::equivalent(file, database))
    return fail(Status::Invalid, "-o: {0} belongs to a database", output);
  return llvm::Error::success();
}

llvm::Expected<Status> writeReport(const ReportArguments &arguments) {
  // Before the database is opened, since closing any handle of a file drops the
  // locks that the process has on it.
  if (llvm::Error error = checkOutput(arguments.output, arguments.database))
    return error;
  auto database = db::Database::openToRead(arguments.database);
  if (!database)
    return database.takeError();
  if (llvm::Error error = database->getConnection().freeze())
    return error;
  auto findings = db::report::gatherFindings(*database, arguments.filter);
  if (!findings)
    return findings.takeError();

  const db::report::PageOptions options{
      .databaseOptions = arguments.database == db::DefaultPath
                             ? ""
                             : joinForShell({"--db", arguments.database}),
      .threshold = arguments.threshold.value_or(db::DefaultThreshold)};
  if (llvm::Error error =
          writeFile(arguments.output, [&](llvm::raw_ostream &os) {
            db::report::printPage(*findings, options, os);
          }))
    return error;
  if (arguments.output != "-")
    llvm::errs() << "Wrote " << arguments.output << "\n";
  return Status::Pass;
}

} // namespace

void addReportCommand(CLI::App &app) {
  auto arguments = std::make_shared<ReportArguments>();
  CLI::App &command = *app.add_subcommand(
      "report", "Write a sweep's winners, regressions and plots as one page");
  addPathOption(command, "--db", "FILE", "The database (default: hilt.db)",
                arguments->database);
  addPathOption(command, "-o,--output", "FILE",
                "Where to write; - is standard output (default: report.html)",
                arguments->output);
  command
      .add_option("--sweep", arguments->filter.sweep,
                  "This sweep (default: the latest)")
      ->type_name("ID");
  command
      .add_option("--workload", arguments->filter.workload,
                  "Only this workload")
      ->type_name("NAME");
  addLimitOption(command, "--threshold",
                 llvm::formatv("The percent by which a point may be slower "
                               "(default: {0:f0})",
                               db::DefaultThreshold),
                 arguments->threshold);
  command.footer("Example:\n  hilt report --db nightly.db -o nightly.html");
  setAction(command, [arguments] { return writeReport(*arguments); });
}

} // namespace hilt
