// Where a program's sections, arguments and results lie, as a linker script.
#pragma once

#include "compiler/CodeGen/Linker.h"

namespace hilt {

/// The script defines it where the constants in global memory end.
inline constexpr llvm::StringLiteral FirstWrittenSymbol = "hilt_data_begin";

struct MemoryLayout {
  /// Gives addresses to the arguments and results that `program` lists. A stack
  /// of unknown depth starts at its least size.
  MemoryLayout(const ObjectCode &object, const MemorySizes &sizes,
               Program &program);

  std::string getScript() const;

  uint64_t heapBytes = 0;
  uint64_t stackBytes = 0;

private:
  uint32_t allocate(llvm::StringRef symbol, uint64_t bytes);

  /// Assignments for the arguments and results.
  std::string symbols;
  /// The first address after them.
  uint64_t globalStart;
};

/// A result is a record of its address and its sizes.
inline uint32_t getRecordBytes(const Binding &result) {
  return (1 + result.type.shape.size()) * sizeof(uint32_t);
}

} // namespace hilt
