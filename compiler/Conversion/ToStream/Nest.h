// A linalg op as loops that walk through flat addresses.
#pragma once

#include "compiler/Conversion/LinalgToDevice/VectorWork.h"
#include "compiler/Dialect/Stream/IR/Stream.h"

namespace hilt::stream {

struct Nest {
  struct Loop {
    int64_t size;
    bool reduces = false;
    /// The op's own number for it, if the body asks for its index.
    std::optional<unsigned> index;
  };

  struct Operand {
    bool isScalar() const {
      return !llvm::isa<mlir::MemRefType>(value.getType());
    }

    /// A scalar, or a memref that is no view of another.
    mlir::Value value;
    Walk walk;
    /// For an input, the argument of the op's body that stands for it.
    mlir::Value element;
  };

  /// The error says why the op cannot be a stage.
  static llvm::Expected<Nest> of(const offload::VectorWork &work);

  llvm::SmallVector<int64_t> getSizes() const;
  /// The positions of the loops that reduce, or of those that do not.
  llvm::SmallVector<unsigned> listLoops(bool reducing) const;
  auto getOperands() { return llvm::concat<Operand>(inputs, outputs); }

  /// Keeps just the loops of `order`, in that order.
  void permute(llvm::ArrayRef<unsigned> order);
  /// Makes one of each two neighbours if a step of the outer is all steps of
  /// the inner, in every operand.
  void mergeLoops();

  mlir::linalg::LinalgOp op;
  /// None runs just once, unless it is the first.
  llvm::SmallVector<Loop> loops;
  /// If a loop reduces, the last are what the outputs start from.
  llvm::SmallVector<Operand, 4> inputs;
  llvm::SmallVector<Operand, 1> outputs;
  /// Whether the loops that reduce must keep their order.
  bool isOrdered = true;
  bool usesCrossbars = false;
};

} // namespace hilt::stream
