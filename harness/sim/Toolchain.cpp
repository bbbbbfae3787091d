#include "harness/sim/Toolchain.h"

#include "compiler/Support/Tools.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hilt {

static constexpr ToolFailure QueryFailure{Status::Error, "build the model"};

StringRef getModelCompiler() { return HILT_MODEL_COMPILER; }

StringRef getProfileTool() { return HILT_PROFILE_TOOL; }

Expected<std::string> getToolVersion(StringRef tool) {
  Expected<std::string> text = runTool({tool.str(), "--version"}, QueryFailure);
  if (!text)
    return text;
  return StringRef(*text).split('\n').first.str();
}

Expected<std::string> findVerilatorHeaders() {
  Expected<std::string> root =
      runTool({"verilator", "--getenv", "VERILATOR_ROOT"}, QueryFailure);
  if (!root)
    return root;
  std::string folder = joinPath(StringRef(*root).trim(), "include");
  if (!sys::fs::exists(joinPath(folder, "verilated.h")))
    return fail(Status::Error, "Verilator's headers are not in {0}", folder);
  return folder;
}

} // namespace hilt
