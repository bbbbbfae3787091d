// The order in which the lanes and the core compute an elementwise body, and
// where they keep its values.
#pragma once

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt::device {

/// Moves the ops that give the same result at all points in front of `op`, and
/// erases those that give nothing of use.
void hoistUniformOps(mlir::linalg::LinalgOp op);

/// Whether `value` is the same at all points of the body that uses it, once
/// that body's uniform ops are hoisted.
bool isUniform(mlir::Value value);

/// A list of tasks, each of which runs over a whole piece of the points.
struct BodySchedule {
  struct Uniform {
    mlir::OpFoldResult value;
  };
  /// A memref of the linalg op.
  struct Operand {
    unsigned number;
  };
  struct Index {
    unsigned dimension;
  };
  /// Temporaries with one number and one size of element are the same memory.
  struct Temporary {
    unsigned number;
    mlir::Type element;
  };
  using Place = std::variant<Uniform, Operand, Index, Temporary>;

  struct Descriptor {
    VectorKind kind;
    LaneType type;
    std::optional<Relation> relation;
  };
  /// Consecutive ops that the lanes lack.
  struct CoreLoop {
    llvm::SmallVector<mlir::Operation *> ops;
    /// The value in each source, and in each target.
    llvm::SmallVector<mlir::Value> inputs, outputs;
  };
  /// At each point it reads all sources before it writes a target.
  struct Task {
    std::variant<Descriptor, CoreLoop> work;
    llvm::SmallVector<Place, 3> sources;
    llvm::SmallVector<Place, 1> targets;
  };

  /// The uniform ops of `op` must be hoisted, and the others be pointwise.
  explicit BodySchedule(mlir::linalg::LinalgOp op);

  /// What all temporaries together take for each point of a piece.
  int64_t getBytesPerPoint() const;
  /// Where `temporary` starts for a piece of one point, in its own elements.
  /// For a larger piece, that times the number of points.
  int64_t getOffset(Temporary temporary) const;

  std::vector<Task> tasks;
  /// How many temporaries there are of each size of element, in bytes.
  llvm::SmallDenseMap<int64_t, unsigned> temporaryCounts;
};

} // namespace hilt::device
