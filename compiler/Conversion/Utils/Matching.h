// What a linalg op computes, judged by its maps, iterators and body.
#pragma once

#include "compiler/Conversion/Utils/Overlaps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/Error.h"

#include <array>
#include <optional>

namespace hilt::offload {

/// An operand, and its indices at each point of some loops.
struct Access {
  bool operator==(const Access &) const = default;

  mlir::Value value;
  mlir::AffineMap map;
};

Access getAccess(mlir::linalg::LinalgOp op, mlir::OpOperand *operand);
/// `access`, over the loops of the op that has `there` where its own op has
/// `here`. The two are one buffer, and `here` is a permutation.
Access translate(const Access &access, const Access &here, const Access &there);

/// Whether each loop advances the address by a stride of its own, which is
/// not negative unless it `mayReverse`.
bool isStrided(const Access &access, bool mayReverse = false);

/// `target = source` at each point.
struct Move {
  /// Whether the source is a scalar.
  bool isFill() const {
    return !llvm::isa<mlir::MemRefType>(source.value.getType());
  }

  Access source;
  Access target;
};

/// A move that sets all of a buffer before another op uses it.
struct Initializer : Move {
  /// What the elements of `use`, an access to that buffer, start from.
  Access getStart(const Access &use) const {
    return isFill() ? source : translate(source, target, use);
  }

  mlir::linalg::LinalgOp op;
};

struct Factor {
  Access access;
  bool isSigned;
};

/// `sums += factors[0] * factors[1]` at each point, from i8 to i32.
struct Contraction {
  std::array<Factor, 2> factors;
  Access sums;
};

/// The linalg ops on global memory that no launch holds, in order.
llvm::SmallVector<mlir::linalg::LinalgOp> findCandidates(mlir::Operation *root);

/// Nothing unless the op only moves values, and writes each element once.
std::optional<Move> matchMove(mlir::linalg::LinalgOp op);

/// The error is a reason for declineOffload().
llvm::Expected<Contraction> matchContraction(mlir::linalg::LinalgOp op,
                                             const Overlaps &overlaps);

/// The fill or the copy that sets all of `buffer`, if it can be put off until
/// `user`.
std::optional<Initializer> findInitializer(mlir::Operation *user,
                                           mlir::Value buffer,
                                           const Overlaps &overlaps);

} // namespace hilt::offload
