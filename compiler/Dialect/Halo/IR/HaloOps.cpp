#include "compiler/Dialect/Halo/IR/Halo.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler/Dialect/Halo/IR/HaloOps.cpp.inc"

namespace hilt::halo {

using stencil::Box;
using stencil::Point;

/// Checks that `op` is in a launch that has a tile for each cell.
static LogicalResult verifyLaunch(Operation *op, PartitionAttr partition) {
  ArrayRef<int64_t> tiles = partition.getTiles();
  auto launch = op->getParentOfType<device::LaunchOp>();
  if (!launch || launch.getColumns() != tiles[0] ||
      launch.getRows() != tiles[1])
    return op->emitOpError() << "must be inside a launch of " << tiles[0]
                             << " by " << tiles[1] << " tiles";
  return success();
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

/// Checks that `field` has all the points of `box`.
static LogicalResult verifyWithin(Operation *op, const Box &box,
                                  stencil::FieldType field) {
  std::optional<Box> bounds = field.getBounds();
  if (!bounds || bounds->getRank() != box.getRank() || !bounds->contains(box))
    return op->emitOpError() << "names " << box.str() << ", outside " << field;
  return success();
}

LogicalResult BlockOp::verify() {
  stencil::FieldType type = getField().getType();
  Point axes = getAxes();
  if (axes.empty() || axes.front() < 0 ||
      axes.back() >= getPartition().getRank() ||
      llvm::adjacent_find(axes, std::greater_equal<>()) != axes.end())
    return emitOpError() << "must lie along rising axes of the partition";
  if (axes.size() < getPartition().getRank() && !getReadOnly())
    return emitOpError() << "must be read-only, as it is of lower rank";
  size_t rank = axes.size();
  if (type.getRank() != rank || getGhostsBelow().size() != rank ||
      getGhostsAbove().size() != rank)
    return emitOpError() << "expects a field and ghosts of "
                         << (getAlong() ? "rank " : "the partition's rank, ")
                         << rank;
  if (!type.getElementType().isIntOrFloat())
    return emitOpError() << "cannot hold " << type.getElementType();
  if (!isAddressable(getWindow()))
    return emitOpError() << "has a coordinate beyond " << MaxCoordinate;
  if (failed(verifyWithin(*this, getWindow(), type)))
    return failure();
  return verifyLaunch(*this, getPartition());
}

Point BlockOp::getAxes() {
  if (std::optional<ArrayRef<int64_t>> along = getAlong())
    return Point(*along);
  return llvm::to_vector_of<int64_t>(llvm::seq(getPartition().getRank()));
}

Ghosts BlockOp::getGhosts() {
  Ghosts ghosts;
  for (auto [axis, below, above] :
       llvm::zip_equal(getAxes(), getGhostsBelow(), getGhostsAbove())) {
    ghosts.below[axis] = below;
    ghosts.above[axis] = above;
  }
  return ghosts;
}

MemRefType BlockOp::getBufferType() {
  Box window = getWindow();
  Point shape;
  for (auto [own, axis] : llvm::enumerate(getAxes()))
    shape.push_back(getPartition().getCuts(axis).getLargestShare(
        window.lower[own], window.upper[own], getGhostsBelow()[own],
        getGhostsAbove()[own]));
  return device::getScratchpadType(shape,
                                   getField().getType().getElementType());
}

LogicalResult LoadOp::verify() {
  return verifyWithin(*this, getRange(), getSource().getType());
}

LogicalResult StoreOp::verify() {
  return verifyWithin(*this, getRange(), getSource().getType());
}

//===----------------------------------------------------------------------===//
// The exchange
//===----------------------------------------------------------------------===//

LogicalResult FaceOp::verify() {
  MemRefType type = getOutgoing().getType();
  size_t rank = type.getRank();
  if (!device::isScratchpad(type))
    return emitOpError() << "must send from the scratchpad";
  if (getSizes().size() != rank || getBound().size() != rank)
    return emitOpError() << "expects " << rank << " sizes and bounds";
  if (getAxis() >= rank)
    return emitOpError() << "has no axis " << getAxis();
  return success();
}

unsigned FaceOp::getChunkAxis() {
  return halo::getChunkAxis(getBound().size(), getAxis());
}

MemRefType FaceOp::getChunkType() {
  return device::getScratchpadType(
      Point(getBound().size(), ShapedType::kDynamic),
      getOutgoing().getType().getElementType());
}

static SmallVector<Type> getChunkArgumentTypes(ArrayRef<FaceOp> faces) {
  SmallVector<Type> types;
  for (FaceOp face : faces) {
    Type index = IndexType::get(face.getContext());
    types.append({face.getChunkType(), index, index});
  }
  return types;
}

void ExchangeOp::build(OpBuilder &builder, OperationState &state,
                       ArrayRef<FaceOp> faces, PartitionAttr partition,
                       unsigned chunks, bool commutes) {
  for (FaceOp face : faces)
    state.addOperands(face.getResult());
  auto &properties = state.getOrAddProperties<Properties>();
  properties.operandSegmentSizes = {static_cast<int32_t>(faces.size()), 0};
  properties.partition = partition;
  properties.chunks = builder.getIntegerAttr(builder.getI32Type(), chunks);
  if (commutes)
    properties.commutes = builder.getUnitAttr();

  Block &chunk = state.addRegion()->emplaceBlock();
  for (Type type : getChunkArgumentTypes(faces))
    chunk.addArgument(type, state.location);
  state.addRegion()->emplaceBlock();
}

static LogicalResult verifyResults(ExchangeOp exchange) {
  YieldOp yield = exchange.getYield();
  TypeRange results = yield ? TypeRange(yield.getResults()) : TypeRange();
  if (results.size() != exchange.getOuts().size() ||
      !exchange.getChunkBlock()->getOps<YieldOp>().empty())
    return exchange.emitOpError()
           << "expects its second region alone to yield, a result for each of "
           << exchange.getOuts().size() << " outs";
  for (auto [result, out] :
       llvm::zip_equal(results, exchange.getOuts().getTypes()))
    if (!device::isScratchpad(result) || !device::isScratchpad(out) ||
        getElementTypeOrSelf(result) != getElementTypeOrSelf(out) ||
        failed(verifyCompatibleShape(result, out)))
      return exchange.emitOpError() << "cannot store " << result << " into "
                                    << out << " within the scratchpad";
  if (yield && llvm::any_of(yield.getResults(), [&](Value result) {
        return result.getParentBlock() == yield->getBlock();
      }))
    return exchange.emitOpError() << "expects results from outside its regions";
  return success();
}

LogicalResult ExchangeOp::verify() {
  if (getFaces().empty() && getOuts().empty())
    return emitOpError() << "expects a face or a result";
  if (failed(verifyResults(*this)))
    return failure();
  SmallVector<FaceOp> faces;
  for (Value operand : getFaces()) {
    auto face = operand.getDefiningOp<FaceOp>();
    if (!face)
      return emitOpError() << "expects results of halo.face";
    if (face.getAxis() >= getPartition().getRank() ||
        !getPartition().cuts(face.getAxis()))
      return emitOpError() << "has a face on axis " << face.getAxis()
                           << ", which is not cut";
    if (llvm::any_of(faces, [&](FaceOp other) {
          return other.getAxis() == face.getAxis() &&
                 other.getSide() == face.getSide();
        }))
      return emitOpError() << "has two faces from one neighbour";
    faces.push_back(face);
  }

  SmallVector<Type> types = getChunkArgumentTypes(faces);
  if (!llvm::equal(getChunkBlock()->getArgumentTypes(), types) ||
      getLocalBlock()->getNumArguments() != 0)
    return emitOpError() << "expects its first region to take (" << types
                         << ") and its second nothing";
  if (getCommutes() && llvm::any_of(*getLocalBlock(), [](Operation &op) {
        return !isPure(&op) && !op.use_empty();
      }))
    return emitOpError() << "cannot commute an op with effects whose result is "
                            "used";
  return verifyLaunch(*this, getPartition());
}

ExchangeOp::Chunk ExchangeOp::getChunk(unsigned face) {
  constexpr size_t ArgumentsPerFace = 3;
  auto arguments =
      getChunkBlock()->getArguments().slice(ArgumentsPerFace * face);
  return {arguments[0], arguments[1], arguments[2]};
}

FaceOp ExchangeOp::getFace(unsigned face) {
  return getFaces()[face].getDefiningOp<FaceOp>();
}

YieldOp ExchangeOp::getYield() {
  Block *block = getLocalBlock();
  return block->empty() ? nullptr : dyn_cast<YieldOp>(block->back());
}

LogicalResult IsBorderOp::verify() {
  return verifyLaunch(*this, getPartition());
}

} // namespace hilt::halo
