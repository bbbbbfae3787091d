#include "tuner/records/Recording.h"

#include "compiler/Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

#include <array>

namespace hilt {
namespace {

namespace json = llvm::json;

std::string getHostName() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return toUtf8(name.data());
}

} // namespace

std::string toStoredPath(llvm::StringRef path) {
  llvm::SmallString<128> real;
  if (llvm::sys::fs::is_directory(path))
    return toUtf8(llvm::sys::fs::real_path(path, real) ? path : real.str());
  if (llvm::sys::fs::real_path(
          joinPath(llvm::sys::path::parent_path(path), "."), real))
    return toUtf8(path);
  return toUtf8(joinPath(real, llvm::sys::path::filename(path)));
}

json::Object toJSON(llvm::ArrayRef<Setting> settings,
                    const json::Object &params) {
  json::Object object;
  for (const Setting &setting : settings) {
    const json::Value *typed = params.get(setting.key);
    object[toUtf8(setting.key)] = typed ? *typed : toUtf8(setting.value);
  }
  return object;
}

void setRequest(db::TrialRecord &record, const RunRequest &request) {
  json::Object &provenance = record.provenance;
  json::Object inputs;
  for (const auto &[index, path] : request.workload.inputs)
    inputs[std::to_string(index)] = toStoredPath(path);
  for (const auto &[name, path] : request.workload.namedInputs)
    inputs[toUtf8(name)] = toStoredPath(path);
  provenance["inputs"] = std::move(inputs);
  provenance["quantize"] = toString(request.workload.quantization);
  provenance["kernel"] = toStoredPath(request.workload.path);
  if (!request.workload.entry.empty())
    provenance["entry"] = toUtf8(request.workload.entry);
  provenance["target"] =
      Target::isPath(request.target)
          ? toStoredPath(request.target)
          : toUtf8(request.target.empty() ? record.target : request.target);
  provenance["max_cycles"] = request.options.maxCycles;
  provenance["rtol"] = request.options.tolerance.rtol;
  provenance["atol"] = request.options.tolerance.atol;
  provenance["noise_factor"] = request.options.tolerance.noiseFactor;
  if (request.options.exactTiles)
    provenance["exact_tiles"] = true;
  if (!request.targetHash.empty()) {
    provenance["target_hash"] = request.targetHash;
    provenance["costs_hash"] = request.costsHash;
  }
}

void setCosts(db::TrialRecord &record, Costs costs) {
  record.area = costs.area;
  record.energy = costs.energy;
  record.costs = std::move(costs.details);
}

db::TrialRecord toRecord(const RunRequest &request, const RunResult &result) {
  // The database spells these as `--json` does.
  json::Value printed = toJSON(result);
  auto take = [&](llvm::StringRef key) {
    return std::move(*printed.getAsObject()->getObject(key));
  };
  db::TrialRecord record{
      .workload = toUtf8(result.workload),
      .target = toUtf8(result.target),
      .settings = toJSON(request.settings, result.params),
      .params = result.params,
      .hardware = result.hardware,
      .status = result.status,
      .message = toUtf8(result.message),
      .cycles = result.cycles,
      .boundCycles = result.boundCycles,
      .counters = take("counters"),
      .metrics = take("metrics"),
      .dataSets = static_cast<int64_t>(result.dataSets),
      .bottleneck = result.bottleneck ? result.bottleneck->resource : "",
      .activity = result.activity,
      .seconds = take("seconds"),
      .modelBuilt = result.modelBuilt,
      .startedAt = request.startedAt,
      .kernelHash = result.provenance.kernelHash,
      .inputsHash = result.provenance.inputsHash,
      .provenance = take("provenance")};
  setCosts(record, result.costs);
  setRequest(record, request);
  record.provenance["host"] =
      request.host.empty() ? getHostName() : toUtf8(request.host);
  return record;
}

} // namespace hilt
