// Which elements the rest of a kernel needs, at a point of a walk from its end
// to its start.
#pragma once

#include "compiler/Analysis/Views.h"

namespace hilt {

/// Points are indices of an array; those of a stencil temp, coordinates.
struct Demand {
  void add(const Demand &other);
  Demand intersect(const Box &box) const;
  Demand map(llvm::function_ref<Box(const Box &)> getImage) const;
  PointSet getPoints() const;
  bool isEmpty() const { return kept.isEmpty() && read.isEmpty(); }
  bool operator==(const Demand &) const = default;

  /// Must be in global memory when the kernel ends.
  PointSet kept;
  /// Must be read by a computation.
  PointSet read;
};

/// Where it cannot follow a kernel it needs less, never more.
class Demands {
public:
  using State = llvm::DenseMap<mlir::Value, Demand>;

  /// Each of these takes a tensor, a temp, or a view of a buffer.
  void need(mlir::Value array, const Demand &demand);
  void keepWhole(mlir::Value array);

  /// Removes and returns the demand on a tensor or a temp, as its definition
  /// meets it.
  Demand take(mlir::Value array);
  /// Likewise for the part of a buffer that a write meets.
  Demand overwrite(mlir::Value buffer, const Box &box);

  /// Gives up on `buffer`, on whatever `op` may write, or on everything.
  void forget(mlir::Value buffer);
  void forgetWrites(mlir::Operation *op);
  void forgetAll() { state.clear(); }

  /// Passes the demand on the result of a cast, slice, pad, concat or reshape
  /// of tensors to its operands, and says whether `op` is one.
  bool passThroughTensorOp(mlir::Operation *op);

  const State &getState() const { return state; }

  ViewResolver views;

private:
  void passToPart(Demand &whole, const Slice &slice, mlir::Value part);
  void passThroughReshape(const Demand &demand, mlir::Value result,
                          mlir::Value source);

  /// Holds no empty demand, and of a buffer only the root.
  State state;
};

} // namespace hilt
