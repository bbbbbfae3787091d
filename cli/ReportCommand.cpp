// `hilt report`: one sweep as one HTML file.
#include "cli/Commands.h"
#include "cli/DatabaseArguments.h"
#include "compiler/Support/Files.h"
#include "db/report/Page.h"

namespace hilt {
namespace {

struct ReportArguments {
  DatabaseArgument database;
  std::string output = "report.html";
  db::SweepFilter filter;
  std::optional<double> threshold;
};

llvm::Expected<Status> writeReport(const ReportArguments &arguments) {
  auto database = openSnapshot(arguments.database.path);
  if (!database)
    return database.takeError();
  auto findings = db::report::gatherFindings(*database, arguments.filter);
  if (!findings)
    return findings.takeError();

  const db::report::PageOptions options{
      .databaseOptions = arguments.database.getShellOptions(),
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
  arguments->database.addTo(command);
  addOption(command, "-o,--output", "FILE",
            "Where to write; - is standard output (default: report.html)",
            parseOutputFile(arguments->output, Dash::Allowed));
  addSweepOption(command, arguments->filter.sweep, "the latest");
  addWorkloadOption(command, arguments->filter.workload);
  addThresholdOption(command, arguments->threshold);
  setExamples(command, {"hilt report --db nightly.db -o nightly.html"});
  setAction(command, [arguments] { return writeReport(*arguments); });
}

} // namespace hilt
