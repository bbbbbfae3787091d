#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_BINDARGUMENTSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Declares a global that the linker defines.
void declareGlobal(func::FuncOp entry, Location loc, StringRef name,
                   MemRefType type) {
  OpBuilder builder(entry);
  memref::GlobalOp::create(builder, loc, name, /*sym_visibility=*/StringAttr(),
                           type,
                           /*initial_value=*/Attribute(), /*constant=*/false,
                           builder.getI64IntegerAttr(BufferAlignment));
}

LogicalResult bindArgument(func::FuncOp entry, BlockArgument argument) {
  Type type = argument.getType();
  auto declared = dyn_cast<MemRefType>(type);
  ArrayRef<int64_t> shape;
  if (auto given = entry.getArgAttrOfType<DenseI64ArrayAttr>(
          argument.getArgNumber(), ShapeAttrName))
    shape = given.asArrayRef();
  else if (declared)
    shape = declared.getShape();
  if ((!declared && !type.isIntOrIndexOrFloat()) ||
      ShapedType::isDynamicShape(shape))
    return emitError(argument.getLoc(),
                     "expected a scalar or a memref of known shape, but got ")
           << type;
  auto storage = MemRefType::get(shape, getElementType(type));
  if (declared && !memref::CastOp::areCastCompatible(storage, declared))
    return emitError(argument.getLoc(), "the input is ")
           << storage << ", but the kernel uses it as " << type;

  const std::string name = getArgumentSymbol(argument.getArgNumber());
  declareGlobal(entry, argument.getLoc(), name, storage);
  auto builder = ImplicitLocOpBuilder::atBlockBegin(argument.getLoc(),
                                                    argument.getOwner());
  Value value = memref::GetGlobalOp::create(builder, storage, name);
  if (!declared)
    value = memref::LoadOp::create(builder, value, ValueRange());
  else if (declared != storage)
    value = memref::CastOp::create(builder, declared, value);
  argument.replaceAllUsesWith(value);
  return success();
}

/// A row-major buffer with the contents of `value`: itself, if it is one.
Value getContiguous(ImplicitLocOpBuilder &builder, Value value) {
  // Bufferization may cast any strides to the open ones of a row-major type.
  if (auto cast = value.getDefiningOp<memref::CastOp>();
      cast && isa<MemRefType>(cast.getSource().getType()))
    return getContiguous(builder, cast.getSource());
  auto type = dyn_cast<MemRefType>(value.getType());
  if (!type) {
    Value cell =
        memref::AllocOp::create(builder, MemRefType::get({}, value.getType()));
    memref::StoreOp::create(builder, value, cell, ValueRange());
    return cell;
  }
  return hasRowMajorPlace(type)
             ? value
             : createDenseCopy(builder, builder.getLoc(), value);
}

Value getAddress(ImplicitLocOpBuilder &builder, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  Value base = memref::ExtractAlignedPointerAsIndexOp::create(builder, buffer);
  const int64_t offset = type.getStridesAndOffset().second;
  if (offset == 0)
    return base;
  return arith::AddIOp::create(
      builder, base,
      arith::ConstantIndexOp::create(builder,
                                     offset * device::getElementBytes(type)));
}

LogicalResult bindResult(func::FuncOp entry, unsigned index) {
  Type type = entry.getResultTypes()[index];
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer && !type.isIntOrIndexOrFloat())
    return entry.emitError(
               "expected a scalar or a memref as a result, but got ")
           << type;
  const int64_t rank = buffer ? buffer.getRank() : 0;
  auto recordType =
      MemRefType::get({1 + rank}, IndexType::get(entry.getContext()));
  const std::string name = getResultSymbol(index);
  declareGlobal(entry, entry.getLoc(), name, recordType);

  for (auto exit : entry.getOps<func::ReturnOp>()) {
    ImplicitLocOpBuilder builder(exit.getLoc(), exit);
    Value result = getContiguous(builder, exit.getOperand(index));
    SmallVector<Value> words = {getAddress(builder, result)};
    for (int64_t dim = 0; dim < rank; ++dim)
      words.push_back(builder.createOrFold<memref::DimOp>(result, dim));
    Value record = memref::GetGlobalOp::create(builder, recordType, name);
    for (auto [position, word] : llvm::enumerate(words))
      memref::StoreOp::create(builder, word, record,
                              arith::ConstantIndexOp::create(
                                  builder, static_cast<int64_t>(position))
                                  .getResult());
  }
  return success();
}

LogicalResult bind(func::FuncOp entry) {
  for (BlockArgument argument : entry.getArguments())
    if (failed(bindArgument(entry, argument)))
      return failure();
  for (unsigned index = 0; index < entry.getNumResults(); ++index)
    if (failed(bindResult(entry, index)))
      return failure();

  for (auto exit : entry.getOps<func::ReturnOp>())
    exit.getOperandsMutable().clear();
  entry.front().eraseArguments(0, entry.getNumArguments());
  entry.setFunctionType(FunctionType::get(entry.getContext(), {}, {}));
  entry.removeArgAttrsAttr();
  entry.removeResAttrsAttr();
  entry->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  entry.setSymName(MainSymbol);
  entry.setPublic();
  return success();
}

struct BindArgumentsPass final
    : impl::BindArgumentsPassBase<BindArgumentsPass> {
  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry || failed(bind(entry)))
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
