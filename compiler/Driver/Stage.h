// The named stages of compilation.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>

namespace hilt {

/// In the order in which they run. Linking follows the last.
enum class Stage {
  Specialize,
  Sparsify,
  Stencil,
  Bufferize,
  Offload,
  Loops,
  Device,
  LLVMDialect,
  LLVMIR,
  Assembly,
};

struct StageInfo {
  Stage stage;
  llvm::StringLiteral name;
  /// What the program looks like after the stage.
  llvm::StringLiteral summary;
};

inline constexpr auto Stages = std::to_array<StageInfo>({
    {Stage::Specialize, "specialize", "one function, of the inputs' shapes"},
    {Stage::Sparsify, "sparsify", "loops on the arrays of sparse tensors"},
    {Stage::Stencil, "stencil", "stencil applies on fields"},
    {Stage::Bufferize, "bufferize", "linalg ops on buffers"},
    {Stage::Offload, "offload", "launches of what the units can take"},
    {Stage::Loops, "loops", "loops for the rest, and buffers in place"},
    {Stage::Device, "device", "launches as functions that drive the units"},
    {Stage::LLVMDialect, "llvm-dialect", "MLIR's LLVM dialect"},
    {Stage::LLVMIR, "llvm-ir", "optimised LLVM IR"},
    {Stage::Assembly, "assembly", "RV32 assembly"},
});

} // namespace hilt
