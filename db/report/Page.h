// Lays out findings as one page, which loads nothing and runs no script.
#pragma once

#include "db/report/Findings.h"

namespace hilt::db::report {

struct PageOptions {
  /// What other commands need to find the database, quoted for a shell.
  std::string databaseOptions;
  /// The percent by which a point may be slower than in the sweep before.
  double threshold = DefaultThreshold;
};

/// The same findings give the same bytes.
void printPage(const Findings &findings, const PageOptions &options,
               llvm::raw_ostream &os);

} // namespace hilt::db::report
