#include "harness/sim/Recipe.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/sim/EmbeddedSources.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"
#include "llvm/TargetParser/Host.h"

#include <array>
#include <set>

using namespace llvm;

namespace hilt {
namespace {

constexpr uint64_t MaxSourceBytes = uint64_t{64} << 20;
constexpr size_t MaxLogLines = 40;
/// The C++ compiler that hilt itself was built with.
constexpr StringLiteral Compiler = HILT_MODEL_COMPILER;

constexpr std::array VerilatorFlags{
    "--cc", "--exe", "--prefix", "Vmodel", "-o", "model.so", "-O3",
    // Lint belongs to the RTL's author; a warning must not stop a run.
    "-Wno-fatal", "-Wno-lint", "-Wno-style",
    // State that reset leaves alone starts as ModelShim chooses.
    "--x-initial", "unique", "--x-assign", "fast",
    // Measured: wide values are copied faster in loops than word by word; the
    // dataflow optimiser hoists logic from under its enable; and the C++
    // compiler is slow on long functions.
    "--expand-limit", "4", "-fno-dfg", "--inline-mult", "-1", "--output-split",
    "40000", "--output-split-cfuncs", "3000", "-CFLAGS",
    "-std=c++20 -march=native -fPIC -fvisibility=hidden", "-LDFLAGS",
    "-shared"};

constexpr std::array MakeFlags{"OPT_FAST=-O2", "OPT_SLOW=-O0",
                               "OPT_GLOBAL=-O1"};

class Hasher {
public:
  void add(StringRef text) {
    hash.update(utostr(text.size()) + ":");
    hash.update(text);
  }
  std::string finish() { return toHex(hash.final<16>(), /*LowerCase=*/true); }

private:
  BLAKE3 hash;
};

/// Runs a program and returns all that it printed. If the program says that it
/// failed, the error has status `onFailure` and the start of its output.
Expected<std::string> runTool(ArrayRef<std::string> command, Status onFailure) {
  ErrorOr<std::string> program = sys::findProgramByName(command.front());
  if (!program)
    return fail(Status::Error,
                "'{0}' is needed to build models, but is not on the PATH",
                command.front());
  SmallString<128> logPath;
  if (std::error_code error =
          sys::fs::createTemporaryFile("hilt", "log", logPath))
    return fail(Status::Error, "cannot create a temporary file: {0}",
                error.message());
  FileRemover remover(logPath);

  std::string reason;
  int code = sys::ExecuteAndWait(
      *program, SmallVector<StringRef>(command), std::nullopt,
      {StringRef(), logPath.str(), logPath.str()}, 0, 0, &reason);
  if (code < 0)
    return fail(Status::Error, "{0} did not finish: {1}", *program, reason);
  auto log = readFile(logPath, MaxSourceBytes);
  if (!log)
    return log.takeError();
  if (code == 0)
    return (*log)->getBuffer().str();

  SmallVector<StringRef> lines;
  (*log)->getBuffer().rtrim().split(lines, '\n');
  return fail(onFailure, "{0} could not build the model:\n{1}", command.front(),
              join(ArrayRef(lines).take_front(MaxLogLines), "\n"));
}

/// Models use all that the processor offers, and machines may share a cache.
std::string describeProcessor() {
  std::set<std::string> features;
  for (const auto &[name, present] : sys::getHostCPUFeatures())
    if (present)
      features.insert(name.str());
  return sys::getHostCPUName().str() + ":" + join(features, ",");
}

/// Asked once in each process, as a sweep makes a recipe for every trial.
Expected<std::string> getToolVersions() {
  static std::string versions;
  if (!versions.empty())
    return versions;
  std::string found;
  for (StringRef tool : {StringRef("verilator"), StringRef(Compiler)}) {
    auto text = runTool({tool.str(), "--version"}, Status::Error);
    if (!text)
      return text.takeError();
    found += StringRef(*text).split('\n').first;
  }
  return versions = found;
}

Expected<std::vector<Recipe::Source>> readSources(const RtlSources &rtl) {
  std::vector<Recipe::Source> sources;
  for (const std::string &path : rtl.files) {
    auto buffer = readFile(path, MaxSourceBytes);
    if (!buffer)
      return buffer.takeError();
    sources.push_back({path, (*buffer)->getBuffer().str()});
  }
  return sources;
}

std::string hashSources(ArrayRef<Recipe::Source> sources) {
  Hasher hasher;
  for (const Recipe::Source &source : sources)
    hasher.add(source.text);
  return hasher.finish();
}

std::map<std::string, int64_t> getVerilogParameters(const Config &config,
                                                    ModelKind kind) {
  std::map<std::string, int64_t> values = config.getTarget().rtl.parameters;
  for (const Parameter &parameter : config.getTarget().parameters) {
    const RtlBinding &binding = parameter.rtl;
    if (binding.parameter.empty())
      continue;
    int64_t value = config.getInteger(parameter.name);
    // Past the maximum, rounding up lets nearby values share the larger build.
    if (kind == ModelKind::Strapped && binding.strap)
      value = value <= binding.maximum
                  ? binding.maximum
                  : std::min<int64_t>(PowerOf2Ceil(value), parameter.max);
    values[binding.parameter] = value;
  }
  if (kind == ModelKind::Exact) {
    values["Cols"] = config.getMesh().columns;
    values["Rows"] = config.getMesh().rows;
  }
  return values;
}

} // namespace

Expected<std::string> hashRtl(const RtlSources &rtl) {
  auto sources = readSources(rtl);
  if (!sources)
    return sources.takeError();
  return hashSources(*sources);
}

Expected<Recipe> Recipe::create(const Config &config, ModelKind kind) {
  const RtlSources &rtl = config.getTarget().rtl;
  Recipe recipe;
  if (Error error = readSources(rtl).moveInto(recipe.sources))
    return error;
  recipe.rtlHash = hashSources(recipe.sources);

  recipe.flags.assign(VerilatorFlags.begin(), VerilatorFlags.end());
  recipe.flags.emplace_back("--top-module");
  recipe.flags.push_back(kind == ModelKind::Exact ? rtl.meshTop : rtl.tileTop);
  for (const auto &[name, value] : getVerilogParameters(config, kind))
    recipe.flags.push_back(formatv("-G{0}={1}", name, value));

  auto versions = getToolVersions();
  if (!versions)
    return versions.takeError();
  Hasher hasher;
  for (StringRef text :
       {StringRef(recipe.rtlHash), StringRef(*versions),
        StringRef(ModelInterfaceText), StringRef(ModelShimText)})
    hasher.add(text);
  for (StringRef flag : recipe.flags)
    hasher.add(flag);
  for (StringRef flag : MakeFlags)
    hasher.add(flag);
  hasher.add(describeProcessor());
  recipe.key = hasher.finish();
  return recipe;
}

Error Recipe::build(StringRef output) const {
  // Verilator's makefiles cannot work below a path with spaces, which the cache
  // and the sources may have.
  SmallString<128> folder;
  if (std::error_code error =
          sys::fs::createUniqueDirectory("hilt-model", folder))
    return fail(Status::Error, "cannot create a temporary folder: {0}",
                error.message());
  // NOLINTNEXTLINE(bugprone-unused-return-value): leftovers do no harm.
  scope_exit cleanUp([&] { sys::fs::remove_directories(folder); });
  return buildIn(folder, output);
}

Error Recipe::buildIn(StringRef folder, StringRef output) const {
  std::string rtl;
  for (const Source &source : sources)
    rtl += formatv("`line 1 \"{0}\" 0\n{1}\n", source.path, source.text);
  for (auto [name, text] : {std::pair<StringRef, StringRef>("model.sv", rtl),
                            {"ModelInterface.h", ModelInterfaceText},
                            {"ModelShim.cpp", ModelShimText}})
    if (Error error = writeFile(joinPath(folder, name),
                                [&](raw_ostream &os) { os << text; }))
      return fail(Status::Error, "{0}", llvm::toString(std::move(error)));

  std::vector<std::string> verilate{"verilator", "--Mdir", folder.str(),
                                    joinPath(folder, "model.sv"),
                                    joinPath(folder, "ModelShim.cpp")};
  append_range(verilate, flags);
  if (Error error = runTool(verilate, Status::Invalid).takeError())
    return error;

  std::vector<std::string> make{
      "make",
      "--silent",
      "--file=Vmodel.mk",
      "--directory=" + folder.str(),
      "--jobs=" + utostr(hardware_concurrency().compute_thread_count()),
      "CXX=" + Compiler.str(),
      "OBJCACHE="};
  append_range(make, MakeFlags);
  if (Error error = runTool(make, Status::Error).takeError())
    return error;

  auto library = readFile(joinPath(folder, "model.so"), UINT64_MAX);
  if (!library)
    return library.takeError();
  // This replaces the file in one step, so no process loads half a library.
  if (Error error = writeToOutput(output, [&](raw_ostream &os) {
        os << (*library)->getBuffer();
        return Error::success();
      }))
    return fail(Status::Error, "cannot store the model: {0}",
                llvm::toString(std::move(error)));
  return Error::success();
}

} // namespace hilt
