// `hilt report`: one sweep as one HTML file.
#include "cli/Arguments.h"
#include "cli/Commands.h"
#include "compiler/Support/Files.h"
#include "db/report/Page.h"

namespace hilt {
namespace {

struct ReportArguments {
  std::string database = db::DefaultPath.str();
  std::string output = "report.html";
  db::SweepFilter filter;
  std::optional<double> threshold;
};

llvm::Expected<Status> writeReport(const ReportArguments &arguments) {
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
  addOption(command, "-o,--output", "FILE",
            "Where to write; - is standard output (default: report.html)",
            [arguments](llvm::StringRef text) {
              arguments->output = text;
              return checkOutputFile(text);
            });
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
