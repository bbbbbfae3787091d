// Starts a target of the user's own.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace hilt {

/// Fills `folder`, which must be new or empty, with a target file that extends
/// `parent`, and with copies of the files that declare `modules`, or else of
/// all the RTL. Returns the path of the target file.
llvm::Expected<std::string> createTarget(llvm::StringRef folder,
                                         llvm::StringRef parent,
                                         llvm::ArrayRef<std::string> modules);

} // namespace hilt
