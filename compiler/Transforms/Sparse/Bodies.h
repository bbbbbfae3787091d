// How the sparsifier reads the body of a generic op with one result.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt {

/// Whether the body asks which entries are stored, and so has no dense meaning.
bool hasSemiring(mlir::linalg::GenericOp op);

/// Whether the sparsifier can tell what the body gives for a missing entry.
bool hasKnownBody(mlir::linalg::GenericOp op);

/// Whether the result has entries only where the destination has.
bool keepsPattern(mlir::linalg::GenericOp op);

/// Whether the body only adds terms to the destination's element, so that the
/// element stays where they are zero.
bool onlyAccumulates(mlir::linalg::GenericOp op);

/// Whether the loops would skip the points at which no sparse input has an
/// entry.
bool visitsOnlyEntries(mlir::linalg::GenericOp op);

/// Whether the body joins a sparse operand with a term that is constant along
/// one of its dimensions, as in `a[i, j] + bias[j]`.
bool joinsBroadcast(mlir::linalg::GenericOp op);

} // namespace hilt
