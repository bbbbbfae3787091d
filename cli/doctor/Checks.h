// The doctor's checks. None changes a database or builds a model.
#pragma once

#include "cli/doctor/Finding.h"
#include "compiler/Support/Tools.h"

#include <vector>

namespace hilt {

/// hilt's own version and files, and the programs that it runs. Each program is
/// tried on a small job in `scratch`, where the C++ compiler's leaves a shared
/// library of the name ProbeLibrary.
std::vector<Finding> checkTools(const TemporaryFolder &scratch);
constexpr llvm::StringLiteral ProbeLibrary = "probe.so";

/// Whether models can be stored and locked there, and, if `library` exists,
/// loaded.
Finding checkCache(llvm::StringRef library);

/// Whether the file is a sound database that a sweep can add to, or else can be
/// created.
Finding checkDatabase(llvm::StringRef path);

} // namespace hilt
