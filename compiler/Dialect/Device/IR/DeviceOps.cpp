#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler/Dialect/Device/IR/DeviceOps.cpp.inc"

namespace hilt::device {

//===----------------------------------------------------------------------===//
// The mesh
//===----------------------------------------------------------------------===//

void LaunchOp::build(OpBuilder &builder, OperationState &state,
                     unsigned columns, unsigned rows) {
  auto &properties = state.getOrAddProperties<Properties>();
  properties.columns = builder.getI32IntegerAttr(static_cast<int>(columns));
  properties.rows = builder.getI32IntegerAttr(static_cast<int>(rows));
  Type index = builder.getIndexType();
  state.addRegion()->emplaceBlock().addArguments(
      {index, index}, {state.location, state.location});
}

LogicalResult LaunchOp::verify() {
  Type index = IndexType::get(getContext());
  if (!llvm::equal(getBody()->getArgumentTypes(), std::array{index, index}))
    return emitOpError("expects the tile's column and row as two block "
                       "arguments of type index");
  if ((*this)->getParentOfType<LaunchOp>())
    return emitOpError("cannot be nested in another launch");
  return success();
}

LogicalResult
LaunchFuncOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  auto callee = symbolTable.lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getCalleeAttr());
  if (!callee)
    return emitOpError() << getCalleeAttr() << " is not a function";
  SmallVector<Type> inputs(2, IndexType::get(getContext()));
  llvm::append_range(inputs, getArguments().getTypes());
  auto expected = FunctionType::get(getContext(), inputs, {});
  if (callee.getFunctionType() != expected)
    return emitOpError("expects a function of type ")
           << expected << ", got " << callee.getFunctionType();
  return success();
}

//===----------------------------------------------------------------------===//
// Streams and transfers
//===----------------------------------------------------------------------===//

void StreamViewOp::build(OpBuilder &builder, OperationState &state,
                         unsigned stream, Type element,
                         ArrayRef<OpFoldResult> sizes) {
  auto [shape, dynamicSizes] = decomposeMixedValues(sizes);
  build(builder, state,
        MemRefType::get(shape, element, MemRefLayoutAttrInterface(),
                        StreamAttr::get(builder.getContext(), stream)),
        dynamicSizes);
}

LogicalResult StreamViewOp::verify() {
  if (!getType().getLayout().isIdentity())
    return emitOpError("expects a type without a layout");
  if (getDynamicSizes().size() != getType().getNumDynamicDims())
    return emitOpError("expects ")
           << getType().getNumDynamicDims() << " dynamic sizes, got "
           << getDynamicSizes().size();
  return success();
}

template <typename TransferOp>
static LogicalResult verifyTransfer(TransferOp op) {
  MemRefType source = op.getSource().getType();
  MemRefType target = op.getTarget().getType();
  if (source.getElementType() != target.getElementType() ||
      failed(verifyCompatibleShape(source, target)))
    return op.emitOpError("expects one shape and element type, got ")
           << source << " and " << target;
  if (isGlobal(source) && isGlobal(target))
    return op.emitOpError("cannot have both ends in global memory");
  if (op.getPeers() && (isGlobal(source) || isGlobal(target)))
    return op.emitOpError("cannot have both peers and an end in global memory");
  if (op.getArrival() && isGlobal(target))
    return op.emitOpError("cannot count arrivals in global memory");
  return success();
}

LogicalResult CopyOp::verify() { return verifyTransfer(*this); }

LogicalResult DmaOp::verify() {
  for (MemRefType type : {getSource().getType(), getTarget().getType()})
    if (type.getRank() != 1 || !type.isLastDimUnitStride())
      return emitOpError("expects views of rank 1 and stride 1, got ") << type;
  return verifyTransfer(*this);
}

void PipelineOp::build(OpBuilder &builder, OperationState &state, Value count,
                       unsigned slices, bool overlapped, TypeRange buffers) {
  state.addOperands(count);
  auto &properties = state.getOrAddProperties<Properties>();
  properties.slices = builder.getI32IntegerAttr(static_cast<int>(slices));
  if (overlapped)
    properties.overlapped = builder.getUnitAttr();

  SmallVector<Type> types(2, builder.getIndexType());
  llvm::append_range(types, buffers);
  SmallVector<Location> locations(types.size(), state.location);
  for (unsigned stage = 0; stage < 3; ++stage)
    state.addRegion()->emplaceBlock().addArguments(types, locations);
}

PipelineOp::Stage::Stage(Region &region)
    : item(region.getArgument(0)), slice(region.getArgument(1)),
      buffers(region.getArguments().drop_front(2)) {}

LogicalResult PipelineOp::verify() {
  SmallVector<Type> types(getLoad().getArgumentTypes());
  auto isBuffer = [](Type type) {
    return isScratchpad(type) && cast<MemRefType>(type).hasStaticShape() &&
           cast<MemRefType>(type).getLayout().isIdentity();
  };
  if (types.size() < 2 || !types[0].isIndex() || !types[1].isIndex() ||
      !llvm::all_of(llvm::drop_begin(types, 2), isBuffer))
    return emitOpError("expects its regions to take an item, a slice, and "
                       "scratchpad buffers of static shape");
  for (Region &region : getOperation()->getRegions())
    if (!llvm::equal(region.getArgumentTypes(), types))
      return emitOpError("expects all its regions to take (") << types << ")";
  return success();
}

//===----------------------------------------------------------------------===//
// Fences
//===----------------------------------------------------------------------===//

void FenceOp::build(OpBuilder &builder, OperationState &state, UnitSet units) {
  SmallVector<int32_t> channels;
  for (unsigned channel : llvm::seq(regmap::NumDmaChannels))
    if (units.contains(UnitSet::channel(channel)))
      channels.push_back(static_cast<int32_t>(channel));
  build(builder, state,
        channels.empty() ? nullptr : builder.getDenseI32ArrayAttr(channels),
        units.contains(UnitSet::vector()), units.contains(UnitSet::crossbars()),
        units.contains(UnitSet::stores()));
}

UnitSet FenceOp::getUnits() {
  UnitSet units = (getVector() ? UnitSet::vector() : UnitSet()) |
                  (getCrossbars() ? UnitSet::crossbars() : UnitSet()) |
                  (getStores() ? UnitSet::stores() : UnitSet());
  for (int32_t channel : getChannels().value_or(ArrayRef<int32_t>()))
    units = units | UnitSet::channel(channel);
  return units;
}

LogicalResult FenceOp::verify() {
  for (int32_t channel : getChannels().value_or(ArrayRef<int32_t>()))
    if (static_cast<uint32_t>(channel) >= regmap::NumDmaChannels)
      return emitOpError("expects channels below ")
             << regmap::NumDmaChannels << ", got " << channel;
  return success();
}

//===----------------------------------------------------------------------===//
// The vector unit
//===----------------------------------------------------------------------===//

static Type getValueType(MLIRContext *context, LaneType type) {
  if (type == LaneType::F32)
    return Float32Type::get(context);
  if (type == LaneType::F64)
    return Float64Type::get(context);
  return IntegerType::get(context, 32);
}

/// The type of the values that an operand gives to a lane or takes from it.
static Type getValueType(Value operand) {
  Type element = getElementTypeOrSelf(operand);
  return isa<FloatType>(element) ? element
                                 : IntegerType::get(operand.getContext(), 32);
}

/// Null if the unit has no such op on that type.
static FunctionType getSignature(MLIRContext *context, VectorKind kind,
                                 LaneType laneType) {
  Type lane = getValueType(context, laneType);
  Type i32 = IntegerType::get(context, 32);
  bool isFloat = isa<FloatType>(lane);
  auto signature = [&](TypeRange sources, Type target, bool exists = true) {
    return exists ? FunctionType::get(context, sources, target) : nullptr;
  };
  switch (kind) {
  case VectorKind::Move:
    return signature(lane, lane);
  case VectorKind::Add:
  case VectorKind::Sub:
  case VectorKind::Mul:
  case VectorKind::Min:
  case VectorKind::Max:
  case VectorKind::And:
  case VectorKind::Or:
  case VectorKind::Xor:
    return signature({lane, lane}, lane);
  case VectorKind::Fma:
    return signature({lane, lane, lane}, lane);
  case VectorKind::Compare:
    return signature({lane, lane}, i32);
  case VectorKind::Select:
    return signature({lane, lane, i32}, lane);
  case VectorKind::ShiftLeft:
  case VectorKind::ShiftRight:
    return signature({lane, lane}, lane, !isFloat);
  case VectorKind::Minimum:
  case VectorKind::Maximum:
  case VectorKind::Div:
    return signature({lane, lane}, lane, isFloat);
  case VectorKind::Sqrt:
    return signature(lane, lane, isFloat);
  case VectorKind::RoundToInt:
  case VectorKind::TruncateToInt:
    return signature(lane, i32, isFloat);
  case VectorKind::FromInt:
    return signature(i32, lane, isFloat);
  case VectorKind::Convert:
    return signature(
        getValueType(context, lane.isF32() ? LaneType::F64 : LaneType::F32),
        lane, isFloat);
  }
  llvm_unreachable("the switch covers every kind");
}

static LogicalResult verifyByteModes(VectorOp op) {
  auto holdsBytes = [](Value operand) {
    return getElementTypeOrSelf(operand).isInteger(8);
  };
  for (int32_t position : op.getSignedSources().value_or(ArrayRef<int32_t>()))
    if (static_cast<size_t>(position) >= op.getSources().size() ||
        !holdsBytes(op.getSources()[position]))
      return op.emitOpError("has no memref of i8 to read as signed at ")
             << position;
  if (op.getSaturation() && !holdsBytes(op.getTarget()))
    return op.emitOpError("can saturate only a target of i8");
  return success();
}

static LogicalResult verifyReduction(VectorOp op) {
  using enum VectorKind;
  if (!llvm::is_contained(
          {Add, Mul, Fma, Min, Max, Minimum, Maximum, And, Or, Xor},
          op.getKind()))
    return op.emitOpError("cannot reduce by ") << stringifyEnum(op.getKind());
  if (!op.getSources().back().getType().isIntOrFloat())
    return op.emitOpError("expects a scalar identity as its last source");
  MemRefType target = op.getTarget().getType();
  if (target.getRank() == 0 || target.getStridesAndOffset().first.back() != 0)
    return op.emitOpError("expects a target whose last stride is 0, got ")
           << target;
  return success();
}

LogicalResult VectorOp::verify() {
  FunctionType expected = getSignature(getContext(), getKind(), getLaneType());
  if (!expected)
    return emitOpError("has no ") << stringifyEnum(getKind()) << " on "
                                  << stringifyEnum(getLaneType());
  auto sources = llvm::map_to_vector(
      getSources(), [](Value source) { return getValueType(source); });
  auto actual =
      FunctionType::get(getContext(), sources, getValueType(getTarget()));
  // A move only copies bits, so it also casts between i32 and f32.
  bool isBitcast = getKind() == VectorKind::Move && sources.size() == 1 &&
                   actual.getResults() == expected.getResults() &&
                   sources.front().getIntOrFloatBitWidth() ==
                       expected.getInput(0).getIntOrFloatBitWidth();
  if (actual != expected && !isBitcast)
    return emitOpError("expects values of ") << expected << ", got " << actual;
  if (getRelation().has_value() != (getKind() == VectorKind::Compare))
    return emitOpError("expects a relation if and only if it compares");

  MemRefType target = getTarget().getType();
  if (target.getRank() > regmap::NumVectorLoops)
    return emitOpError("expects at most ")
           << regmap::NumVectorLoops << " dimensions, got " << target.getRank();
  for (Value operand : getOperands()) {
    auto ramp = operand.getDefiningOp<RampOp>();
    if (ramp && std::ssize(ramp.getSteps()) != target.getRank())
      return emitOpError("expects a ramp with ")
             << target.getRank() << " steps, got " << ramp.getSteps().size();
    auto type = dyn_cast<MemRefType>(operand.getType());
    if (type && !isScratchpad(type) && !isStream(type))
      return emitOpError("reaches only the scratchpad and streams, not ")
             << type;
    if (type && failed(verifyCompatibleShape(type, target)))
      return emitOpError("expects sources shaped like ")
             << target << ", got " << type;
  }
  if (getReduce() && failed(verifyReduction(*this)))
    return failure();
  return verifyByteModes(*this);
}

void VectorOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &source : getSourcesMutable())
    if (isa<MemRefType>(source.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &source);
  effects.emplace_back(MemoryEffects::Write::get(), &getTargetMutable());
  effects.emplace_back(MemoryEffects::Write::get(), UnitsResource::get());
}

bool MoveOp::hasRowsOfOneWord() {
  MemRefType target = getTarget().getType();
  int64_t row = target.getShape().back();
  return ShapedType::isStatic(row) &&
         row * getElementBytes(target) == getWord();
}

LogicalResult MoveOp::verify() {
  if (!llvm::is_contained({1U, 4U, 8U}, getWord()))
    return emitOpError("expects words of 1, 4 or 8 bytes, got ") << getWord();
  MemRefType target = getTarget().getType();
  auto source = dyn_cast<MemRefType>(getSource().getType());
  if (source && (source.getElementType() != target.getElementType() ||
                 failed(verifyCompatibleShape(source, target))))
    return emitOpError("expects one shape and element type, got ")
           << source << " and " << target;
  for (MemRefType type : {source ? source : target, target})
    if (type.getRank() == 0 || !type.isLastDimUnitStride() ||
        !type.getElementType().isIntOrIndexOrFloat())
      return emitOpError("expects contiguous rows of scalars, got ") << type;
  int64_t row = target.getShape().back();
  if (ShapedType::isStatic(row) &&
      row * getElementBytes(target) % getWord() != 0)
    return emitOpError("expects rows of whole words, got ") << target;
  if (target.getRank() - hasRowsOfOneWord() > regmap::NumVectorLoops)
    return emitOpError("needs more than ")
           << regmap::NumVectorLoops << " loops for " << target;
  return success();
}

void MoveOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (isa<MemRefType>(getSource().getType()))
    effects.emplace_back(MemoryEffects::Read::get(), &getSourceMutable());
  effects.emplace_back(MemoryEffects::Write::get(), &getTargetMutable());
  effects.emplace_back(MemoryEffects::Write::get(), UnitsResource::get());
}

LogicalResult GatherOp::verify() {
  MemRefType table = getTable().getType();
  MemRefType target = getTarget().getType();
  if (table.getRank() != 1 || !table.isLastDimUnitStride())
    return emitOpError("expects a table of rank 1 and stride 1, got ") << table;
  if (getValueType(getTable()) != getValueType(getTarget()))
    return emitOpError("cannot put elements of ") << table << " in " << target;
  if (target.getRank() > regmap::NumVectorLoops ||
      failed(verifyCompatibleShape(getIndices().getType(), target)))
    return emitOpError("expects indices and a target of one shape, with at "
                       "most ")
           << regmap::NumVectorLoops << " dimensions";
  return success();
}

//===----------------------------------------------------------------------===//
// Crossbars
//===----------------------------------------------------------------------===//

static LogicalResult verifyContiguousRows(Operation *op, MemRefType type) {
  if (!type.isLastDimUnitStride())
    return op->emitOpError("expects contiguous rows, got ") << type;
  return success();
}

LogicalResult CrossbarProgramOp::verify() {
  return verifyContiguousRows(*this, getWeights().getType());
}

LogicalResult CrossbarMultiplyOp::verify() {
  MemRefType inputs = getInputs().getType();
  MemRefType sums = getSums().getType();
  if (failed(verifyCompatibleDims({inputs.getDimSize(0), sums.getDimSize(0)})))
    return emitOpError("expects a row of sums for each of ")
           << inputs.getDimSize(0) << " inputs, got " << sums.getDimSize(0);
  return success(succeeded(verifyContiguousRows(*this, inputs)) &&
                 succeeded(verifyContiguousRows(*this, sums)));
}

} // namespace hilt::device
