// Random stencil programs, written to be hard to bufferize.
#pragma once

#include <cstdint>
#include <string>

namespace hilt::test {

/// A valid kernel on a few i32 fields, which it loads and stores in any order
/// and under several names, inside and outside loops that permute them. Its
/// applies may be unrolled, read grids of lower rank, and leave points absent.
std::string generateStencilProgram(uint64_t seed);

} // namespace hilt::test
