// Work for the vector units as the loops and the operands that a plan speaks
// of.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Gathers.h"
#include "compiler/Conversion/LinalgToDevice/VectorPlan.h"
#include "compiler/Conversion/LinalgToDevice/VectorWork.h"

namespace hilt::offload {

class VectorNest {
public:
  /// Builds the sizes and the strides where `builder` stands.
  VectorNest(mlir::ImplicitLocOpBuilder &builder, const VectorWork &work,
             const Gathers &gathers);

  const VectorProblem &getProblem() const { return problem; }
  const Cursor &getOrigin() const { return nest.getOrigin(); }

  /// The memrefs whose footprints pass through the scratchpads: the outputs,
  /// then the sources of the body and of the initialisers, and last the tables.
  llvm::ArrayRef<Access> getOperands() const { return moved; }
  unsigned findSource(const Access &source) const;
  unsigned getFirstTable() const { return moved.size() - numTables; }

  /// The place among the problem's loops of a loop of the op that the body
  /// needs the index of. Nothing if it has one step.
  std::optional<unsigned> findLoop(unsigned original) const;

private:
  void describeLoops(const VectorWork &work, const Gathers &gathers);
  void describeOperands(const VectorWork &work);

  size_t numOutputs;
  size_t numTables;
  llvm::SmallVector<Access> moved;
  LoopNest nest;
  VectorProblem problem;
  llvm::SmallDenseMap<unsigned, unsigned> loopOfIndex;
};

} // namespace hilt::offload
