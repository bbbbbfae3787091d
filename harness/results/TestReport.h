// The results of many runs, for people and for CI systems.
#pragma once

#include "harness/results/RunResult.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt {

struct CaseResult {
  bool hasFailed() const { return !isSkipped && result.status != Status::Pass; }

  std::string path;
  RunResult result;
  /// The options that set it apart from other runs of the case.
  std::string variant = {};
  /// Repeats it.
  std::string command = {};
  bool isSkipped = false;
};

/// What failures with one cause are likely to share: the status and the gist of
/// the message, without its numbers, tiles and files.
std::string getSignature(const RunResult &result, llvm::StringRef path);

/// One line, and below it the message of a failure and any tiles' counters.
void printCaseLine(const CaseResult &item, llvm::raw_ostream &os);

/// The failures by signature, each with its command, and a line of totals.
void printTotals(llvm::ArrayRef<CaseResult> cases, llvm::raw_ostream &os);

/// The status of the first failure with the highest exit status. A regression
/// that skipped everything is infeasible.
Status getOverallStatus(llvm::ArrayRef<CaseResult> cases);

/// The object that `hilt test --json` prints.
llvm::json::Value toJSON(llvm::ArrayRef<CaseResult> cases);

/// A failure of the design is a <failure>, and any other an <error>.
void printJUnit(llvm::ArrayRef<CaseResult> cases, llvm::raw_ostream &os);

} // namespace hilt
