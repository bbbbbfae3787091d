#include "cli/doctor/Checks.h"
#include "compiler/CodeGen/DeviceSource.h"
#include "compiler/Target/Target.h"
#include "db/Inspection.h"
#include "harness/Version.h"
#include "harness/sim/Toolchain.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace hilt {
namespace {

/// Verilator writes this as 5.006.
constexpr VersionTuple OldestVerilator(5, 6);

std::string adviseInstalling(StringRef packages) {
  return formatv("run `apt install {0}`, or activate the conda environment "
                 "that hilt was built in",
                 packages);
}

std::string describeProgram() {
  return formatv("{0} (build {1}), with LLVM and MLIR {2} and SQLite {3}",
                 getVersion(), getBuildId(), LLVM_VERSION_STRING,
                 db::getSqliteVersion());
}

Expected<std::string> probeData() {
  for (const char *name : {"configs/kernels", "configs/suite", "rtl"})
    if (!sys::fs::is_directory(getDataPath(name)))
      return fail(Status::Error, "{0} is missing", getDataPath(name));
  for (const char *name : {"pim", "stencil"}) {
    auto target = Target::load(name);
    if (!target)
      return target.takeError();
    if (Error error = (*target)->rtl.readDeclarations().takeError())
      return error;
  }
  return "RTL, targets and examples in " + getDataPath("");
}

std::string locate(StringRef version, StringRef tool) {
  const ErrorOr<std::string> path = sys::findProgramByName(tool);
  return formatv("{0}, at {1}", version, path ? *path : tool);
}

Expected<std::string> probeVerilator() {
  Expected<std::string> banner = getToolVersion("verilator");
  if (!banner)
    return banner;
  const StringRef number =
      StringRef(*banner).split(' ').second.split(' ').first;
  VersionTuple version;
  if (version.tryParse(number))
    return fail(Status::Error, "`verilator --version` names no version: {0}",
                *banner);
  const std::string found = locate(number, "verilator");
  if (version < OldestVerilator)
    return fail(Status::Error, "{0}, is older than {1}.{2,0+3}", found,
                OldestVerilator.getMajor(),
                OldestVerilator.getMinor().value_or(0));
  if (Error error = findVerilatorHeaders().takeError())
    return error;
  return found;
}

/// Builds a shared library with the compiler of models.
Error buildProbe(const TemporaryFolder &scratch, StringRef library,
                 StringRef source, ArrayRef<std::string> flags) {
  if (Error error = scratch.write("probe.cpp", source))
    return error;
  std::vector<std::string> command{getModelCompiler().str(),
                                   "-std=c++20",
                                   "-shared",
                                   "-fPIC",
                                   scratch.getPath("probe.cpp"),
                                   "-o",
                                   scratch.getPath(library)};
  append_range(command, flags);
  return runTool(command, {Status::Error, "build a library"}).takeError();
}

Expected<std::string> probeCompiler(const TemporaryFolder &scratch) {
  Expected<std::string> version = getToolVersion(getModelCompiler());
  if (!version)
    return version;
  if (Error error = buildProbe(scratch, ProbeLibrary,
                               "#include <string>\nstd::string probe;\n",
                               {"-march=native"}))
    return error;
  return locate(*version, getModelCompiler());
}

Expected<std::string> probeDeviceCompiler(const TemporaryFolder &scratch) {
  if (Error error = scratch.write("checks.cpp",
                                  "#include \"compiler/runtime/Check.h\"\n"))
    return error;
  if (Error error =
          compileDeviceSource(scratch.getPath("checks.cpp")).takeError())
    return error;
  return "checks in C++ compile for the control core";
}

Expected<std::string> probeWaves(const TemporaryFolder &scratch) {
  if (Error error =
          buildProbe(scratch, "waves.so",
                     "#include <lz4.h>\n#include <zlib.h>\n", {"-lz", "-llz4"}))
    return error;
  return "--waves has LZ4 and zlib";
}

Expected<std::string> probeProfiles(const TemporaryFolder &scratch) {
  if (Error error = getToolVersion(getProfileTool()).takeError())
    return error;
  if (Error error = buildProbe(scratch, "profiles.so", "void probe() {}\n",
                               {"-fprofile-generate"}))
    return error;
  return "`hilt target profile` has its tools";
}

/// Few users need Slurm, so its absence is no fault.
std::string describeSlurm() {
  if (const ErrorOr<std::string> path = sys::findProgramByName("sbatch"))
    return "sbatch at " + *path;
  return "no sbatch on the PATH, so sweeps run on this host only";
}

} // namespace

std::vector<Finding> checkTools(const TemporaryFolder &scratch) {
  std::vector<Finding> findings{
      {.subject = "hilt", .detail = describeProgram()},
      Finding::of("data", probeData(), Health::Failed,
                  "install hilt again; bin/hilt needs share/hilt beside its "
                  "folder, so link to the program instead of copying it"),
      Finding::of("verilator", probeVerilator(), Health::Failed,
                  adviseInstalling("verilator") +
                      "; hilt takes the first on the PATH, and that one needs "
                      "VERILATOR_ROOT unset or its own"),
      Finding::of("compiler", probeCompiler(scratch), Health::Failed,
                  adviseInstalling("clang-22"))};
  // Without a compiler, these could only say so again.
  if (findings.back().health == Health::Ok)
    append_values(findings,
                  Finding::of("checks", probeDeviceCompiler(scratch),
                              Health::Warning, adviseInstalling("clang-22")),
                  Finding::of("waves", probeWaves(scratch), Health::Warning,
                              adviseInstalling("liblz4-dev zlib1g-dev")),
                  Finding::of("profiles", probeProfiles(scratch),
                              Health::Warning,
                              adviseInstalling("libclang-rt-22-dev llvm-22")));
  findings.push_back({.subject = "slurm", .detail = describeSlurm()});
  return findings;
}

} // namespace hilt
