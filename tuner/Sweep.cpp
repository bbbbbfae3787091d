#include "tuner/Sweep.h"

#include "tuner/Keys.h"
#include "tuner/SpaceReader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cmath>

namespace hilt {
namespace {

/// Without the key, each of these leaves `out` as it is.
llvm::Error readText(const toml::table &table, const char *key,
                     std::string &out) {
  if (llvm::Error error = readKey(table, key, out))
    return error;
  if (table.contains(key) && (out.empty() || out.find('\0') != out.npos))
    return failAt(*table.get(key), "'{0}' is empty or has a NUL character",
                  key);
  return llvm::Error::success();
}

/// `TomlType` is int64_t or double.
template <typename TomlType, typename Out>
llvm::Error readAtLeast(const toml::table &table, const char *key, int least,
                        Out &out) {
  const toml::node *node = table.get(key);
  if (!node)
    return llvm::Error::success();
  TomlType value = 0;
  if (llvm::Error error = readValue(*node, key, value))
    return error;
  if (!std::isfinite(value) || value < least)
    return failAt(*node, "'{0}' must be finite and at least {1}", key, least);
  out = value;
  return llvm::Error::success();
}

/// Only a model's inputs have names.
bool isOnnxCase(llvm::StringRef path) {
  std::optional<Case> files = llvm::expectedToOptional(Case::open(path));
  return files && isOnnxFile(files->kernel);
}

llvm::Error readInputs(const toml::table &workload, WorkloadOptions &options) {
  const toml::table *table = nullptr;
  if (llvm::Error error = readKey(workload, "inputs", table); error || !table)
    return error;
  for (const auto &[key, node] : *table) {
    llvm::StringRef argument = key.str();
    if (!llvm::all_of(argument, llvm::isDigit) && !isOnnxCase(options.path))
      return failAt(node, "expected the index of an argument, found '{0}'",
                    argument);
    std::string path;
    if (llvm::Error error = readValue(node, argument, path))
      return error;
    if (llvm::Error error = options.addInput(argument, resolvePath(node, path)))
      return locateAt(node, std::move(error));
  }
  return llvm::Error::success();
}

llvm::Error readQuantization(const toml::table &table, Quantization &out) {
  std::string text = toString(out).str();
  if (llvm::Error error = readText(table, "quantize", text))
    return error;
  if (llvm::Error error = parseQuantization(text).moveInto(out))
    return locateAt(*table.get("quantize"), std::move(error));
  return llvm::Error::success();
}

llvm::Error readLimits(const toml::table &table, RunOptions &options) {
  Tolerance &tolerance = options.tolerance;
  for (auto [key, out] :
       {std::pair("rtol", &tolerance.rtol), std::pair("atol", &tolerance.atol),
        std::pair("noise_factor", &tolerance.noiseFactor)})
    if (llvm::Error error = readAtLeast<double>(table, key, 0, *out))
      return error;
  return readAtLeast<int64_t>(table, "max_cycles", 1, options.maxCycles);
}

llvm::Expected<RunRequest> readRequest(const toml::table &table) {
  RunRequest request;
  WorkloadOptions &workload = request.workload;
  if (llvm::Error error = requireKeys(table, {"kernel"}))
    return error;
  if (llvm::Error error = readText(table, "kernel", workload.path))
    return error;
  workload.path = resolvePath(*table.get("kernel"), workload.path);

  if (llvm::Error error = readText(table, "target", request.target))
    return error;
  if (Target::isPath(request.target))
    request.target = resolvePath(*table.get("target"), request.target);

  if (llvm::Error error = readInputs(table, workload))
    return error;
  if (llvm::Error error = readQuantization(table, workload.quantization))
    return error;
  if (llvm::Error error = readAtLeast<int64_t>(table, "seed", 0, workload.seed))
    return error;
  if (llvm::Error error = readLimits(table, request.options))
    return error;
  return request;
}

llvm::Expected<SweepWorkload>
readWorkload(const toml::table &table, const EvaluatorFactory &createEvaluator,
             StrategyFactory createStrategy) {
  if (llvm::Error error =
          checkKeys(table, {"kernel", "name", "target", "space", "set",
                            "constraints", "inputs", "seed", "max_cycles",
                            "rtol", "atol", "noise_factor", "quantize"}))
    return error;
  llvm::Expected<RunRequest> request = readRequest(table);
  if (!request)
    return request.takeError();
  std::string name = toUtf8(getCaseName(request->workload.path));
  if (llvm::Error error = readText(table, "name", name))
    return error;

  auto evaluator = createEvaluator(request->workload);
  if (!evaluator)
    return locateAt(*table.get("kernel"), evaluator.takeError());

  if (request->target.empty())
    request->target = (*evaluator)->getDefaultTarget();
  const toml::node &targetNode =
      table.contains("target") ? *table.get("target") : table;
  auto target = Target::load(request->target);
  if (!target)
    return locateAt(targetNode, target.takeError());
  llvm::Expected<Provenance> provenance = (*evaluator)->getProvenance(**target);
  if (!provenance)
    return locateAt(targetNode, provenance.takeError());

  llvm::Expected<Space> space = readSpace(table, *target);
  if (!space)
    return space.takeError();
  auto strategy = createStrategy(*space, getLocation(table));
  if (!strategy)
    return strategy.takeError();
  return SweepWorkload{std::move(name),        std::move(*request),
                       std::move(*provenance), std::move(*space),
                       std::move(*evaluator),  std::move(*strategy)};
}

/// Entries may share a name, to join several spaces or targets, if their
/// cycles can be compared.
llvm::Error checkDistinct(const SweepWorkload &workload, const toml::node &node,
                          llvm::ArrayRef<SweepWorkload> earlier) {
  for (const SweepWorkload &other : earlier) {
    if (other.name != workload.name)
      continue;
    if (other.provenance.kernelHash != workload.provenance.kernelHash ||
        other.provenance.inputsHash != workload.provenance.inputsHash)
      return failAt(node,
                    "an earlier workload with another kernel or other inputs "
                    "is called '{0}' too; give one of them a 'name'",
                    workload.name);
    if (getFingerprint(other) == getFingerprint(workload))
      return failAt(node, "workload '{0}' is given twice", workload.name);
  }
  return llvm::Error::success();
}

llvm::Expected<db::SweepRecord> readRecord(const toml::table &root,
                                           llvm::StringRef path) {
  db::SweepRecord record{.name = toUtf8(llvm::sys::path::stem(path)),
                         .strategy = "grid"};
  if (llvm::Error error = readText(root, "name", record.name))
    return error;
  if (llvm::Error error = readText(root, "strategy", record.strategy))
    return error;

  llvm::SmallString<128> realPath;
  if (std::error_code error = llvm::sys::fs::real_path(path, realPath))
    return fail(Status::Invalid, "{0}: {1}", path, error.message());
  record.file = toUtf8(realPath);
  auto text = llvm::MemoryBuffer::getFile(path);
  if (!text)
    return fail(Status::Invalid, "{0}: {1}", path, text.getError().message());
  record.definition = (*text)->getBuffer();
  return record;
}

} // namespace

llvm::Expected<Sweep> Sweep::load(llvm::StringRef path,
                                  const EvaluatorFactory &createEvaluator) {
  llvm::Expected<toml::table> root = loadToml(path);
  if (!root)
    return root.takeError();
  if (llvm::Error error = checkKeys(*root, {"name", "strategy", "workload"}))
    return error;
  Sweep sweep;
  if (llvm::Error error = readRecord(*root, path).moveInto(sweep.record))
    return error;
  auto createStrategy = findStrategy(sweep.record.strategy);
  if (!createStrategy)
    return locateAt(*root->get("strategy"), createStrategy.takeError());

  const toml::node *entries = root->get("workload");
  if (!entries || !entries->is_array_of_tables())
    return failAt(entries ? *entries : *root,
                  "expected at least one [[workload]], in double brackets");
  for (const toml::node &entry : *entries->as_array()) {
    auto workload =
        readWorkload(*entry.as_table(), createEvaluator, *createStrategy);
    if (!workload)
      return workload.takeError();
    if (llvm::Error error = checkDistinct(*workload, entry, sweep.workloads))
      return error;
    sweep.workloads.push_back(std::move(*workload));
  }
  sweep.record.fingerprint = getFingerprint(sweep);
  return sweep;
}

} // namespace hilt
