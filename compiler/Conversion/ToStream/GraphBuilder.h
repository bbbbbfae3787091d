// Builds the graph of one op: its readers, its stage and its writers.
#pragma once

#include "compiler/Conversion/ToStream/Nest.h"

namespace hilt::stream {

/// Whether the stage could give all of its one output's memref, and not only
/// the points of `nest`, if it had a value for the others.
bool canPad(const Nest &nest);

/// Builds it in front of the nest's op, whose rows have been chosen. `padding`
/// is null, or that value.
GraphOp buildGraph(const Nest &nest, llvm::StringRef label, mlir::Value padding,
                   MachineAttr machine);

} // namespace hilt::stream
