#include "tuner/regression/Replay.h"

#include "db/Spelling.h"
#include "harness/sim/Model.h"
#include "tuner/Keys.h"
#include "tuner/records/Restoring.h"
#include "tuner/regression/Executor.h"
#include "tuner/regression/Plan.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt {
namespace {

bool isRefuted(const db::TrialRecord &trial) {
  return trial.confirmation.getBoolean("confirmed") == false;
}

/// Stalls take cycles that a limit does not allow for.
void setStallSeed(RunOptions &options, std::optional<uint64_t> seed) {
  if (seed && std::exchange(options.stallSeed, seed) != seed)
    options.maxCycles.reset();
}

/// The message of a refutation begins with the options of the run that failed.
void applyRefutation(const llvm::json::Object &confirmation,
                     RunOptions &options) {
  options.exactTiles = confirmation.getString("model") == "tiles";
  options.exact = !options.exactTiles;
  const llvm::StringRef flags =
      confirmation.getString("message").value_or("").split(':').first;
  if (const llvm::json::Value *seed = confirmation.get("stall_seed");
      seed && flags.contains("--stall-seed"))
    setStallSeed(options, seed->getAsUINT64());
}

llvm::Error relocate(const db::StoredTrial &trial, const WorkloadOptions &given,
                     WorkloadOptions &workload) {
  for (const auto &[index, file] : given.inputs)
    workload.inputs[index] = file;
  for (const auto &[name, file] : given.namedInputs)
    workload.namedInputs[name] = file;
  if (!given.entry.empty())
    workload.entry = given.entry;
  if (!given.path.empty())
    workload.path = given.path;
  else if (workload.path.empty())
    return fail(Status::Invalid,
                "trial {0} does not say where its kernel is; give it with "
                "--kernel",
                trial.id);
  else if (!llvm::sys::fs::exists(workload.path))
    return fail(Status::Invalid,
                "the kernel of trial {0} is no longer at {1}; give its place "
                "with --kernel",
                trial.id, workload.path);
  return llvm::Error::success();
}

RunOptions chooseOptions(const db::TrialRecord &trial, RunOptions stored,
                         const ReplayOptions &given) {
  if (isRefuted(trial))
    applyRefutation(trial.confirmation, stored);
  setStallSeed(stored, given.run.stallSeed);
  RunOptions options = given.run;
  options.stallSeed = stored.stallSeed;
  options.maxCycles = stored.maxCycles;
  options.tolerance = stored.tolerance;
  options.exact = given.exact.value_or(stored.exact && !given.run.exactTiles);
  options.exactTiles |= stored.exactTiles && !given.exact;
  return options;
}

llvm::Expected<std::string> spellCommand(const RunRequest &request,
                                         const RunChoices &ofCase) {
  const RunOptions &options = request.options;
  RunChoices choices{.target = request.target,
                     .settings = request.settings,
                     .stallSeed = options.stallSeed,
                     .exact = options.exact};
  if (request.workload.seed != ofCase.seed.value_or(0))
    choices.seed = request.workload.seed;
  auto runs = planRuns(request.workload.path, request, choices,
                       {.withVariants = false});
  if (!runs)
    return runs.takeError();
  std::string command = runs->front().command;
  if (ofCase.exact == true && !options.exact)
    command += " --exact=false";
  return command;
}

/// A confirmation also fails if the shared model takes other cycles.
void checkSharedModel(Executor &executor, RunRequest request,
                      RunResult &exact) {
  RunOptions &options = request.options;
  options = {.maxCycles = options.maxCycles,
             .tolerance = options.tolerance,
             .progress = options.progress,
             .threads = options.threads};
  const RunResult shared = executor.run(request);
  if (shared.status != Status::Pass)
    exact.setFailure(
        fail(shared.status, "on the shared model: {0}", shared.message));
  else if (shared.cycles != exact.cycles)
    exact.setFailure(fail(Status::Mismatch,
                          "{0} cycles, but {1} on the shared model",
                          exact.cycles.value_or(0), shared.cycles.value_or(0)));
}

llvm::Expected<std::vector<db::ChangedInput>>
findChanges(db::Database &database, db::TrialId id, const db::TrialRecord &run,
            const Target &target) {
  llvm::Expected<db::TrialInputs> then = db::TrialInputs::read(database, id);
  if (!then)
    return then.takeError();
  db::TrialInputs now{.trial = run};
  // If the RTL cannot be read, the run has said so.
  if (auto hashes = llvm::expectedToOptional(hashRtlFiles(target)))
    for (const auto &[name, hash] : *hashes)
      now.rtlFiles[toUtf8(name)] = hash;
  return db::findChangedInputs(*then, now);
}

std::string spellOutcome(Status status, std::optional<uint64_t> cycles) {
  return toString(status).str() +
         (cycles ? llvm::formatv(" in {0} cycles", *cycles).str() : "");
}

} // namespace

bool Replay::isAsStored() const {
  return result.status == stored.record.status &&
         (!comparesCycles || result.cycles == stored.record.cycles);
}

Status Replay::getVerdict() const {
  const bool isUnexplained =
      stored.record.status == Status::Pass && !isAsStored() && changes.empty();
  return result.status == Status::Pass && isUnexplained ? Status::Mismatch
                                                        : result.status;
}

llvm::Expected<Replay> replayTrial(db::Database &database, db::TrialId id,
                                   const ReplayOptions &options) {
  Replay replay;
  if (llvm::Error error = database.getTrial(id).moveInto(replay.stored))
    return error;
  const db::TrialRecord &trial = replay.stored.record;
  llvm::Expected<RunRequest> original = restoreRequest(trial);
  if (!original)
    return original.takeError();

  RunRequest request = *original;
  if (llvm::Error error =
          relocate(replay.stored, options.workload, request.workload))
    return error;
  request.target =
      options.target.empty() ? getTargetSource(trial) : options.target;
  llvm::Expected<CaseOptions> ofCase =
      CaseOptions::read(request.workload.path, {.target = request.target});
  if (!ofCase)
    return ofCase.takeError();
  auto target = loadTargetOf(replay.stored, options.target);
  if (!target)
    return target.takeError();
  std::vector<std::string> remarks;
  request.targetHash = hashTarget(**target);
  request.settings =
      restoreSettings(trial, *target, ofCase->choices.settings, remarks);
  request.options = chooseOptions(trial, original->options, options);
  if (llvm::Error error =
          spellCommand(request, ofCase->choices).moveInto(replay.command))
    return error;

  Executor executor;
  RunResult &result = replay.result = executor.run(request);
  if (isRefuted(trial) && result.status == Status::Pass &&
      !request.options.stallSeed)
    checkSharedModel(executor, request, result);
  result.remarks.insert(result.remarks.begin(), remarks.begin(), remarks.end());
  replay.comparesCycles =
      trial.cycles && !isRefuted(trial) &&
      request.options.stallSeed == original->options.stallSeed;

  // The options of the replay are no change of the trial's inputs.
  request.options = original->options;
  db::TrialRecord run = toRecord(request, result);
  run.provenance.erase("stall_seed");
  if (llvm::Error error =
          findChanges(database, id, run, **target).moveInto(replay.changes))
    return error;
  return replay;
}

void printReplay(const Replay &replay, llvm::raw_ostream &os) {
  const db::TrialRecord &trial = replay.stored.record;
  auto spell = [&](Status status, std::optional<uint64_t> cycles) {
    return spellOutcome(status, replay.comparesCycles ? cycles : std::nullopt);
  };
  os << "trial " << replay.stored.id << ": "
     << spell(replay.result.status, replay.result.cycles);
  if (replay.isAsStored())
    os << ", as stored";
  else
    os << ", but stored as " << spell(trial.status, trial.cycles);
  if (trial.cycles && !replay.comparesCycles)
    os << (isRefuted(trial) ? " by its confirmation"
                            : "; cycles do not compare under other stalls");

  std::vector<std::string> changes;
  for (const db::ChangedInput &change : replay.changes)
    changes.push_back(db::escapeControls(db::toString(change)));
  os << "\nchanged since: "
     << (changes.empty() ? "no input" : llvm::join(changes, ", "))
     << "\ncommand: " << replay.command << "\n";
}

llvm::json::Value toJSON(const Replay &replay) {
  llvm::json::Value value = toJSON(replay.result);
  (*value.getAsObject())["replay"] = llvm::json::Object{
      {"trial", replay.stored.id},
      {"stored_status", toString(replay.stored.record.status)},
      {"stored_cycles", replay.stored.record.cycles},
      {"cycles_compared", replay.comparesCycles},
      {"as_stored", replay.isAsStored()},
      {"changed", replay.changes},
      {"command", toUtf8(replay.command)}};
  return value;
}

} // namespace hilt
