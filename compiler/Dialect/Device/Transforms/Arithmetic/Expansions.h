// The rewrites behind --device-expand-ops. They expect to be given only ops
// that the lanes lack, and what they leave may need to be expanded in turn.
#pragma once

#include "mlir/IR/PatternMatch.h"

namespace hilt::device {

/// The transcendental functions of f32.
void populateApproximationPatterns(mlir::RewritePatternSet &patterns);

/// Rounding, classes and constant powers, of f32 and f64.
void populateFloatExpansionPatterns(mlir::RewritePatternSet &patterns);

/// Exact patterns for ops on indices, and on integers of up to 32 bits.
void populateIntegerExpansionPatterns(mlir::RewritePatternSet &patterns);

/// Computes in f64 what `body` computes in i64, wherever the values are sure to
/// be small enough for that to be exact. Leaves the old ops, dead.
void emulateWideIntegers(mlir::Block &body);

/// Rounds to small integers, as in requantisation, by one or three ops where
/// the expansion of `roundeven` takes eight. Leaves the old ops, dead.
void shortenRequantizations(mlir::Block &body);

} // namespace hilt::device
