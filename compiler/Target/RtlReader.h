// Reads the [rtl] table of a target file.
#pragma once

#include "compiler/Support/Toml.h"
#include "compiler/Target/RtlSources.h"

namespace hilt {

/// Applies `table` over what `rtl` has inherited.
llvm::Error readRtl(const toml::table &table, RtlSources &rtl);

} // namespace hilt
