// The walk behind measureWork. It goes backwards through a kernel, and each op
// turns the demands on its results into work and demands on its operands.
#pragma once

#include "compiler/Analysis/BodyCost.h"
#include "compiler/Analysis/Demands.h"
#include "compiler/Analysis/SparseSpace.h"
#include "compiler/Analysis/Variance.h"
#include "compiler/Analysis/Weights.h"
#include "compiler/Analysis/Work.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <map>

namespace hilt {

class WorkCounter {
public:
  explicit WorkCounter(mlir::func::FuncOp entry)
      : entry(entry), variance(entry) {}
  Work measure();

private:
  void visit(mlir::Block &block);
  void visit(mlir::Operation *op);
  void visitLoop(mlir::scf::ForOp loop);
  void visitIteration(mlir::scf::ForOp loop, uint64_t iteration);
  void visitLinalg(mlir::linalg::LinalgOp op);
  void visitSparse(mlir::linalg::LinalgOp op);
  void visitCopy(mlir::Value source, mlir::Value destination,
                 const Demand &demand);
  void visitCopy(mlir::memref::CopyOp op);
  void visitInsert(mlir::tensor::InsertSliceOp op);
  void visitApply(stencil::ApplyOp op);
  void visitCombine(stencil::CombineOp op);
  void visitStore(stencil::StoreOp op);

  void computeLinalgOutput(mlir::linalg::LinalgOp op, mlir::OpOperand &init,
                           const Demand &demand);
  void computeApplyOutput(stencil::ApplyOp op, unsigned index,
                          const PointSet &points);
  const BodyCost &getCost(mlir::linalg::LinalgOp op, mlir::OpOperand *yield);
  const BodyCost &getCost(stencil::ApplyOp op, unsigned index);
  /// Gives how many points differ along some loops.
  using PointCounter = llvm::function_ref<uint64_t(LoopMask)>;
  /// `countPoints` must not count too many, nor `countResults` too few.
  static void addOperations(Work &total, const BodyCost &cost,
                            LoopMask reductions, PointCounter countPoints,
                            PointCounter countResults);
  void countSparseReads(mlir::linalg::LinalgOp op, const SparseSpace &space,
                        const BodyCost &cost, const Demand &demand);
  void countOperations(mlir::Operation *op, const BodyCost &cost,
                       PointSet points, LoopMask reductions = 0);
  void countWrite(mlir::Value array, const PointSet &points);

  static uint64_t getElementBytes(mlir::Value array);
  /// Integers that the kernel computes may be 8-bit values that were widened.
  static bool isNarrow(mlir::Value array);

  /// These two take stencil coordinates.
  void needGrid(mlir::Value grid, const Demand &demand);
  Demand overwriteField(mlir::Value field, const Box &range);

  mlir::func::FuncOp entry;
  Variance variance;
  Demands demands;
  BodyCounter bodies;
  Weights weights;
  /// By the operand of a body's terminator.
  std::map<mlir::OpOperand *, BodyCost> costs;
  llvm::DenseMap<const BodyCost *, PointSet> hoistedPoints;
  /// For an argument, the most bytes that one sparse op reads of it.
  llvm::DenseMap<mlir::Value, uint64_t> sparseReads;

  Work work;
  /// Apart, because it does not recur with the iterations of a loop.
  Work hoistedWork;
  unsigned visits = 0;
};

} // namespace hilt
