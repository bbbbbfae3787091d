// The names and limits on which the passes, the linker and the runtime agree.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace hilt {

/// LLVM's data layout for RV32.
inline constexpr llvm::StringLiteral CoreDataLayout =
    "e-m:e-p:32:32-i64:64-n32-S128";

/// For a program's buffers and constants together. The heap comes on top.
inline constexpr int64_t MaxGlobalBytes = int64_t{1} << 30;
/// Of every buffer in global memory.
inline constexpr uint32_t BufferAlignment = 64;

/// Begins every symbol that the runtime, the linker or the host refers to.
inline constexpr llvm::StringLiteral SymbolPrefix = "hilt_";
inline constexpr llvm::StringLiteral MainSymbol = "hilt_main";
inline constexpr llvm::StringLiteral HaltSymbol = "hilt_halt";

inline std::string getArgumentSymbol(size_t index) {
  return "hilt_argument_" + std::to_string(index);
}

inline std::string getResultSymbol(size_t index) {
  return "hilt_result_" + std::to_string(index);
}

/// On an argument whose type cannot hold it, the shape of the input.
inline constexpr llvm::StringLiteral ShapeAttrName = "hilt.shape";
/// On an argument that holds the positions of a level as the host packed them,
/// how many positions the level has.
inline constexpr llvm::StringLiteral PositionsAttrName = "hilt.positions";
/// On a cast from the format of an input to that of its argument.
inline constexpr llvm::StringLiteral ReencodedAttrName = "hilt.reencoded";
/// On the module, the message of each assertion.
inline constexpr llvm::StringLiteral AssertionsAttrName = "hilt.assertions";

} // namespace hilt
