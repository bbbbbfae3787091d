// The stream dialect: processes that run at once, joined by FIFOs.
#pragma once

#include "compiler/Dialect/Stream/IR/Walk.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/MapVector.h"

namespace hilt::stream {

/// Whether `attribute` is a strided layout without a `?`.
bool isStaticLayout(mlir::Attribute attribute);

Walk getWalk(mlir::StridedLayoutAttr layout);
mlir::StridedLayoutAttr getLayout(mlir::MLIRContext *context, const Walk &walk);

/// The bytes of an element of a flow or a memref.
int64_t getElementBytes(mlir::Value value);

} // namespace hilt::stream

#include "compiler/Dialect/Stream/IR/StreamDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Stream/IR/StreamAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Stream/IR/StreamTypes.h.inc"

#define GET_OP_CLASSES
#include "compiler/Dialect/Stream/IR/StreamOps.h.inc"

namespace hilt::stream {

/// The element type of a flow or a memref, or the type of a scalar.
mlir::Type getElementType(mlir::Value value);

/// The FIFOs of all graphs that the module has or had.
llvm::SmallVector<RecordAttr> getRecords(mlir::ModuleOp module);
void setRecords(mlir::ModuleOp module, llvm::ArrayRef<mlir::Attribute> records);

/// The ops of one kind in a graph, in their order.
template <typename Op>
llvm::SmallVector<Op> getAll(GraphOp graph) {
  return llvm::to_vector(graph.getOps<Op>());
}

} // namespace hilt::stream
