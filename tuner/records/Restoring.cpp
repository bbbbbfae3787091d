#include "tuner/records/Restoring.h"

#include "db/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace hilt {

namespace json = llvm::json;

static std::optional<uint64_t> getUnsigned(const json::Object &object,
                                           llvm::StringRef key) {
  const json::Value *value = object.get(key);
  return value ? value->getAsUINT64() : std::nullopt;
}

/// Those of `keys` that `object` lacks, joined by commas.
static std::string listMissing(const json::Object &keys,
                               const json::Object &object) {
  std::vector<llvm::StringRef> missing;
  for (const auto *member : json::sortedElements(keys))
    if (!object.get(member->first))
      missing.push_back(member->first);
  return llvm::join(missing, ", ");
}

std::string getTargetSource(const db::TrialRecord &trial) {
  return trial.provenance.getString("target").value_or(trial.target).str();
}

llvm::Expected<std::shared_ptr<const Target>>
loadTargetOf(const db::StoredTrial &trial, llvm::StringRef given) {
  if (!given.empty())
    return Target::load(given);
  const std::string source = getTargetSource(trial.record);
  if (source.empty())
    return fail(
        Status::Invalid,
        "trial {0} ended before it had a target; give one with --target",
        trial.id);
  if (Target::isPath(source) && !llvm::sys::fs::exists(source))
    return fail(Status::Invalid,
                "the target of trial {0} is no longer at {1}; give its place "
                "with --target",
                trial.id, source);
  return Target::load(source);
}

std::vector<Setting> restoreSettings(
    const db::TrialRecord &trial, const std::shared_ptr<const Target> &target,
    llvm::ArrayRef<Setting> underneath, std::vector<std::string> &remarks) {
  // A setting that is not among the parameters was wrong then, and stays.
  json::Object kept = trial.params;
  for (const auto &[key, value] : trial.params)
    if (llvm::errorToBool(target->getParameter(key).takeError()))
      kept.erase(key);
  std::vector<Setting> settings;
  for (const auto *member : json::sortedElements(trial.settings))
    if (kept.get(member->first) || !trial.params.get(member->first))
      settings.push_back({member->first.str(), db::spell(member->second)});
  if (std::string gone = listMissing(trial.params, kept); !gone.empty())
    remarks.push_back("parameters of the trial that are gone: " + gone);

  // One default may follow from another, so they are pinned until none moves.
  json::Object current;
  for (bool hasMoved = !kept.empty(); std::exchange(hasMoved, false);) {
    std::vector<Setting> all = underneath;
    llvm::append_range(all, settings);
    std::optional<Config> config =
        llvm::expectedToOptional(Config::createUnchecked(target, all));
    if (!config)
      return settings; // The run will say why.
    current = config->toJSON();
    for (const auto *member : json::sortedElements(kept)) {
      const Setting pin{member->first.str(), db::spell(member->second)};
      const json::Value *now = current.get(pin.key);
      if ((now && *now == member->second) ||
          std::ranges::count(settings, pin.key, &Setting::key) > 0)
        continue;
      hasMoved = true;
      settings.push_back(pin);
      if (now)
        remarks.push_back(
            llvm::formatv("{0} is {1} as in the trial, and by default now {2}",
                          pin.key, pin.value, db::spell(*now)));
    }
  }
  if (std::string added = listMissing(current, kept); !added.empty())
    remarks.push_back("parameters that are new since the trial keep their "
                      "defaults: " +
                      added);
  return settings;
}

llvm::Expected<RunRequest> restoreRequest(const db::TrialRecord &trial) {
  const json::Object &stored = trial.provenance;
  RunRequest request{
      .workload = {.path = stored.getString("kernel").value_or("").str(),
                   .entry = stored.getString("entry").value_or("").str(),
                   .seed = getUnsigned(stored, "seed").value_or(0)},
      .options = {
          .exact = stored.getBoolean("exact").value_or(false),
          .exactTiles = stored.getBoolean("exact_tiles").value_or(false),
          .stallSeed = getUnsigned(stored, "stall_seed"),
          .maxCycles = getUnsigned(stored, "max_cycles"),
          .tolerance = {.rtol = stored.getNumber("rtol"),
                        .atol = stored.getNumber("atol"),
                        .noiseFactor = stored.getNumber("noise_factor")}}};
  if (llvm::Error error =
          parseQuantization(stored.getString("quantize").value_or("none"))
              .moveInto(request.workload.quantization))
    return error;
  if (const json::Object *inputs = stored.getObject("inputs"))
    for (const auto &[key, file] : *inputs)
      if (llvm::Error error = request.workload.addInput(key, db::spell(file)))
        return error;
  return request;
}

} // namespace hilt
