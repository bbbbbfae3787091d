// The results of runs, for people and for CI systems.
#pragma once

#include "harness/RunResult.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt {

/// The status, the message, the cycles and the counters of a simulated run.
void printSummary(const RunResult &result, llvm::raw_ostream &os);

struct CaseResult {
  std::string path;
  RunResult result;
};

/// One line, and below it the message of a failure and any tiles' counters.
void printCaseLine(const CaseResult &item, llvm::raw_ostream &os);

/// The status of the first case with the highest exit status.
Status getOverallStatus(llvm::ArrayRef<CaseResult> cases);
size_t countPassed(llvm::ArrayRef<CaseResult> cases);

/// The object that `hilt test --json` prints.
llvm::json::Value toJSON(llvm::ArrayRef<CaseResult> cases);

/// A failure of the design is a <failure>, and any other an <error>.
void printJUnit(llvm::ArrayRef<CaseResult> cases, llvm::raw_ostream &os);

} // namespace hilt
