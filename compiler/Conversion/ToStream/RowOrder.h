// Orders the loops of a nest, so that its rows go through memory in order.
#pragma once

#include "compiler/Conversion/ToStream/Nest.h"

namespace hilt::stream {

/// Whether the rows of `nest` go through `input` in order. If they do not, the
/// stage has to hold all of it.
bool isReadInOrder(const Nest &nest, const Nest::Operand &input);

/// Puts first the loop that leaves the stage the least to hold.
void chooseRows(Nest &nest);

/// For the crossbars: makes the weights the second input, and puts first a loop
/// that counts input vectors. The error says why that cannot be.
llvm::Error chooseRowsOfProduct(Nest &nest);

} // namespace hilt::stream
