// Builds linalg ops on tensors or on memrefs, with one interface for both.
#pragma once

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Builders.h"

namespace hilt {

/// An operand, and its indices at each point of some loops.
struct Indexed {
  static Indexed get(mlir::linalg::LinalgOp op, mlir::OpOperand *operand) {
    return {operand->get(), op.getMatchingIndexingMap(operand)};
  }
  /// Each element once, in row-major order.
  static Indexed getWhole(mlir::Value array);

  mlir::Value value;
  mlir::AffineMap map;
};

/// Gives `op` one more input, and its body the argument that is returned.
mlir::BlockArgument appendInput(mlir::linalg::GenericOp op, Indexed input);

/// Inserts before a linalg op that is being replaced, and makes arrays of the
/// same kind as its operands.
class ArrayBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// Gets an element of each input and then that of the output, and gives the
  /// output's new element. The builder inserts into the body meanwhile.
  using Body = llvm::function_ref<mlir::Value(mlir::ValueRange)>;

  ArrayBuilder(mlir::linalg::LinalgOp op, Listener *listener);

  llvm::SmallVector<mlir::OpFoldResult> getSizes(mlir::Value array);
  /// The trip counts of the loops of the op that is being replaced.
  llvm::SmallVector<mlir::OpFoldResult> getLoopSizes();
  mlir::Value createConstant(mlir::TypedAttr value);

  mlir::Value createEmpty(llvm::ArrayRef<mlir::OpFoldResult> sizes,
                          mlir::Type element);
  mlir::Value createEmptyLike(mlir::Value array, mlir::Type element);
  mlir::Value createFilled(llvm::ArrayRef<mlir::OpFoldResult> sizes,
                           mlir::TypedAttr element);

  /// A linalg.generic that reduces along the loops which do not index `output`.
  /// Gives the array that holds the result.
  mlir::Value createGeneric(llvm::ArrayRef<Indexed> inputs, Indexed output,
                            Body body);
  /// Folds `array` along all axes but `keptAxes`, beginning with `start`.
  mlir::Value createReduction(mlir::Value array,
                              llvm::ArrayRef<unsigned> keptAxes,
                              mlir::TypedAttr start, Body body);

  /// Computes an addend from `inputs`, which the loops of the op index though
  /// none of its reductions, and adds it to what the op's output began with.
  /// Gives the op's new results.
  llvm::SmallVector<mlir::Value> accumulate(llvm::ArrayRef<Indexed> inputs,
                                            Body addend);

private:
  mlir::linalg::LinalgOp op;
  bool onTensors;
};

} // namespace hilt
