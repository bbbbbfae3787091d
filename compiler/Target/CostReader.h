// Reads the [costs] table of a target file.
#pragma once

#include "compiler/Support/Toml.h"
#include "compiler/Target/Target.h"

namespace hilt {

/// Applies `table`, key by key, over the costs that `target` has inherited.
llvm::Error readCosts(const toml::table &table, Target &target);

} // namespace hilt
