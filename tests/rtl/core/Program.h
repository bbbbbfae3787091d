// Assembles RV32IMFD test programs, and runs them under QEMU.
#pragma once

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace hilt::test {

struct Program {
  static constexpr uint32_t TextBase = 0x0100'0000;
  static constexpr uint32_t DataBase = 0x1000'0000;

  /// `source` starts in .text, and so does the program.
  static llvm::Expected<Program> assemble(const std::string &source);

  /// What the program writes to standard output as a Linux process.
  llvm::Expected<std::vector<uint8_t>> runUnderQemu() const;
  /// conda-forge has none for RISC-V.
  static bool hasQemu();

  std::string elf;
  std::vector<uint8_t> text;
  std::vector<uint8_t> data;
};

} // namespace hilt::test
