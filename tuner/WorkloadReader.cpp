#include "tuner/WorkloadReader.h"

#include "tuner/Keys.h"
#include "tuner/SpaceReader.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt {
namespace {

/// Only a model's inputs have names.
bool isOnnxCase(llvm::StringRef path) {
  std::optional<Case> files = llvm::expectedToOptional(Case::open(path));
  return files && isOnnxFile(files->kernel);
}

llvm::Error readInputs(const toml::table &workload, WorkloadOptions &options) {
  const toml::table *table = nullptr;
  if (llvm::Error error = readKey(workload, "inputs", table); error || !table)
    return error;
  // PyTorch gives inputs such names as "input.1".
  llvm::Expected<std::vector<TomlEntry>> entries = flattenKeys(*table);
  if (!entries)
    return entries.takeError();
  for (const auto &[argument, node] : *entries) {
    if (!llvm::all_of(argument, llvm::isDigit) && !isOnnxCase(options.path))
      return failAt(*node, "expected the index of an argument, found '{0}'",
                    argument);
    std::string path;
    if (llvm::Error error = readValue(*node, argument, path))
      return error;
    if (llvm::Error error =
            options.addInput(argument, resolvePath(*node, path)))
      return locateAt(*node, std::move(error));
  }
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

/// Gives the node to blame if the target does not load.
llvm::Expected<const toml::node *> readTarget(const toml::table &table,
                                              std::string &target) {
  if (llvm::Error error = readText(table, "target", target))
    return error;
  const toml::node *node = table.get("target");
  if (node && Target::isPath(target))
    target = resolvePath(*node, target);
  return node ? node : &table;
}

llvm::Expected<RunRequest> readRequest(const toml::table &table) {
  RunRequest request;
  WorkloadOptions &workload = request.workload;
  if (llvm::Error error = requireKeys(table, {"kernel"}))
    return error;
  if (llvm::Error error = readText(table, "kernel", workload.path))
    return error;
  workload.path = resolvePath(*table.get("kernel"), workload.path);

  if (llvm::Error error = readInputs(table, workload))
    return error;
  if (llvm::Error error =
          readParsedKey(table, "entry", parseEntryName, workload.entry))
    return error;
  if (llvm::Error error = readParsedKey(table, "quantize", parseQuantization,
                                        workload.quantization))
    return error;
  if (llvm::Error error = readAtLeast<int64_t>(table, "seed", 0, workload.seed))
    return error;
  if (llvm::Error error = readLimits(table, request.options))
    return error;
  return request;
}

} // namespace

llvm::Expected<SweepWorkload>
readWorkload(const toml::table &table, const toml::table *chip,
             const EvaluatorFactory &createEvaluator) {
  if (llvm::Error error = checkKeys(
          table, {"kernel", "entry", "name", "target", "space", "set",
                  "constraints", "inputs", "seed", "max_cycles", "rtol", "atol",
                  "noise_factor", "quantize", "objective", "limits", "weight"}))
    return error;
  llvm::Expected<RunRequest> request = readRequest(table);
  if (!request)
    return request.takeError();
  auto targetNode = readTarget(chip ? *chip : table, request->target);
  if (!targetNode)
    return targetNode.takeError();
  std::string name = toUtf8(request->workload.getName());
  if (llvm::Error error = readText(table, "name", name))
    return error;

  auto evaluator = createEvaluator(request->workload);
  if (!evaluator)
    return locateAt(*table.get("kernel"), evaluator.takeError());

  if (request->target.empty())
    request->target = (*evaluator)->getDefaultTarget();
  auto target = Target::load(request->target);
  if (!target)
    return locateAt(**targetNode, target.takeError());
  llvm::Expected<Provenance> provenance = (*evaluator)->getProvenance(**target);
  if (!provenance)
    return locateAt(**targetNode, provenance.takeError());

  llvm::Expected<Space> space = readSpace(chip, table, *target);
  if (!space)
    return space.takeError();
  SweepWorkload workload{std::move(name),     getLocation(table),
                         std::move(*request), std::move(*provenance),
                         std::move(*space),   std::move(*evaluator)};
  workload.commonKey = getCommonKey(workload);
  workload.request.targetHash = hashTarget(**target);
  workload.request.costsHash = hashCosts(**target);
  return workload;
}

} // namespace hilt
