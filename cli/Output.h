// What every subcommand prints in the same way.
#pragma once

#include "compiler/Support/Status.h"
#include "harness/results/TestReport.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

namespace hilt {

/// Colour is for terminals only. This lets NO_COLOR turn it off there too.
void applyNoColor();

/// To standard output.
void printJSON(const llvm::json::Value &value);

/// These two go to standard error.
void printError(Status status, llvm::StringRef message);
void printRemarks(llvm::ArrayRef<std::string> remarks);

/// The lines of one case's runs, and their remarks, each once.
void printCase(llvm::ArrayRef<CaseResult> runs, llvm::raw_ostream &os);

} // namespace hilt
