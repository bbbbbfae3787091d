#include "cli/Arguments.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace hilt {
namespace {

using ParseValue = std::function<llvm::Error(llvm::StringRef)>;

/// An option that takes one value each time it is given. CLI11's own numbers
/// would take "-1" as unsigned and "010" as octal.
CLI::Option *addOption(CLI::App &command, const std::string &name,
                       const std::string &typeName, const std::string &help,
                       ParseValue parse) {
  CLI::callback_t callback =
      [name, parse = std::move(parse)](const CLI::results_t &values) {
        for (const std::string &value : values)
          if (llvm::Error error = parse(value))
            throw CLI::ValidationError(name, llvm::toString(std::move(error)));
        return true;
      };
  return command.add_option(name, callback, help)->type_name(typeName);
}

template <typename T>
ParseValue parseCount(T &out, uint64_t least = 0) {
  return [&out, least](llvm::StringRef text) -> llvm::Error {
    uint64_t value = 0;
    if (text.getAsInteger(10, value) || value < least)
      return fail(Status::Invalid,
                  "expected an integer of at least {0}, found '{1}'", least,
                  text);
    out = value;
    return llvm::Error::success();
  };
}

/// An empty value, as from an unset shell variable, must not pass for none.
ParseValue parseText(std::string &out) {
  return [&out](llvm::StringRef text) -> llvm::Error {
    if (text.empty())
      return fail(Status::Invalid, "the value is empty");
    out = text;
    return llvm::Error::success();
  };
}

ParseValue parseLimit(std::optional<double> &out) {
  return [&out](llvm::StringRef text) -> llvm::Error {
    double value = 0;
    if (text.getAsDouble(value) || !std::isfinite(value) || value < 0)
      return fail(Status::Invalid,
                  "expected a number of at least 0, found '{0}'", text);
    out = value;
    return llvm::Error::success();
  };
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

void addLimitOption(CLI::App &command, const std::string &name,
                    const std::string &help, std::optional<double> &limit) {
  addOption(command, name, "X", help, parseLimit(limit));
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
  addOption(command, "--in", "I=FILE",
            "Read argument I, or the ONNX input of that name, from a .npy or "
            ".pb file",
            [this](llvm::StringRef text) { return parseInput(text, workload); })
      ->take_all();
  addOption(command, "--seed", "N",
            "Seed of the inputs that no file gives (default: 0)",
            parseCount(workload.seed));
  addOption(command, "--quantize", "int8",
            "Put f32 products on the crossbars, calibrated on the inputs",
            [this](llvm::StringRef text) {
              return parseQuantization(text).moveInto(workload.quantization);
            });
}

WorkloadOptions KernelArguments::getWorkload(llvm::StringRef path) const {
  WorkloadOptions options = workload;
  options.path = path;
  return options;
}

void RunArguments::addTo(CLI::App &command) {
  KernelArguments::addTo(command);
  addOption(command, "--out", "DIR",
            "Write out_<i>.npy and result_<i>.npy below this folder",
            parseText(options.outputFolder));
  command.add_flag("--exact", options.exact,
                   "Simulate the flat mesh, elaborated at these very sizes");
  addOption(command, "--stall-seed", "N",
            "Inject random stalls and randomise the initial state",
            parseCount(options.stallSeed));
  addOption(command, "--max-cycles", "N",
            "Stop with a timeout here (default: from the kernel's work)",
            parseCount(options.maxCycles, 1));
  addLimitOption(command, "--rtol",
                 "Error allowed in a float, relative to the wanted value",
                 options.tolerance.rtol);
  addLimitOption(command, "--atol", "Error allowed in a float, absolute",
                 options.tolerance.atol);
  addLimitOption(command, "--noise-factor",
                 "Error allowed in a float, in units of its rounding noise",
                 options.tolerance.noiseFactor);
  addOption(command, "--db", "FILE", "Record in this database",
            parseText(database));
  command.add_flag("--per-tile", options.perTile,
                   "Report each tile's counters besides their sums");
  command.add_flag("--json", json, "Print one JSON object");
}

} // namespace hilt
