#include "tuner/fuzz/Fuzzer.h"

#include "compiler/Support/Tools.h"
#include "tuner/fuzz/RandomChoices.h"
#include "tuner/fuzz/RandomKernels.h"
#include "tuner/fuzz/Shrinker.h"
#include "tuner/regression/Executor.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <filesystem>

namespace hilt {
namespace {

constexpr unsigned MaxAttempts = 50;

struct FuzzCase {
  llvm::Error write(llvm::StringRef folder) const {
    if (std::error_code code = llvm::sys::fs::create_directories(folder))
      return fail(Status::Invalid, "cannot create {0}: {1}", folder,
                  code.message());
    if (llvm::Error error = writeFile(joinPath(folder, "kernel.mlir"),
                                      [&](auto &os) { os << kernel; }))
      return error;
    // The case and its target may move together.
    RunChoices stored = choices;
    if (std::error_code code; Target::isPath(stored.target))
      stored.target =
          std::filesystem::proximate(stored.target, folder.str(), code);
    return writeFile(joinPath(folder, CaseOptions::FileName),
                     [&](auto &os) { os << stored.toToml(); });
  }

  RunResult run(llvm::StringRef folder, llvm::raw_ostream &log) const {
    if (llvm::Error error = write(folder))
      return RunResult::createFailed(std::move(error));
    return Executor().run(
        makeRequest({.options = {.progress = &log}}, folder, choices));
  }

  RunChoices choices;
  std::string kernel;
  Dice::Rolls rolls;
};

class Fuzzer {
public:
  Fuzzer(const FuzzOptions &options, ChoiceSpace space,
         const TemporaryFolder &scratch)
      : options(options), space(std::move(space)), scratch(scratch) {}

  llvm::Expected<FuzzOutcome> run();

private:
  FuzzCase generate(Dice dice) const {
    FuzzCase made;
    made.kernel = generateKernel(dice);
    made.choices = space.draw(dice);
    made.rolls = dice.getRolls();
    return made;
  }
  FuzzCase generate(uint64_t number, unsigned attempt) const {
    std::seed_seq seed{llvm::Lo_32(options.seed), llvm::Hi_32(options.seed),
                       llvm::Lo_32(number), attempt};
    return generate(Dice(seed));
  }

  /// Each worker has a folder of its own.
  std::string getFolder() const {
    return scratch.getPath(std::to_string(llvm::sys::Process::getProcessId()));
  }
  std::string sign(const RunResult &result) const {
    return getSignature(result, scratch.getPath());
  }
  /// In a worker of its own, for it may crash.
  RunResult runAlone(const FuzzCase &made, llvm::StringRef folder) const;
  /// Draws case `number` until `run` finds it feasible.
  RunResult
  runFeasible(uint64_t number,
              llvm::function_ref<RunResult(const FuzzCase &)> run) const {
    RunResult result{.status = Status::Infeasible};
    for (unsigned attempt = 0;
         attempt < MaxAttempts && result.status == Status::Infeasible;
         ++attempt)
      result = run(generate(number, attempt));
    return result;
  }
  FuzzCase shrinkCase(const FuzzCase &failed,
                      const std::string &signature) const;
  llvm::Expected<CaseResult> save(const FinishedJob &failure) const;

  const FuzzOptions &options;
  ChoiceSpace space;
  const TemporaryFolder &scratch;
};

RunResult Fuzzer::runAlone(const FuzzCase &made, llvm::StringRef folder) const {
  RunResult result;
  if (llvm::Error error = runBatch(
          1, options.batch,
          [&](size_t, llvm::raw_ostream &log) { return made.run(folder, log); },
          [&](FinishedJob job) {
            result = std::move(job.result);
            return true;
          }))
    result.setFailure(std::move(error));
  return result;
}

FuzzCase Fuzzer::shrinkCase(const FuzzCase &failed,
                            const std::string &signature) const {
  llvm::StringMap<bool> verdicts;
  auto stillFails =
      [&](const Dice::Rolls &rolls) -> std::optional<Dice::Rolls> {
    FuzzCase smaller = generate(Dice(rolls));
    auto [verdict, isNew] =
        verdicts.try_emplace(smaller.kernel + smaller.choices.toToml(), false);
    if (isNew && verdicts.size() <= options.shrinkRuns)
      verdict->second = sign(runAlone(smaller, getFolder())) == signature;
    return verdict->second ? std::optional(smaller.rolls) : std::nullopt;
  };
  return generate(Dice(shrink(failed.rolls, stillFails)));
}

llvm::Expected<CaseResult> Fuzzer::save(const FinishedJob &failure) const {
  // RTL that does not build fails on every kernel alike.
  if (const RunResult &result = failure.result;
      result.status == Status::Invalid && result.boundCycles && !result.cycles)
    return fail(result.status, "{0}", result.message);

  FuzzCase made;
  const std::string signature = sign(failure.result);
  const bool repeats =
      signature == sign(runFeasible(failure.number, [&](const FuzzCase &drawn) {
        return runAlone(made = drawn, getFolder());
      }));
  if (repeats) {
    *options.batch.log << "Shrinking case " << failure.number << ": "
                       << signature << "\n";
    made = shrinkCase(made, signature);
  }

  const std::string path = joinPath(
      options.folder,
      llvm::formatv("seed{0}_case{1}", options.seed, failure.number).str());
  if (llvm::Error error = made.write(path))
    return error;
  CaseResult saved{.path = path,
                   .result = runAlone(made, path),
                   .command = joinForShell({"hilt", "run", path})};
  if (!saved.hasFailed()) {
    saved.result = failure.result;
    saved.result.message += "\nit passes when it is run again";
  }
  return saved;
}

llvm::Expected<FuzzOutcome> Fuzzer::run() {
  constexpr uint64_t ProgressInterval = 100;
  FuzzOutcome outcome;
  // The first case of each signature.
  std::map<std::string, FinishedJob> firsts;
  std::optional<std::string> infeasible;
  auto work = [&](size_t number, llvm::raw_ostream &log) {
    return runFeasible(number, [&](const FuzzCase &made) {
      return made.run(getFolder(), log);
    });
  };
  auto finish = [&](const FinishedJob &job) {
    if (job.result.status == Status::Infeasible) {
      infeasible = job.result.message;
      return false;
    }
    const bool passed = job.result.status == Status::Pass;
    ++(passed ? outcome.passed : outcome.failed);
    if (!passed) {
      FinishedJob &first =
          firsts.try_emplace(sign(job.result), job).first->second;
      if (job.number < first.number)
        first = job;
    }
    if (const uint64_t done = outcome.passed + outcome.failed;
        done % ProgressInterval == 0 && done < options.count)
      *options.batch.log << done << " of " << options.count << " cases, "
                         << outcome.failed << " failed\n";
    return passed || !options.failFast;
  };
  if (llvm::Error error = runBatch(options.count, options.batch, work, finish))
    return error;
  if (infeasible)
    return fail(Status::Infeasible,
                "{0} cases in a row are infeasible; the last: {1}", MaxAttempts,
                *infeasible);

  for (const FinishedJob &failure : llvm::make_second_range(firsts))
    if (llvm::Error error =
            save(failure).moveInto(outcome.saved.emplace_back()))
      return error;
  return outcome;
}

} // namespace

llvm::Expected<FuzzOutcome> fuzz(const FuzzOptions &options) {
  llvm::Expected<ChoiceSpace> space = ChoiceSpace::create(options.given);
  if (!space)
    return space.takeError();
  llvm::Expected<TemporaryFolder> scratch =
      TemporaryFolder::create("hilt-fuzz");
  if (!scratch)
    return scratch.takeError();
  return Fuzzer(options, std::move(*space), *scratch).run();
}

} // namespace hilt
