// What a nest of the sparsifier's loops does, if it follows one sparse tensor.
#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace hilt::sparse {

/// An array with `width` words for each position of a level.
struct IndexArray {
  mlir::Value buffer;
  int64_t width = 1;
};

/// Each position of a level has a range of positions in the next, as a row has
/// entries. The positions of the last level are the *entries*. Singleton levels
/// count as part of the one above, and dense levels below all others as loops.
struct Level {
  bool isDense() const { return !starts.buffer; }

  /// Where the range of each position of the level above starts.
  IndexArray starts;
  /// Of each range, if the level is dense.
  int64_t size = 0;
  /// Of all its positions. A guess unless it `isCounted`.
  int64_t count = 0;
  bool isCounted = false;
  /// So many coordinates together tell the positions of a range apart.
  unsigned numCoordinates = 1;
};

struct Coordinate {
  unsigned level;
  /// Without a buffer, it is the position's place in its range.
  IndexArray array;
  int64_t column = 0;
};

/// A coordinate or a loop, by its number, and how it moves an address.
struct Axis {
  unsigned number;
  /// 0 if unknown.
  int64_t size;
  int64_t stride;
};

/// The elements of a buffer that the points of a traversal touch.
struct Operand {
  mlir::Type getElementType() const {
    return llvm::cast<mlir::MemRefType>(buffer.getType()).getElementType();
  }
  /// 0 for a loop that does not move it.
  int64_t getLoopStride(unsigned loop) const;
  /// The elements of one position, and those of all coordinates.
  int64_t countBlock() const;
  int64_t countTable() const;

  mlir::Value buffer;
  int64_t offset = 0;
  /// The deepest that moves the address, if any does.
  std::optional<unsigned> level;
  /// Unless 0, the address advances by this from each position to the next.
  int64_t positionStride = 0;
  /// Without a `positionStride`, or beside it.
  llvm::SmallVector<Axis, 2> coordinates;
  llvm::SmallVector<Axis, 2> loops;
};

/// An associative and commutative op, unless it has no identity.
struct Combiner {
  explicit operator bool() const { return identity != nullptr; }
  mlir::Value apply(mlir::ImplicitLocOpBuilder &builder, mlir::Value a,
                    mlir::Value b) const;

  mlir::StringAttr name;
  mlir::TypedAttr identity;
};

/// `output = body(output, inputs)` for each entry, and each step of some dense
/// loops.
struct Traversal {
  /// The ops and values of the nest that make up the body.
  struct Body {
    /// Each after those that it uses.
    llvm::SmallVector<mlir::Operation *> ops;
    /// The element of each input.
    llvm::SmallVector<mlir::Value> inputs;
    /// Those that it uses as numbers, by their own. Only dense levels have any.
    llvm::SmallVector<std::pair<unsigned, mlir::Value>> coordinates, loops;
    /// The output's old element, or null, and its new one.
    mlir::Value accumulator, result;
    /// With a combiner, what it adds to the accumulator, or subtracts.
    mlir::Value term;
    bool subtracts = false;
  };

  unsigned getLastLevel() const { return levels.size() - 1; }
  int64_t countPoints() const { return llvm::product_of(loops); }
  /// Whether several entries may meet in one element of the output.
  bool reducesEntries() const {
    return !ownsOutput || output.level != getLastLevel();
  }

  mlir::Operation *root = nullptr;
  llvm::SmallVector<Level, 3> levels;
  llvm::SmallVector<Coordinate, 3> coordinates;
  /// Their sizes.
  llvm::SmallVector<int64_t> loops;

  llvm::SmallVector<Operand> inputs;
  /// Has no buffer if the output is the one result of `root`.
  Operand output;
  /// Whether each position of the output's level has elements of its own.
  bool ownsOutput = false;
  /// If not null, what takes the place of the output's old elements: a scalar,
  /// or a buffer of its layout.
  mlir::Value start;

  Body body;
  /// There is one if it reduces entries.
  Combiner combiner;
};

} // namespace hilt::sparse
