#include "tuner/regression/Plan.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Text.h"

#include "llvm/ADT/StringSet.h"

namespace hilt {
namespace {

constexpr size_t MaxRuns = 1'000'000;

/// Each of `points` with each of `values`, which `apply` puts into a copy.
template <typename Value, typename Apply>
llvm::Error multiply(std::vector<RunChoices> &points,
                     const std::vector<Value> &values, Apply apply) {
  if (values.empty())
    return llvm::Error::success();
  if (points.size() * values.size() > MaxRuns)
    return fail(Status::Invalid, "the matrix has over {0} points", MaxRuns);
  std::vector<RunChoices> product;
  for (const RunChoices &point : points)
    for (const Value &value : values)
      apply(product.emplace_back(point), value);
  points = std::move(product);
  return llvm::Error::success();
}

llvm::Expected<std::vector<RunChoices>> listPoints(const Matrix &matrix) {
  std::vector<RunChoices> points(1);
  for (const Matrix::Axis &axis : matrix.axes)
    if (llvm::Error error =
            multiply(points, axis.values, [&](RunChoices &point, auto &value) {
              point.settings.push_back({axis.key, value});
            }))
      return error;
  if (llvm::Error error =
          multiply(points, matrix.seeds,
                   [](auto &point, auto seed) { point.seed = seed; }))
    return error;
  if (llvm::Error error =
          multiply(points, matrix.stallSeeds,
                   [](auto &point, auto seed) { point.stallSeed = seed; }))
    return error;
  return points;
}

std::string getCommand(const RunRequest &request, const RunChoices &choices) {
  const WorkloadOptions &workload = request.workload;
  const RunOptions &options = request.options;
  std::vector<std::string> words{"hilt", "run",
                                 (workload.path.starts_with('-') ? "./" : "") +
                                     workload.path};
  llvm::append_range(words, choices.toArguments());
  if (!workload.entry.empty())
    llvm::append_values(words, "--entry", workload.entry);
  for (const auto &[index, file] : workload.inputs)
    llvm::append_values(words, "--in", std::to_string(index) + "=" + file);
  for (const auto &[name, file] : workload.namedInputs)
    llvm::append_values(words, "--in", name + "=" + file);
  if (workload.quantization != Quantization::None)
    llvm::append_values(words, "--quantize",
                        toString(workload.quantization).str());
  if (options.exactTiles)
    words.emplace_back("--exact-tiles");
  if (options.maxCycles)
    llvm::append_values(words, "--max-cycles",
                        std::to_string(*options.maxCycles));
  for (auto [name, limit] : {std::pair{"--rtol", options.tolerance.rtol},
                             {"--atol", options.tolerance.atol},
                             {"--noise-factor", options.tolerance.noiseFactor}})
    if (limit)
      llvm::append_values(
          words, name, llvm::formatv("{0}", llvm::json::Value(*limit)).str());
  return joinForShell(words);
}

} // namespace

RunRequest makeRequest(RunRequest base, llvm::StringRef path,
                       const RunChoices &choices) {
  base.workload.path = path;
  base.workload.seed = choices.seed.value_or(0);
  base.target = choices.target;
  base.settings = choices.settings;
  base.options.stallSeed = choices.stallSeed;
  base.options.exact = choices.exact.value_or(false);
  return base;
}

llvm::Expected<std::vector<PlannedRun>>
planRuns(llvm::ArrayRef<std::string> paths, const RunRequest &base,
         const RunChoices &given, const Matrix &matrix) {
  llvm::Expected<std::vector<RunChoices>> points = listPoints(matrix);
  if (!points)
    return points.takeError();

  std::vector<PlannedRun> runs;
  for (const std::string &path : paths) {
    llvm::Expected<CaseOptions> own = CaseOptions::read(path, given);
    if (!own) {
      runs.push_back(
          {.request = makeRequest(base, path, given),
           .command = getCommand(makeRequest(base, path, given), given),
           .problem = Failure::from(own.takeError())});
      continue;
    }
    own->variants.resize(matrix.withVariants ? own->variants.size() : 0);
    own->variants.emplace(own->variants.begin());
    if (runs.size() + own->variants.size() * points->size() > MaxRuns)
      return fail(Status::Invalid, "these are over {0} runs", MaxRuns);

    // The command line may take away what sets a variant apart.
    llvm::StringSet<> seen;
    for (const RunChoices &variant : own->variants)
      for (const RunChoices &point : *points) {
        const RunChoices choices =
            own->choices.overriddenBy(variant).overriddenBy(given).overriddenBy(
                point);
        if (!seen.insert(joinForShell(choices.toArguments())).second)
          continue;
        PlannedRun &run = runs.emplace_back(PlannedRun{
            .request = makeRequest(base, path, choices),
            .variant =
                joinForShell(choices.restrictedTo(variant.overriddenBy(point))
                                 .toArguments()),
            .needs = own->needs});
        run.command = getCommand(run.request, choices);
        if (std::string &folder = run.request.options.outputFolder;
            !folder.empty())
          folder =
              joinPath(folder, getCaseName(path) +
                                   (seen.size() > 1
                                        ? "/run_" + std::to_string(seen.size())
                                        : ""));
      }
  }
  return runs;
}

} // namespace hilt
