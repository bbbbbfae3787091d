// How a sparse tensor is stored, without MLIR.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace hilt {

/// One level of a `#sparse_tensor.encoding`.
struct SparseLevel {
  enum class Kind { Dense, Compressed, LooseCompressed, Singleton };

  bool hasPositions() const {
    return kind == Kind::Compressed || kind == Kind::LooseCompressed;
  }
  int64_t getCoordinate(int64_t index) const {
    return modulus != 0 ? index % modulus : index / divisor;
  }
  /// The last block may reach beyond the shape.
  int64_t getSize(llvm::ArrayRef<int64_t> shape) const {
    return modulus != 0 ? modulus : (shape[dimension] + divisor - 1) / divisor;
  }
  bool operator==(const SparseLevel &) const = default;

  Kind kind = Kind::Dense;
  unsigned dimension = 0;
  /// Of a level that counts blocks, and of one that counts within them.
  int64_t divisor = 1;
  int64_t modulus = 0;
  bool isUnique = true;
  bool isOrdered = true;
  /// A singleton's coordinates alternate with those of the level above.
  bool isInterleaved = false;
};

/// One of the arrays that make up a sparse tensor.
struct SparseField {
  enum class Kind { Positions, Coordinates, Values };

  Kind kind;
  unsigned level;
  /// How many levels take turns in an array of coordinates.
  unsigned width = 1;
};

struct SparseFormat {
  /// In the order of MLIR's storage layout.
  llvm::SmallVector<SparseField> getFields() const;
  /// The level after the singletons that follow `level`.
  unsigned skipSingletons(unsigned level) const;
  /// Whether zeros are stored to fill the dense levels below the last other.
  bool isPadded() const {
    return levels.back().kind == SparseLevel::Kind::Dense;
  }
  bool operator==(const SparseFormat &) const = default;

  llvm::SmallVector<SparseLevel, 0> levels;
  /// 0 stands for `index`.
  unsigned positionBits = 0;
  unsigned coordinateBits = 0;
};

/// How full a sparse tensor is. That is all that the compiler knows of it.
struct Occupancy {
  bool operator==(const Occupancy &) const = default;

  /// For each level, how many positions it stores.
  llvm::SmallVector<int64_t, 0> positions;
  /// For each level, how many distinct coordinates the entries have down to it.
  /// The last is the number of entries.
  llvm::SmallVector<int64_t, 0> prefixes;
  /// For each dimension, at how many indices there is an entry.
  llvm::SmallVector<int64_t, 0> indices;
};

} // namespace hilt
