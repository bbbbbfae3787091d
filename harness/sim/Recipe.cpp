#include "harness/sim/Recipe.h"

#include "harness/Hash.h"
#include "harness/sim/ModelCompiler.h"

#include "llvm/Support/Path.h"

#include <array>

using namespace llvm;

namespace hilt {
namespace {

constexpr std::array VerilatorFlags{
    "--cc", "--prefix", "Vmodel", "-O3", "--assert", "--no-timing",
    // Lint belongs to the RTL's author; a warning must not stop a run.
    "-Wno-fatal", "-Wno-lint", "-Wno-style",
    // State that reset leaves alone starts as ModelShim chooses.
    "--x-initial", "unique", "--x-assign", "fast",
    // Measured: wide values are copied faster in loops than word by word, and
    // the dataflow optimiser hoists logic from under its enable.
    "--expand-limit", "4", "-fno-dfg", "--inline-mult", "-1", "--output-split",
    "20000"};

constexpr std::array WavesFlags{
    "--trace-fst",       "--trace-structs", "--no-trace-params",
    "--trace-max-width", "16384",           "--timescale-override",
    "1ns/100ps"};

/// A boolean's macro is for `ifdef.
void define(const Parameter &parameter, int64_t value, RtlSources &rtl) {
  const std::string &name = parameter.rtl.define;
  if (parameter.type == ParameterType::Boolean && value == 0)
    rtl.defines.erase(name);
  else if (!name.empty())
    rtl.defines[name] = std::to_string(value);
}

bool hasDefines(const Target &target) {
  return any_of(target.parameters, [](const Parameter &parameter) {
    return !parameter.rtl.define.empty();
  });
}

/// What is included may depend on which macros are defined.
std::array<RtlSources, 2> getVariants(const Target &target) {
  std::array variants{target.rtl, target.rtl};
  for (auto [areDefined, rtl] : enumerate(variants))
    for (const Parameter &parameter : target.parameters)
      define(parameter,
             parameter.type == ParameterType::Boolean
                 ? static_cast<int64_t>(areDefined)
                 : parameter.min,
             rtl);
  return variants;
}

std::vector<std::string> getParameterFlags(const RtlSources &rtl) {
  std::vector<std::string> flags;
  for (const auto &[name, value] : rtl.parameters)
    flags.push_back(formatv("-G{0}={1}", name, value));
  return flags;
}

/// The target's RTL, with the parameters and macros that `config` decides.
RtlSources elaborate(const Config &config, ModelKind kind) {
  RtlSources rtl = config.getTarget().rtl;
  for (const Parameter &parameter : config.getTarget().parameters) {
    const RtlBinding &binding = parameter.rtl;
    if (!binding.isElaborated())
      continue;
    int64_t value = config.getInteger(parameter.name);
    // Past the maximum, rounding up lets nearby values share the larger build.
    if (kind == ModelKind::Strapped && binding.strap)
      value = value <= binding.maximum
                  ? binding.maximum
                  : std::min<int64_t>(PowerOf2Ceil(value),
                                      std::max(value, parameter.max));
    if (!binding.parameter.empty())
      rtl.parameters[binding.parameter] = value;
    define(parameter, value, rtl);
  }
  if (kind == ModelKind::Exact) {
    rtl.parameters["Cols"] = config.getMesh().columns;
    rtl.parameters["Rows"] = config.getMesh().rows;
  }
  return rtl;
}

} // namespace

Expected<std::string> hashRtl(const RtlSources &rtl) {
  Expected<RtlText> text = RtlText::read(rtl);
  if (!text)
    return text.takeError();
  return text->hash;
}

Expected<std::string> hashRtl(const Target &target) {
  if (!hasDefines(target))
    return hashRtl(target.rtl);
  std::vector<std::string> hashes;
  for (const RtlSources &rtl : getVariants(target))
    if (Error error = hashRtl(rtl).moveInto(hashes.emplace_back()))
      return error;
  return hashTexts(hashes);
}

Expected<std::map<std::string, std::string>>
hashRtlFiles(const Target &target) {
  std::map<std::string, std::string> hashes;
  for (const RtlSources &rtl : getVariants(target)) {
    Expected<RtlText> text = RtlText::read(rtl);
    if (!text)
      return text.takeError();
    hashes.merge(text->fileHashes);
  }
  return hashes;
}

std::string describeElaboration(const Config &config, ModelKind kind) {
  const RtlSources rtl = elaborate(config, kind);
  std::vector<std::string> flags = getDefineFlags(rtl);
  append_range(flags, getParameterFlags(rtl));
  return join(flags, " ");
}

Expected<Recipe> Recipe::create(const Config &config, ModelKind kind,
                                ModelExtra extra) {
  const RtlSources sources = elaborate(config, kind);
  if (kind == ModelKind::Exact && sources.meshTop.empty())
    return fail(
        Status::Invalid,
        "target '{0}' has no flat mesh of '{1}' for --exact: set rtl.mesh_top",
        config.getTarget().name, sources.tileTop);
  Recipe recipe;
  recipe.extra = extra;
  if (Error error = RtlText::read(sources).moveInto(recipe.rtl))
    return error;

  recipe.rtlHash = recipe.rtl.hash;
  if (hasDefines(config.getTarget()))
    if (Error error = hashRtl(config.getTarget()).moveInto(recipe.rtlHash))
      return error;

  append_range(recipe.flags, VerilatorFlags);
  // Whole functions run faster, but those of a mesh take too long to compile.
  append_values(recipe.flags, "--output-split-cfuncs",
                kind == ModelKind::Exact || extra == ModelExtra::Waves ? "3000"
                                                                       : "0");
  if (extra == ModelExtra::Waves)
    append_range(recipe.flags, WavesFlags);
  append_values(recipe.flags, "--top-module",
                kind == ModelKind::Exact ? sources.meshTop : sources.tileTop);
  append_range(recipe.flags, getParameterFlags(sources));
  append_range(recipe.flags, getDefineFlags(sources));

  auto toolchain = ModelCompiler::describeToolchain();
  if (!toolchain)
    return toolchain.takeError();
  recipe.key = hashTexts({recipe.rtl.hash, *toolchain, hashTexts(recipe.flags),
                          std::to_string(to_underlying(extra))});
  return recipe;
}

Error Recipe::build(StringRef output, StringRef profile) const {
  Expected<TemporaryFolder> folder = TemporaryFolder::create("hilt-model");
  if (!folder)
    return folder.takeError();
  if (Error error = folder->write("model.sv", rtl.text))
    return error;
  std::vector<std::string> verilate{"verilator", "--Mdir", folder->getPath(),
                                    folder->getPath("model.sv")};
  append_range(verilate, flags);
  if (Error error =
          runTool(verilate, {Status::Invalid, "build the model"}).takeError())
    return error;

  const ModelCompiler compiler{.cacheFolder =
                                   sys::path::parent_path(output).str(),
                               .waves = extra == ModelExtra::Waves,
                               .profiling = extra == ModelExtra::Profiling,
                               .profile = profile.str()};
  if (Error error = compiler.run(*folder))
    return error;
  return publishFile(folder->getPath("model.so"), output);
}

} // namespace hilt
