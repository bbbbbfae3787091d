// Keeps a fault inside MLIR or LLVM from ending the process.
#pragma once

#include "compiler/Support/Status.h"

#include "llvm/Support/CrashRecoveryContext.h"

#include <optional>

namespace hilt {

/// Returns what `work` returns, an llvm::Expected. MLIR and LLVM recurse over
/// the IR and abort on some that they cannot handle, so the work gets a large
/// stack, and a crash becomes Status::Error.
template <typename Work>
auto runGuarded(llvm::StringRef fileName, Work work) -> decltype(work()) {
  constexpr unsigned StackBytes = 128 << 20;
  std::optional<decltype(work())> result;
  llvm::CrashRecoveryContext::Enable();
  llvm::CrashRecoveryContext().RunSafelyOnThread(
      [&] { result.emplace(work()); }, StackBytes);
  llvm::CrashRecoveryContext::Disable();
  if (!result)
    return fail(Status::Error, "{0}: the compiler crashed on this kernel",
                fileName);
  return std::move(*result);
}

} // namespace hilt
