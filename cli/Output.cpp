#include "cli/Output.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

namespace hilt {

void applyNoColor() {
  if (llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty())
    return;
  llvm::outs().enable_colors(false);
  llvm::errs().enable_colors(false);
}

void printJSON(const llvm::json::Value &value) {
  llvm::outs() << llvm::formatv("{0:2}\n", value);
}

void printError(Status status, llvm::StringRef message) {
  llvm::WithColor(llvm::errs(), llvm::HighlightColor::Error)
      << (status == Status::Invalid ? "error" : toString(status)) << ": ";
  llvm::errs() << message << "\n";
  if (status == Status::Error)
    llvm::WithColor::note() << "`hilt doctor` checks the installation\n";
}

void printRemarks(llvm::ArrayRef<std::string> remarks) {
  for (const std::string &remark : remarks)
    llvm::WithColor::remark() << remark << "\n";
}

void printCase(llvm::ArrayRef<CaseResult> runs, llvm::raw_ostream &os) {
  llvm::StringSet<> known;
  for (const CaseResult &run : runs) {
    for (const std::string &remark : run.result.remarks)
      if (known.insert(remark).second)
        printRemarks(remark);
    printCaseLine(run, os);
    os.flush();
  }
}

} // namespace hilt
