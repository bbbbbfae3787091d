// The fewest cycles in which a configuration can do some work.
#pragma once

#include "compiler/Analysis/Work.h"
#include "compiler/Target/Config.h"

namespace hilt {

/// The time of the scarcest resource at its peak rate: the lanes and cores, the
/// crossbars, global memory, or the links to it.
uint64_t getBoundCycles(const Work &work, const Config &config);
/// The least of those of a kernel's forms.
uint64_t getBoundCycles(llvm::ArrayRef<Work> forms, const Config &config);

} // namespace hilt
