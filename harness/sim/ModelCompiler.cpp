#include "harness/sim/ModelCompiler.h"

#include "harness/Hash.h"
#include "harness/sim/EmbeddedSources.h"
#include "harness/sim/Toolchain.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/TargetParser/Host.h"

#include <array>
#include <set>

using namespace llvm;

namespace hilt {
namespace {

using Command = std::vector<std::string>;

constexpr ToolFailure BuildFailure{Status::Error, "build the model"};

constexpr std::array CommonFlags{
    "-std=c++20", "-march=native", "-fPIC", "-fvisibility=hidden", "-pthread",
    "-w", "-fcf-protection=none", "-DVM_COVERAGE=0", "-DVM_SC=0",
    // ModelShim.cpp takes over printing and every end of the simulation.
    "-DVL_PRINTF=hiltPrint", "-DVL_USER_FATAL", "-DVL_USER_FINISH",
    "-DVL_USER_STOP"};

/// More source than this in one file takes the compiler too much memory.
constexpr uint64_t MaxUnitBytes = 8 << 20;

/// Sources that are compiled as one.
struct Unit {
  std::string text;
  std::vector<std::string> flags;
  uint64_t bytes = 0;
};

/// Models use all that the processor offers, and machines may share a cache.
std::string describeProcessor() {
  std::set<std::string> features;
  for (const auto &[name, present] : sys::getHostCPUFeatures())
    if (present)
      features.insert(name.str());
  return sys::getHostCPUName().str() + ":" + join(features, ",");
}

std::string include(StringRef name) {
  return formatv("#include \"{0}\"\n", name);
}

/// Their sizes and names, the largest first.
auto listFiles(const TemporaryFolder &folder) {
  std::set<std::pair<uint64_t, std::string>, std::greater<>> files;
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder.getPath(), error), end;
       !error && entry != end; entry.increment(error))
    if (auto status = entry->status())
      files.emplace(status->getSize(), sys::path::filename(entry->path()));
  return files;
}

/// Deals the files that pass `filter` to at least `least` units of equal size.
std::vector<Unit> groupSources(const TemporaryFolder &folder, unsigned least,
                               function_ref<bool(StringRef)> filter) {
  auto files = listFiles(folder);
  std::erase_if(files, [&](const auto &file) {
    return !file.second.ends_with(".cpp") || !filter(file.second);
  });
  const uint64_t total = sum_of(make_first_range(files), uint64_t{0});
  std::vector<Unit> units(std::min<uint64_t>(
      files.size(),
      std::max<uint64_t>(least, divideCeil(total, MaxUnitBytes))));
  for (const auto &[bytes, name] : files) {
    Unit &smallest = *std::ranges::min_element(units, {}, &Unit::bytes);
    smallest.text += include(name);
    smallest.bytes += bytes;
  }
  return units;
}

/// Whether a file runs in every cycle, rather than once or only for waves.
bool isHot(StringRef name) {
  return !name.contains("__Slow") && !name.contains("__Syms") &&
         !name.contains("__Trace");
}

/// As in HiltModel, by what Verilator makes of such RTL.
bool hasHiddenState(const TemporaryFolder &folder) {
  constexpr std::array Marks{"VL_RANDOM_", "VL_URANDOM_",   "VL_DIST_",
                             "VlQueue<",   "VlAssocArray<", "VlClassRef<"};
  return any_of(listFiles(folder), [&](const auto &file) {
    auto text =
        expectedToOptional(readFile(folder.getPath(file.second), UINT64_MAX));
    return !text || any_of(Marks, [&](StringRef mark) {
      return (*text)->getBuffer().contains(mark);
    });
  });
}

Error runAll(ArrayRef<Command> commands) {
  std::vector<std::optional<Failure>> failures(commands.size());
  {
    DefaultThreadPool pool;
    for (size_t i = 0; i < commands.size(); ++i)
      pool.async([&, i] {
        if (Error error = runTool(commands[i], BuildFailure).takeError())
          failures[i] = Failure::from(std::move(error));
      });
  }
  for (const std::optional<Failure> &failure : failures) {
    if (!failure)
      continue;
    // The shim is the one file that expects anything of the RTL.
    if (StringRef(failure->text).contains("ModelShim.cpp"))
      return fail(Status::Invalid,
                  "the top module lacks a port that the harness drives, or has "
                  "it in another width; see docs/own-rtl/tile.md\n{0}",
                  failure->text);
    return make_error<Failure>(*failure);
  }
  return Error::success();
}

} // namespace

Expected<std::string> ModelCompiler::describeToolchain() {
  // Asked once in each process, as a sweep makes a recipe for every trial.
  static std::string description;
  if (!description.empty())
    return description;
  std::vector<std::string> parts{describeProcessor(), ModelInterfaceText.str(),
                                 ModelShimText.str()};
  append_range(parts, CommonFlags);
  for (StringRef tool : {StringRef("verilator"), getModelCompiler()})
    if (Error error = getToolVersion(tool).moveInto(parts.emplace_back()))
      return error;
  return description = hashTexts(parts);
}

Error ModelCompiler::run(const TemporaryFolder &folder) const {
  auto toolchain = describeToolchain();
  if (!toolchain)
    return toolchain.takeError();
  auto headers = findVerilatorHeaders();
  if (!headers)
    return headers.takeError();
  if (Error error = folder.write("ModelInterface.h", ModelInterfaceText))
    return error;
  if (Error error = folder.write("ModelShim.cpp", ModelShimText))
    return error;

  std::vector<std::string> hotFlags{
      "-O2", formatv("-DHILT_HIDDEN_STATE={0}", int{hasHiddenState(folder)})};
  // For the shim's addToWaves().
  if (waves)
    hotFlags.emplace_back("-fno-access-control");
  if (profiling)
    append_values(hotFlags, "-fprofile-generate", "-DHILT_PROFILING=1");
  if (!profile.empty()) {
    const std::string merged = folder.getPath("model.profdata");
    if (Error error =
            runTool({getProfileTool().str(), "merge", "-o", merged, profile},
                    BuildFailure)
                .takeError())
      return error;
    hotFlags.push_back("-fprofile-use=" + merged);
  }

  std::vector<Unit> units = groupSources(
      folder, hardware_concurrency().compute_thread_count(), isHot);
  for (Unit &unit : units)
    unit.flags = hotFlags;
  append_range(units, groupSources(folder, 1, std::not_fn(isHot)));

  const std::string runtime =
      joinPath(cacheFolder, *toolchain + (waves ? "-waves.o" : ".o"));
  const bool buildsRuntime = !sys::fs::exists(runtime);
  if (buildsRuntime)
    units.insert(units.begin(),
                 {include("verilated.cpp") + include("verilated_dpi.cpp") +
                      include("verilated_threads.cpp") +
                      (waves ? include("verilated_fst_c.cpp") : ""),
                  {"-O1"}});

  const std::string compiler = getModelCompiler().str();
  std::vector<Command> commands;
  Command link{compiler, "-shared", "-pthread", "-o",
               folder.getPath("model.so")};
  for (auto [number, unit] : enumerate(units)) {
    const std::string name = formatv("unit{0}.cc", number);
    if (Error error =
            folder.write(name, include("ModelInterface.h") + unit.text))
      return error;
    link.push_back(folder.getPath(name + ".o"));
    Command &command = commands.emplace_back(
        Command{compiler, "-c", folder.getPath(name), "-o", link.back(),
                "-I" + *headers, "-I" + joinPath(*headers, "vltstd"),
                formatv("-DVM_TRACE={0}", int{waves}),
                formatv("-DVM_TRACE_FST={0}", int{waves})});
    append_range(command, CommonFlags);
    append_range(command, unit.flags);
  }
  if (Error error = runAll(commands))
    return error;

  if (!buildsRuntime)
    link.push_back(runtime);
  else if (Error error = publishFile(folder.getPath("unit0.cc.o"), runtime))
    return error;
  if (profiling)
    link.emplace_back("-fprofile-generate");
  if (waves)
    append_values(link, "-lz", "-llz4");
  return runTool(link, BuildFailure).takeError();
}

Error publishFile(StringRef source, StringRef destination) {
  auto contents = readFile(source, UINT64_MAX);
  if (!contents)
    return contents.takeError();
  if (Error error = writeToOutput(destination, [&](raw_ostream &os) {
        os << (*contents)->getBuffer();
        return Error::success();
      }))
    return fail(Status::Error, "cannot store the model: {0}",
                toString(std::move(error)));
  return Error::success();
}

} // namespace hilt
