#include "compiler/CodeGen/DeviceSource.h"

#include "compiler/Support/Tools.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt {

llvm::Expected<ObjectCode> compileDeviceSource(llvm::StringRef path) {
  // Another process compiles it, so the sizes of its frames are unknown.
  constexpr uint64_t StackBytes = 4096;
  std::vector<std::string> command{HILT_DEVICE_CXX};
  for (llvm::StringRef word : llvm::split(HILT_DEVICE_FLAGS, ' '))
    command.push_back(word.str());
  llvm::append_values(command, "-gline-tables-only", "-I",
                      getDataPath("include"), "-c", "-o", "-", "--",
                      path.str());
  llvm::Expected<std::string> bytes =
      runTool(command, {Status::Invalid, "compile the checks"});
  if (!bytes)
    return bytes.takeError();
  return ObjectCode{.bytes = std::move(*bytes), .stackBytes = StackBytes};
}

} // namespace hilt
