// The body of a linalg op as a list of tasks for the lanes and the core.
#pragma once

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace hilt::device {

/// A task runs over a whole piece of the points, from places to places.
struct Task {
  struct Uniform {
    mlir::OpFoldResult value;
  };
  /// A memref of the linalg op.
  struct Operand {
    bool holdsWords() const {
      return element.isIndex() || element.isInteger(32);
    }

    unsigned number;
    mlir::Type element;
    /// What its bytes are extended from, or saturated to. Without one they are
    /// extended with zeros, or truncated.
    std::optional<Saturation> range = {};
  };
  /// A linalg.index, by its column in the LoopNest.
  struct Coordinate {
    unsigned column;
  };
  /// Temporaries with one number are the same memory.
  struct Temporary {
    unsigned number;
    mlir::Type element;
  };
  using Place = std::variant<Uniform, Operand, Coordinate, Temporary>;

  struct Descriptor {
    VectorKind kind;
    LaneType type;
    std::optional<Relation> relation = {};
    /// As for device.vector.
    bool reduces = false;
  };
  /// Looks its source up.
  struct Gather {
    mlir::Value table;
  };
  /// Consecutive ops that the lanes lack. With none, it moves a value that is
  /// out of their reach.
  struct CoreLoop {
    llvm::SmallVector<mlir::Operation *> ops;
    /// The value in each source, and in each target.
    llvm::SmallVector<mlir::Value> inputs, outputs;
  };

  auto getPlaces() { return llvm::concat<Place>(sources, targets); }
  auto getPlaces() const { return llvm::concat<const Place>(sources, targets); }

  /// At each point it reads all sources before it writes a target.
  std::variant<Descriptor, Gather, CoreLoop> work;
  llvm::SmallVector<Place, 3> sources;
  llvm::SmallVector<Place, 1> targets;
};

/// Calls `visit` on those of `places` that are a `Kind`.
template <typename Kind, typename Places, typename Visit>
void forEachPlace(Places &&places, Visit visit) {
  for (auto &place : places)
    if (auto *kind = std::get_if<Kind>(&place))
      visit(*kind);
}

/// Tasks in their order. Each temporary is written by just one.
struct TaskList {
  /// A temporary for values of `type`.
  Task::Temporary makeTemporary(mlir::Type type);

  std::vector<Task> tasks;
  unsigned numTemporaries = 0;
};

/// Gives each op of the body tasks of its own, and ends with one move to each
/// output. The uniform ops of `op` must be hoisted.
TaskList listTasks(mlir::linalg::LinalgOp op);

/// Merges tasks of a list from listTasks, where one descriptor does what
/// several did, and lets tasks write the outputs in place of the final moves.
void shortenTasks(TaskList &list, size_t numOutputs);

} // namespace hilt::device
