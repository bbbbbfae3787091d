// Reads the part of a sweep file that gives a workload's space.
#pragma once

#include "compiler/Support/Toml.h"
#include "tuner/Space.h"

namespace hilt {

/// Reads the keys `set`, `space` and `constraints` of [chip], unless that is
/// null, and then those of a [[workload]].
llvm::Expected<Space> readSpace(const toml::table *chip,
                                const toml::table &workload,
                                std::shared_ptr<const Target> target);

} // namespace hilt
