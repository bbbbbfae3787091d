// Generates random RV32IMFD programs that leave their whole state in memory.
#pragma once

#include <cstdint>
#include <string>

namespace hilt::test {

/// Assembly for a program that never traps before its first ecall. Every few
/// dozen instructions it appends all registers and fcsr to a log in .data. The
/// ecall is a Linux write of all of .data to standard output.
std::string generateRandomProgram(uint32_t seed);

} // namespace hilt::test
