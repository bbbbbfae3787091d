#include "cli/Arguments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

namespace hilt {
namespace {

constexpr unsigned MaxWorkers = 512;

/// "1,5,8..10".
ParseValue parseSeeds(std::vector<uint64_t> &seeds) {
  return [&seeds](llvm::StringRef text) -> llvm::Error {
    constexpr uint64_t MaxSeeds = 100'000;
    for (llvm::StringRef item : llvm::split(text, ',')) {
      auto [low, high] = item.trim().split("..");
      uint64_t first = 0, last = 0;
      if (low.getAsInteger(10, first) ||
          (item.contains("..") ? high : low).getAsInteger(10, last) ||
          last < first || last - first >= MaxSeeds)
        return fail(
            Status::Invalid,
            "expected seeds such as 1,2,5 or 1..10, at most {0}, found '{1}'",
            MaxSeeds, item);
      for (uint64_t offset = 0; offset <= last - first; ++offset)
        seeds.push_back(first + offset);
    }
    return llvm::Error::success();
  };
}

llvm::Error parseAxis(llvm::StringRef text, Matrix &matrix) {
  llvm::Expected<Setting> setting = Setting::parse(text);
  if (!setting)
    return setting.takeError();
  if (llvm::is_contained(
          llvm::map_range(matrix.axes, std::mem_fn(&Matrix::Axis::key)),
          setting->key))
    return fail(Status::Invalid, "{0} is given twice", setting->key);
  Matrix::Axis &axis =
      matrix.axes.emplace_back(Matrix::Axis{.key = setting->key});
  for (llvm::StringRef value : llvm::split(setting->value, ','))
    axis.values.push_back(value.trim().str());
  return llvm::Error::success();
}

llvm::Error parseTile(llvm::StringRef text, Watch &watch) {
  auto [x, y] = text.trim("()").split(',');
  TilePosition &tile = watch.tiles.emplace_back();
  if (x.trim().getAsInteger(10, tile.x) || y.trim().getAsInteger(10, tile.y))
    return fail(Status::Invalid,
                "expected a column and a row, as in 1,0, found '{0}'", text);
  return llvm::Error::success();
}

llvm::Error parseCycles(llvm::StringRef text, Watch &watch) {
  auto [first, last] = text.split("..");
  if (!text.contains("..") ||
      (!first.empty() && first.getAsInteger(10, watch.firstCycle)) ||
      (!last.empty() && last.getAsInteger(10, watch.lastCycle)) ||
      watch.lastCycle < watch.firstCycle)
    return fail(Status::Invalid,
                "expected cycles such as 100..200, 100.. or ..200, found '{0}'",
                text);
  return llvm::Error::success();
}

llvm::Error parseInput(llvm::StringRef text, WorkloadOptions &workload) {
  auto [key, path] = text.split('=');
  if (key.empty() || path.empty())
    return fail(Status::Invalid, "expected INDEX=FILE, found '{0}'", text);
  return workload.addInput(key, path);
}

} // namespace

void addKernelPath(CLI::App &command, std::string &path) {
  command
      .add_option("path", path, "A case folder, an MLIR file or an ONNX model")
      ->type_name("CASE|KERNEL")
      ->required();
}

void addExactFlag(CLI::App &command, std::optional<bool> &exact) {
  // CLI11 would set a variable of its own to false even without the flag.
  command.add_flag_function(
      "--exact", [&exact](int64_t count) { exact = count > 0; },
      "Simulate the flat mesh, elaborated at these very sizes");
}

void addJobsOption(CLI::App &command, unsigned &numWorkers) {
  numWorkers =
      std::min(llvm::hardware_concurrency().compute_thread_count(), MaxWorkers);
  addOption(command, "-j,--jobs", "N",
            "Worker processes (default: one for each core)",
            parseCount(numWorkers, 1, MaxWorkers));
}

void addBatchOptions(CLI::App &command, BatchOptions &options) {
  addJobsOption(command, options.numWorkers);
  addOption(command, "--time-limit", "SECONDS",
            "End a run as a timeout after this much processor time",
            parseCount(options.timeLimit, 1, INT32_MAX));
}

void addWatchOptions(CLI::App &command, Watch &watch) {
  addOption(command, "--waves", "FILE.fst", "Record every signal",
            parseOutputFile(watch.wavesFile, Dash::Refused));
  addOption(command, "--trace", "FILE.json",
            "Record what each unit does, as a timeline for Perfetto",
            parseOutputFile(watch.traceFile, Dash::Refused));
  addOption(command, "--watch-tile", "X,Y",
            "Record only this tile; may be repeated",
            [&watch](llvm::StringRef text) { return parseTile(text, watch); })
      ->take_all();
  addOption(
      command, "--watch-cycles", "FIRST..LAST", "Record only these cycles",
      [&watch](llvm::StringRef text) { return parseCycles(text, watch); });
}

void addMatrixOptions(CLI::App &command, Matrix &matrix) {
  addOption(command, "--matrix", "KEY=A,B,...",
            "Run each case with each of these values; may be repeated",
            [&matrix](llvm::StringRef text) { return parseAxis(text, matrix); })
      ->take_all();
  addOption(command, "--seeds", "LIST",
            "And with each of these seeds, as in 1,2,5..8",
            parseSeeds(matrix.seeds));
  addOption(command, "--stall-seeds", "LIST",
            "And with each of these stall seeds",
            parseSeeds(matrix.stallSeeds));
}

void TargetArguments::addTo(CLI::App &command, const std::string &fallback) {
  addOption(command, "--target", "pim|stencil|FILE",
            "A built-in target or a .toml file (default: " + fallback + ")",
            parseText(target));
  addOption(command, "--set", "KEY=VALUE",
            "Set a parameter; `hilt params` lists them",
            [this](llvm::StringRef text) {
              return Setting::parse(text).moveInto(settings.emplace_back());
            })
      ->take_all()
      ->trigger_on_parse();
}

std::string TargetArguments::getTarget(llvm::StringRef fallback) const {
  return target.empty() ? fallback.str() : target;
}

llvm::Expected<Config>
TargetArguments::createConfig(llvm::StringRef fallback) const {
  auto loaded = Target::load(getTarget(fallback));
  if (!loaded)
    return loaded.takeError();
  return Config::create(*loaded, settings);
}

void KernelArguments::addTo(CLI::App &command) {
  TargetArguments::addTo(command, "stencil for a stencil program, else pim");
  // Triggered like --set, so that the later of the two wins.
  command
      .add_flag_callback(
          "--strict-fp",
          [this] { settings.push_back({"sw.strict_fp", "true"}); },
          "Neither reorder nor contract floats: --set sw.strict_fp=true")
      ->trigger_on_parse();
  addOption(command, "--entry", "NAME",
            "The function to run, if an MLIR file has several",
            [this](llvm::StringRef text) {
              return parseEntryName(text).moveInto(workload.entry);
            });
  addOption(command, "--in", "I=FILE",
            "Read argument I, or the ONNX input of that name, from a .npy or "
            ".pb file",
            [this](llvm::StringRef text) { return parseInput(text, workload); })
      ->take_all();
  addOption(command, "--seed", "N",
            "Seed of the inputs that no file gives (default: 0)",
            parseCount(choices.seed));
  addOption(command, "--quantize", "int8",
            "Put f32 products on the crossbars, calibrated on the inputs",
            [this](llvm::StringRef text) {
              return parseQuantization(text).moveInto(workload.quantization);
            });
}

RunChoices KernelArguments::getChoices() const {
  return choices.overriddenBy({.target = target, .settings = settings});
}

llvm::Expected<RunChoices>
KernelArguments::getChoices(llvm::StringRef path) const {
  llvm::Expected<CaseOptions> own = CaseOptions::read(path, getChoices());
  if (!own)
    return own.takeError();
  return own->choices.overriddenBy(getChoices());
}

llvm::Expected<std::optional<db::Database>> RunArguments::openDatabase() const {
  if (database.empty())
    return std::nullopt;
  return db::Database::openToWrite(database);
}

void RunArguments::addTo(CLI::App &command) {
  KernelArguments::addTo(command);
  addOption(command, "--out", "DIR",
            "Write out_<i>.npy and result_<i>.npy below this folder",
            parseText(options.outputFolder));
  addExactFlag(command, choices.exact);
  command.add_flag(
      "--exact-tiles", options.exactTiles,
      "Simulate tiles of these very sizes, for a mesh too large to build flat");
  addOption(command, "--stall-seed", "N",
            "Inject random stalls and randomise the initial state",
            parseCount(choices.stallSeed));
  addOption(command, "--threads", "N",
            "Threads that share the tiles (default: by the size of the mesh)",
            parseCount(options.threads, 1, MaxWorkers));
  addOption(command, "--max-cycles", "N",
            "Stop with a timeout here (default: from the kernel's work)",
            parseCount(options.maxCycles, 1));
  addOption(command, "--rtol", "X",
            "Error allowed in a float, relative to the wanted value",
            parseLimit(options.tolerance.rtol));
  addOption(command, "--atol", "X", "Error allowed in a float, absolute",
            parseLimit(options.tolerance.atol));
  addOption(command, "--noise-factor", "X",
            "Error allowed in a float, in units of its rounding noise",
            parseLimit(options.tolerance.noiseFactor));
  addOption(command, "--db", "FILE", "Record in this database",
            parseText(database));
  command.add_flag("--per-tile", options.perTile,
                   "Report each tile's counters besides their sums");
  addJsonFlag(command, json);
}

} // namespace hilt
