// Which elements the rest of a kernel needs, at a point of a walk from its end
// to its start.
#pragma once

#include "compiler/Analysis/Views.h"

namespace hilt {

/// Points are indices of an array; those of a stencil temp, coordinates.
struct Demand {
  void add(const Demand &other);
  void remove(const Box &box);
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

  /// Passes the demand on a cast, slice or reshape of a tensor to its source.
  void passThroughView(mlir::Operation *op);

  const State &getState() const { return state; }

  ViewResolver views;

private:
  Demand take(mlir::Value root, const Box &box);
  void passThroughReshape(const Demand &demand, mlir::Value result,
                          mlir::Value source);

  /// Holds no empty demand, and of a buffer only the root.
  State state;
};

} // namespace hilt
