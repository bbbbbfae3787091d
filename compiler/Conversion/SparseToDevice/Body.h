// The body of a traversal, and its combiner, as linalg ops in a launch.
#pragma once

#include "compiler/Conversion/SparseToDevice/Staging.h"

#include "mlir/IR/IRMapping.h"

namespace hilt::sparse {

/// A `linalg.generic` over some entries and the dense loops.
class BodyOp {
public:
  /// Gives an element, in the op's body.
  using Getter = std::function<mlir::Value()>;

  BodyOp(LaunchBuilder &builder, const Traversal &traversal)
      : builder(builder), traversal(traversal) {}

  /// Adds an input with a dimension for the entries, and one for each loop.
  Getter read(mlir::Value view);
  Getter read(const Blocks &blocks) {
    return read(blocks.broadcast(builder, traversal.loops));
  }
  /// Says what stands for one of the body's inputs or coordinates.
  void bind(mlir::Value value, Getter getter) {
    getters[value] = std::move(getter);
  }

  /// Applies the body to `output`. The loops that it lacks are reductions, and
  /// so is the one over the entries if its stride is 0.
  void update(const Blocks &output);
  /// Writes a value of the body, or else its term, for each point.
  void write(const Blocks &output, mlir::Value value = {});

private:
  void build(const Blocks &output,
             llvm::function_ref<mlir::Value(mlir::IRMapping &)> yield);
  mlir::IRMapping cloneBody();

  LaunchBuilder &builder;
  const Traversal &traversal;
  llvm::SmallVector<mlir::Value> views;
  llvm::SmallMapVector<mlir::Value, Getter, 4> getters;
  /// The arguments of the body, while that is built.
  mlir::ValueRange elements;
};

/// Builds `target = combiner(target, source)` on views of one shape. The target
/// may lack some dimensions, which `kept` lists the others of.
void combineViews(mlir::ImplicitLocOpBuilder &builder, const Combiner &combiner,
                  mlir::Value source, mlir::Value target,
                  llvm::ArrayRef<unsigned> kept);
void combineBlocks(mlir::ImplicitLocOpBuilder &builder,
                   const Combiner &combiner, const Blocks &source,
                   const Blocks &target);
void copyBlocks(mlir::ImplicitLocOpBuilder &builder, const Blocks &source,
                const Blocks &target);
void fillBlocks(mlir::ImplicitLocOpBuilder &builder, mlir::Value scalar,
                const Blocks &target);

} // namespace hilt::sparse
