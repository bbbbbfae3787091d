#include "harness/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/ErrorHandling.h"

namespace hilt {
namespace {

std::string readBuildId() {
  auto program = llvm::object::ObjectFile::createObjectFile("/proc/self/exe");
  if (!program)
    llvm::reportFatalInternalError(program.takeError());
  return llvm::toHex(llvm::object::getBuildID(program->getBinary()),
                     /*LowerCase=*/true);
}

} // namespace

llvm::StringRef getVersion() { return HILT_VERSION; }

llvm::StringRef getBuildId() {
  static const std::string Id = readBuildId();
  return Id;
}

} // namespace hilt
