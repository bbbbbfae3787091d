// Evaluates a linalg op on constant tensors.
#pragma once

#include "compiler/Transforms/ConstantArray.h"
#include "compiler/Transforms/Constants/ScalarKernels.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt {

/// Works on a batch of outputs at a time. Each goes through its reductions in
/// the order of the loops, so the results are those of the plain loop nest.
class ConstantEvaluator {
public:
  /// Nothing unless all that the op reads is constant, and all that it does has
  /// a kernel.
  static std::optional<ConstantEvaluator> get(mlir::linalg::LinalgOp op);

  /// A copy's columns would be those of the original.
  ConstantEvaluator(ConstantEvaluator &&) = default;

  /// The distinct elements in the largest array that the op reads.
  int64_t getLargestSource() const { return largestSource; }
  /// The scalar operations that run() takes.
  int64_t countSteps() const;

  /// Fails if a value is undefined, which is for the run to report.
  mlir::FailureOr<llvm::SmallVector<mlir::DenseElementsAttr>> run();

private:
  /// What varies with the loops: an operand, or a `linalg.index`.
  struct Stream {
    /// Null for an index.
    const char *data;
    mlir::Type type;
    Column column;
    bool isAccumulator;
    Odometer alongOutputs;
    Odometer alongReductions;
    /// Where the reductions of the present batch begin.
    std::vector<int64_t> indices;
  };
  struct Step {
    ScalarKernel kernel;
    llvm::SmallVector<Column> operands;
    Column result;
  };
  struct Output {
    mlir::Type type;
    Column yielded;
    Column accumulator;
    std::vector<int64_t> staged;
  };

  explicit ConstantEvaluator(mlir::linalg::LinalgOp op);

  Column getColumn(mlir::Value value);
  void addStream(mlir::Value value, const char *data, const Strides &strides);
  mlir::LogicalResult addOperand(mlir::OpOperand *operand);
  mlir::LogicalResult addScalar(mlir::Value value);
  mlir::LogicalResult addStep(mlir::Operation *inner);
  mlir::LogicalResult runBody(size_t count, bool isFirst);

  mlir::linalg::LinalgOp op;
  /// Both have all loops, and a size of 1 for those of the other.
  llvm::SmallVector<int64_t> parallelSizes;
  llvm::SmallVector<int64_t> reductionSizes;
  std::vector<Stream> streams;
  std::vector<Step> steps;
  std::vector<Output> outputs;
  llvm::DenseMap<mlir::Value, std::vector<int64_t>> columns;
  int64_t largestSource = 0;
};

} // namespace hilt
