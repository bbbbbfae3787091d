// What a layout costs, for choosing between several.
#pragma once

#include "compiler/Conversion/StencilToDevice/Layout.h"
#include "compiler/Conversion/StencilToDevice/Resources.h"

namespace hilt::halo {

/// A rough count of the cycles that the busiest tile takes.
double estimateCycles(const Layout &layout, const Resources &resources);

} // namespace hilt::halo
