// Colour in reports, for a stream that is a terminal.
#pragma once

#include "compiler/Support/Status.h"

#include "llvm/Support/WithColor.h"

namespace hilt {

/// Colours what is written to the result, for as long as that lives.
inline llvm::WithColor inColor(llvm::raw_ostream &os,
                               llvm::raw_ostream::Colors color) {
  return {os, color, /*Bold=*/true};
}

inline llvm::WithColor inColor(llvm::raw_ostream &os, Status status) {
  if (status == Status::Pass)
    return inColor(os, llvm::raw_ostream::GREEN);
  return inColor(os, status == Status::Infeasible ? llvm::raw_ostream::YELLOW
                                                  : llvm::raw_ostream::RED);
}

} // namespace hilt
