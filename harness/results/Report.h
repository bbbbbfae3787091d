// The result of one run, for people.
#pragma once

#include "harness/results/RunResult.h"

#include "llvm/Support/raw_ostream.h"

namespace hilt {

/// The status, the message, the cycles and the counters of a simulated run.
void printSummary(const RunResult &result, llvm::raw_ostream &os);

/// The figures of a run that passed, in one line.
std::string describePass(const RunResult &result);

/// The tiles' counters, if the result has them.
void printGrids(const RunResult &result, llvm::raw_ostream &os);

} // namespace hilt
