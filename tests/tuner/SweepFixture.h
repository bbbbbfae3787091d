// Runs sweeps of the fake evaluator into a database.
#pragma once

#include "tests/db/Queries.h"
#include "tests/tuner/FakeEvaluator.h"
#include "tuner/schedule/Summary.h"

#include <gmock/gmock.h>

#include <unistd.h>

#include <fstream>

namespace hilt::test {

class SweepFixture : public testing::Test {
protected:
  SweepFixture() { folder.write("k.mlir", "k"); }

  /// `keys` are those of the first workload, and `top` those of the sweep.
  void setKeys(const std::string &keys, const std::string &top = "") {
    folder.write("s.toml", top + "\n[[workload]]\nkernel = 'k.mlir'\n" +
                               "set.sw.chunks = 1\n" + keys);
  }

  SweepOutcome run(const ScheduleOptions &options = {}) {
    // Workers report through a file which runs they simulated.
    const std::string visits = folder.write("visits");
    behaviour.amend = [&](const Config &config, const RunOptions &runOptions,
                          RunResult &result) {
      std::ofstream(visits, std::ios::app) << getpid() << "\n";
      if (amend)
        amend(config, runOptions, result);
    };
    Sweep sweep =
        unwrap(Sweep::load(folder.getPath("s.toml"),
                           FakeEvaluator::getFactory(behaviour), overrides));
    std::vector<Search> searches = unwrap(planSearches(sweep));
    db::Database database = unwrap(db::Database::openToWrite(path));
    output.clear();
    llvm::raw_string_ostream os(output);
    SweepOutcome outcome =
        unwrap(runSweep(sweep, searches, database, options, os));
    EXPECT_EQ(getOutcome(printSummary(outcome, database, os)), "pass");
    return outcome;
  }

  /// For each run that the last sweep simulated, the process that did.
  std::vector<pid_t> getVisits() const {
    std::ifstream file(folder.getPath("visits"));
    return {std::istream_iterator<pid_t>(file), {}};
  }

  ScratchFolder folder;
  std::string path = folder.getPath("hilt.db");
  FakeEvaluator::Behaviour behaviour;
  std::function<void(const Config &, const RunOptions &, RunResult &)> amend;
  SweepOverrides overrides{.confirms = false};
  std::string output;
};

} // namespace hilt::test
