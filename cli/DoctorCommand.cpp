// `hilt doctor`: whether this machine has what hilt needs.
#include "cli/Commands.h"
#include "cli/DatabaseArguments.h"
#include "cli/Output.h"
#include "cli/doctor/Checks.h"
#include "harness/results/Color.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt {
namespace {

struct Arguments {
  DatabaseArgument database;
  bool json = false;
};

llvm::raw_ostream::Colors getColor(Health health) {
  if (health == Health::Ok)
    return llvm::raw_ostream::GREEN;
  return health == Health::Warning ? llvm::raw_ostream::YELLOW
                                   : llvm::raw_ostream::RED;
}

void printFinding(const Finding &finding, llvm::raw_ostream &os) {
  constexpr llvm::StringLiteral NextLine = "\n                   ";
  inColor(os, getColor(finding.health))
      << llvm::formatv("{0,-7}", toString(finding.health));
  os << llvm::formatv(" {0,-10} ", finding.subject)
     << llvm::join(llvm::split(finding.detail, '\n'), NextLine);
  if (!finding.remedy.empty())
    os << NextLine << "To mend: " << finding.remedy;
  os << "\n";
}

std::vector<Finding> checkAll(llvm::StringRef database) {
  std::vector<Finding> findings;
  std::string library;
  llvm::Expected<TemporaryFolder> scratch =
      TemporaryFolder::create("hilt-doctor");
  if (scratch) {
    findings = checkTools(*scratch);
    library = scratch->getPath(ProbeLibrary);
  } else {
    findings = {Finding::of("scratch", scratch.takeError(), Health::Failed,
                            "set TMPDIR to a folder that you can write to")};
  }
  llvm::append_values(findings, checkCache(library), checkDatabase(database));
  return findings;
}

Status runDoctor(const Arguments &arguments) {
  const std::vector<Finding> findings = checkAll(arguments.database.path);
  const bool hasFailed = llvm::is_contained(
      llvm::map_range(findings, std::mem_fn(&Finding::health)), Health::Failed);
  const Status status = hasFailed ? Status::Error : Status::Pass;
  if (arguments.json)
    printJSON(
        llvm::json::Object{{"status", toString(status)}, {"checks", findings}});
  else
    for (const Finding &finding : findings)
      printFinding(finding, llvm::outs());
  return status;
}

} // namespace

void addDoctorCommand(CLI::App &app) {
  auto arguments = std::make_shared<Arguments>();
  CLI::App &command = *app.add_subcommand(
      "doctor", "Check the tools, the cache and the database that hilt uses");
  arguments->database.addTo(command);
  addJsonFlag(command, arguments->json);
  setExamples(command, {"hilt doctor", "hilt doctor --db nightly.db --json"});
  setAction(command, [arguments] { return runDoctor(*arguments); });
}

} // namespace hilt
