// What a graph reads and writes of global memory.
#pragma once

#include "compiler/Dialect/Stream/IR/Stream.h"

namespace hilt::stream {

/// The memref or field that `buffer` is a view of, as far back as offsets keep
/// their meaning.
mlir::Value getStorage(mlir::Value buffer);

/// The same, but it stops at the last memref. Any other value is its own.
mlir::Value getWholeMemRef(mlir::Value view);

struct Access {
  static Access of(ReadOp read);
  static Access of(WriteOp write);

  bool isWrite() const { return llvm::isa<WriteOp>(op); }
  /// Whether the ranges of both count from one place, in one element.
  bool sharesStorage(const Access &other) const;
  /// Whether one writes what the other may read or write.
  bool conflictsWith(const Access &other) const;
  /// The stage that is given the elements, or that computes them.
  StageOp getStage() const;

  /// A reader, a writer, or a stage that loads a memref.
  mlir::Operation *op;
  mlir::Value buffer;
  Interval range;
};

llvm::SmallVector<Access> getAccesses(GraphOp graph);

/// Whether one reader of both ranges would save half of the shorter.
bool canShareReader(const Access &a, const Access &b);

/// Whether `graph` could not be put off until after `op`.
bool conflictsWith(GraphOp graph, mlir::Operation *op);

/// Whether `buffer` is of an allocation whose contents nothing reads.
bool isNeverRead(mlir::Value buffer);

} // namespace hilt::stream
