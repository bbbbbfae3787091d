// What a program's ELF file says about its addresses.
#pragma once

#include "compiler/Driver/Program.h"

#include <optional>

namespace hilt {

/// The place in the source that the instruction at `pc` comes from, if the
/// program has line tables; or else the runtime's function; or else nothing.
std::string locateInstruction(const Program &program, uint32_t pc);

std::optional<uint32_t> findSymbol(const Program &program,
                                   llvm::StringRef name);

} // namespace hilt
