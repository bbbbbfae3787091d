#include "tuner/schedule/Summary.h"

#include "compiler/Support/Text.h"
#include "db/text/Reports.h"

namespace hilt {

static constexpr unsigned BestPointsShown = 3;

static void printConfirmations(const Confirmations &checks,
                               llvm::raw_ostream &os) {
  if (checks.confirmed + checks.unconfirmed + checks.refuted == 0)
    return;
  os << llvm::formatv("Confirmed {0} of {1} in {2:f1} s", checks.confirmed,
                      countOf(checks.confirmed + checks.unconfirmed, "winner"),
                      checks.seconds);
  if (checks.refuted > 0)
    os << "; " << countOf(checks.refuted, "earlier one") << " proved wrong";
  os << ".\n";
}

llvm::Error printSummary(const SweepOutcome &outcome, db::Database &database,
                         llvm::raw_ostream &os) {
  const db::SweepTotals &totals = outcome.totals;
  os << "Sweep " << outcome.id << ": "
     << countOf(llvm::sum_of(llvm::make_second_range(totals.trials)), "trial");
  for (auto [status, count] : totals.trials)
    os << ", " << count << " " << toString(status);
  os << llvm::formatv("; {0} reused, {1}\n", totals.reused,
                      countOf(totals.modelBuilds, "model build"));
  if (totals.derived > 0)
    os << "Derived " << countOf(totals.derived, "trial")
       << " from runs that are provably the same.\n";

  if (!outcome.finished) {
    os << "Interrupted; the same command resumes the sweep.\n";
    return llvm::Error::success();
  }
  if (outcome.ranOutOfTime)
    os << "The search ended when its time was up.\n";
  if (outcome.confirmations)
    printConfirmations(*outcome.confirmations, os);
  const bool anyPassed = totals.trials.contains(Status::Pass);
  const bool anyFailed =
      llvm::any_of(llvm::make_first_range(totals.trials), isFailure);
  if (!anyPassed || anyFailed)
    os << (anyPassed ? "Some trials failed" : "No trial passed")
       << "; the column `message` of the view `trials` says why.\n";
  if (!anyPassed)
    return llvm::Error::success();
  os << "\n";
  return db::printWinners(database, outcome.id, BestPointsShown, os);
}

} // namespace hilt
