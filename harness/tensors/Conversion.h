// Gives a file's values the element type that a kernel has.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/Support/Error.h"

namespace hilt {

/// Converts a dense tensor if no value changes, and returns a remark that says
/// so. F64 is also rounded to F32, unless a number would become infinite. The
/// error is Status::Invalid, and names the first element that is to blame.
llvm::Expected<std::string> convertElements(Tensor &tensor,
                                            ElementType element);

/// Takes unsigned integers for the signless ones of their width, bit for bit.
/// The remark is empty if no value turns negative.
std::string reinterpretAsSignless(Tensor &tensor, ElementType element);

} // namespace hilt
