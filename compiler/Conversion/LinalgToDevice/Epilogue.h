// What happens to the sums of a contraction on their way to global memory.
#pragma once

#include "compiler/Conversion/Utils/Matching.h"

namespace hilt::offload {

/// The products are summed from zero. The epilogue then adds what the sums were
/// to start from, and applies the elementwise op that consumes them, if they
/// are needed nowhere else. All its maps are over the contraction's loops.
class Epilogue {
public:
  Epilogue(mlir::linalg::LinalgOp contraction, const Contraction &match,
           const Overlaps &overlaps, bool takesConsumer);

  const Access &getResult() const { return result; }
  /// The memrefs that it reads.
  llvm::ArrayRef<Access> getOperands() const { return operands; }
  /// Whether the sums are the result as they are.
  bool isEmpty() const { return countOps() == 0 && !consumer; }
  int64_t countOps() const { return numOps; }
  /// The place from which the whole can be computed.
  mlir::Operation *getLastOp() const;

  /// An element of the result, from a sum and an element of each operand.
  mlir::Value build(mlir::OpBuilder &builder, mlir::Value sum,
                    mlir::ValueRange elements) const;
  /// Erases the contraction, and the ops before and after it that are taken.
  void eraseOps();

private:
  void takeInitializer(const Overlaps &overlaps);
  void takeConsumer(const Contraction &match, const Overlaps &overlaps);

  mlir::Operation *contraction;
  mlir::Operation *initializer = nullptr;
  mlir::Operation *consumer = nullptr;

  Access sums, result;
  llvm::SmallVector<Access> operands;
  /// What the sums start from: the first operand, a scalar, or else zero.
  bool startsFromOperand = false;
  mlir::Value startingScalar;
  int64_t numOps = 0;
};

} // namespace hilt::offload
