#include "harness/results/RunResult.h"

#include "llvm/ADT/StringSet.h"

namespace hilt {

namespace json = llvm::json;

static json::Value toJSON(const RunSeconds &seconds) {
  return json::Object{{"compile", seconds.compile},
                      {"reference", seconds.reference},
                      {"model_build", seconds.modelBuild},
                      {"simulate", seconds.simulate}};
}

static bool fromJSON(const json::Value &value, RunSeconds &seconds,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("compile", seconds.compile) &&
         object.map("reference", seconds.reference) &&
         object.map("model_build", seconds.modelBuild) &&
         object.map("simulate", seconds.simulate);
}

static json::Value toJSON(const Provenance &provenance) {
  return json::Object{{"kernel_hash", provenance.kernelHash},
                      {"inputs_hash", provenance.inputsHash},
                      {"rtl_hash", provenance.rtlHash},
                      {"model_key", provenance.modelKey},
                      {"hilt_version", provenance.hiltVersion},
                      {"hilt_build", provenance.hiltBuild},
                      {"seed", provenance.seed},
                      {"stall_seed", provenance.stallSeed},
                      {"exact", provenance.exact}};
}

static bool fromJSON(const json::Value &value, Provenance &provenance,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("kernel_hash", provenance.kernelHash) &&
         object.map("inputs_hash", provenance.inputsHash) &&
         object.map("rtl_hash", provenance.rtlHash) &&
         object.map("model_key", provenance.modelKey) &&
         object.map("hilt_version", provenance.hiltVersion) &&
         object.map("hilt_build", provenance.hiltBuild) &&
         object.map("seed", provenance.seed) &&
         object.map("stall_seed", provenance.stallSeed) &&
         object.map("exact", provenance.exact);
}

static json::Value toJSON(const Counters &counters) {
  json::Object object;
  for (const auto &[name, count] : counters)
    object[name] = count;
  return object;
}

static json::Value toJSON(const TileCounters &tile) {
  return json::Object{
      {"x", tile.x}, {"y", tile.y}, {"counters", toJSON(tile.counters)}};
}

static bool fromJSON(const json::Value &value, TileCounters &tile,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("x", tile.x) && object.map("y", tile.y) &&
         object.map("counters", tile.counters);
}

static json::Value toJSON(const Bottleneck &bottleneck) {
  return json::Object{{"resource", bottleneck.resource},
                      {"utilization", bottleneck.utilization},
                      {"description", bottleneck.description}};
}

static bool fromJSON(const json::Value &value, Bottleneck &bottleneck,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("resource", bottleneck.resource) &&
         object.map("utilization", bottleneck.utilization) &&
         object.map("description", bottleneck.description);
}

static json::Value toJSON(const StreamInfo &stream) {
  return json::Object{{"name", stream.name},
                      {"depth", stream.depth},
                      {"safe_depth", stream.safeDepth},
                      {"backed", stream.backed},
                      {"blocks", stream.blocks}};
}

static bool fromJSON(const json::Value &value, StreamInfo &stream,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", stream.name) &&
         object.map("depth", stream.depth) &&
         object.map("safe_depth", stream.safeDepth) &&
         object.map("backed", stream.backed) &&
         object.map("blocks", stream.blocks);
}

static bool fromJSON(const json::Value &value, Status &status,
                     json::Path path) {
  std::optional<Status> parsed = parseStatus(value.getAsString().value_or(""));
  if (parsed)
    status = *parsed;
  else
    path.report("expected a status");
  return parsed.has_value();
}

RunResult RunResult::createFailed(llvm::Error error) {
  RunResult result;
  result.setFailure(std::move(error));
  return result;
}

void RunResult::setFailure(llvm::Error error) {
  Failure failure = Failure::from(std::move(error));
  status = failure.status;
  message = std::move(failure.text);
}

void RunResult::addRemarks(llvm::ArrayRef<std::string> more) {
  const llvm::StringSet<> known(llvm::from_range, remarks);
  for (const std::string &remark : more)
    if (!known.contains(remark))
      remarks.push_back(remark);
}

bool isDesignFailure(Status status) {
  return toExitCode(status) == toExitCode(Status::Mismatch);
}

json::Value toJSON(const RunResult &result) {
  json::Object object{
      {"status", toString(result.status)},
      {"message", toUtf8(result.message)},
      {"workload", toUtf8(result.workload)},
      {"target", toUtf8(result.target)},
      {"params", json::Object(result.params)},
      {"data_sets", result.dataSets},
      {"cycles", result.cycles},
      {"bound_cycles", result.boundCycles},
      {"counters", toJSON(result.counters)},
      {"active_tile_cycles", result.activeTileCycles},
      {"bottleneck", result.bottleneck},
      {"stalls", toJSON(getStalls(result.counters))},
      {"bit_exact", result.bitExact},
      {"metrics", result.metrics ? toJSON(*result.metrics) : json::Object()},
      {"area", result.costs.area},
      {"energy", result.costs.energy},
      {"costs", json::Object(result.costs.details)},
      {"seconds", result.seconds},
      {"model_built", result.modelBuilt},
      {"remarks", json::Array(llvm::map_range(result.remarks, toUtf8))},
      {"provenance", result.provenance}};
  if (!result.tiles.empty())
    object["tiles"] = result.tiles;
  if (!result.streams.empty())
    object["streams"] = result.streams;
  return object;
}

json::Value toFullJSON(const RunResult &result) {
  json::Value value = toJSON(result);
  json::Object &object = *value.getAsObject();
  object["activity"] = json::Object(result.activity);
  object["hardware"] = result.hardware;
  object["run_key"] = result.runKey;
  object["skipped"] = result.wasSkipped;
  return value;
}

bool fromJSON(const json::Value &value, RunResult &result, json::Path path) {
  json::ObjectMapper object(value, path);
  if (!object)
    return false;
  const json::Object *params = value.getAsObject()->getObject("params");
  if (!params) {
    path.field("params").report("expected an object");
    return false;
  }
  result.params = *params;
  for (auto [name, out] : {std::pair("costs", &result.costs.details),
                           std::pair("activity", &result.activity)})
    if (const json::Object *inner = value.getAsObject()->getObject(name))
      *out = *inner;
  if (const json::Object *metrics = value.getAsObject()->getObject("metrics");
      metrics && !metrics->empty() && !object.map("metrics", result.metrics))
    return false;
  return object.map("status", result.status) &&
         object.mapOptional("data_sets", result.dataSets) &&
         object.map("message", result.message) &&
         object.map("workload", result.workload) &&
         object.map("target", result.target) &&
         object.map("cycles", result.cycles) &&
         object.map("bound_cycles", result.boundCycles) &&
         object.map("counters", result.counters) &&
         object.mapOptional("tiles", result.tiles) &&
         object.mapOptional("streams", result.streams) &&
         object.map("active_tile_cycles", result.activeTileCycles) &&
         object.mapOptional("bottleneck", result.bottleneck) &&
         object.mapOptional("bit_exact", result.bitExact) &&
         object.mapOptional("area", result.costs.area) &&
         object.mapOptional("energy", result.costs.energy) &&
         object.mapOptional("hardware", result.hardware) &&
         object.mapOptional("run_key", result.runKey) &&
         object.mapOptional("skipped", result.wasSkipped) &&
         object.map("seconds", result.seconds) &&
         object.map("model_built", result.modelBuilt) &&
         object.map("remarks", result.remarks) &&
         object.map("provenance", result.provenance);
}

} // namespace hilt
