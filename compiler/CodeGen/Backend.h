// LLVM's optimiser and back end, set up for the control core.
#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace hilt {

/// The sections into which the back end sorts a module's globals.
inline constexpr llvm::StringLiteral GlobalConstantSection =
    ".rodata.hilt.global";
inline constexpr llvm::StringLiteral GlobalDataSection = ".data.hilt.global";
inline constexpr llvm::StringLiteral GlobalBufferSection = ".bss.hilt.global";
inline constexpr llvm::StringLiteral ScratchpadBufferSection = ".bss.hilt.spm";

/// Follow each argument and buffer in global memory, so that an overrun lands
/// in nothing else.
inline constexpr unsigned GuardBytes = 64;

struct ObjectCode {
  /// A relocatable ELF file.
  std::string bytes;
  /// Unknown if the code recurses.
  std::optional<uint64_t> stackBytes;
  /// The sum of the requests to malloc whose size is constant, if there is any
  /// call to it.
  std::optional<uint64_t> heapBytes;
};

/// Puts each global that names no section in global memory, and optimises
/// without changing how floats round.
llvm::Error optimizeForCore(llvm::Module &module);

/// Each takes an optimised module, and uses it up.
llvm::Expected<std::string> emitAssembly(llvm::Module &module);
llvm::Expected<ObjectCode> emitObject(llvm::Module &module);

} // namespace hilt
