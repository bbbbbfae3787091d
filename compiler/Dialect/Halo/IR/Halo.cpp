#include "compiler/Dialect/Halo/IR/Halo.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

#include "compiler/Dialect/Halo/IR/HaloDialect.cpp.inc"
#include "compiler/Dialect/Halo/IR/HaloEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloTypes.cpp.inc"

#define GET_OP_CLASSES
#include "compiler/Dialect/Halo/IR/HaloOps.cpp.inc"

namespace hilt::halo {

using stencil::Box;
using stencil::Point;

void HaloDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "compiler/Dialect/Halo/IR/HaloAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "compiler/Dialect/Halo/IR/HaloTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "compiler/Dialect/Halo/IR/HaloOps.cpp.inc"
      >();
}

bool isAddressable(const Box &box) {
  return *llvm::min_element(box.lower) >= -MaxCoordinate &&
         *llvm::max_element(box.upper) <= MaxCoordinate;
}

void Ghosts::include(ArrayRef<int64_t> offset) {
  for (auto [axis, distance] : llvm::enumerate(offset)) {
    below[axis] = std::max(below[axis], -distance);
    above[axis] = std::max(above[axis], distance);
  }
}

//===----------------------------------------------------------------------===//
// PartitionAttr
//===----------------------------------------------------------------------===//

LogicalResult
PartitionAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                      stencil::BoundsAttr domain, ArrayRef<int64_t> axes,
                      ArrayRef<int64_t> tiles) {
  if (axes.size() != 2 || tiles.size() != 2)
    return emitError() << "expected an axis and a count for the mesh's columns "
                          "and for its rows";
  Box box = domain.getBox();
  if (!isAddressable(box))
    return emitError() << "the domain has a coordinate beyond "
                       << MaxCoordinate;

  Point room = box.getShape();
  for (auto [axis, count] : llvm::zip_equal(axes, tiles)) {
    if (axis < 0 || axis >= box.getRank())
      return emitError() << "the domain has no axis " << axis;
    if (count < 1 || count > room[axis])
      return emitError() << "expected from 1 to " << box.getSize(axis)
                         << " cells on axis " << axis;
    room[axis] /= count;
  }
  return success();
}

int64_t PartitionAttr::getNumCells(unsigned axis) const {
  int64_t cells = 1;
  for (auto [cut, count] : llvm::zip_equal(getAxes(), getTiles()))
    if (cut == axis)
      cells *= count;
  return cells;
}

Point PartitionAttr::getCrossing(ArrayRef<int64_t> offset) const {
  Point crossing(offset.size(), 0);
  for (int64_t axis : getAxes())
    if (cuts(axis))
      crossing[axis] = offset[axis];
  return crossing;
}

bool PartitionAttr::keepsAdjacent(ArrayRef<int64_t> offset) const {
  Box domain = getDomain().getBox();
  Point crossing = getCrossing(offset);
  for (auto [axis, distance] : llvm::enumerate(crossing))
    if (std::abs(distance) > domain.getSize(axis) / getNumCells(axis))
      return false;
  return llvm::count_if(crossing, [](int64_t d) { return d != 0; }) <= 1;
}

Point PartitionAttr::getLargestShare(const Box &box,
                                     const Ghosts &ghosts) const {
  Box domain = getDomain().getBox();
  Point largest(getRank(), 0);
  for (unsigned axis = 0; axis < getRank(); ++axis) {
    int64_t cells = getNumCells(axis);
    auto getCut = [&](int64_t cell) {
      return domain.lower[axis] +
             getPartBegin(cell, domain.getSize(axis), cells);
    };
    for (int64_t cell = 0; cell < cells; ++cell) {
      int64_t lower = box.lower[axis];
      int64_t upper = box.upper[axis];
      if (cell > 0)
        lower = std::max(lower, getCut(cell) - ghosts.below[axis]);
      if (cell + 1 < cells)
        upper = std::min(upper, getCut(cell + 1) + ghosts.above[axis]);
      largest[axis] = std::max(largest[axis], upper - lower);
    }
  }
  return largest;
}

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
  unsigned rank = getPartition().getRank();
  if (type.getRank() != rank || getGhostsBelow().size() != rank ||
      getGhostsAbove().size() != rank)
    return emitOpError() << "expects a field and ghosts of the partition's "
                            "rank, "
                         << rank;
  if (!type.getElementType().isIntOrFloat())
    return emitOpError() << "cannot hold " << type.getElementType();
  if (!isAddressable(getWindow()))
    return emitOpError() << "has a coordinate beyond " << MaxCoordinate;
  if (failed(verifyWithin(*this, getWindow(), type)))
    return failure();
  return verifyLaunch(*this, getPartition());
}

Ghosts BlockOp::getGhosts() {
  Ghosts ghosts;
  llvm::copy(getGhostsBelow(), ghosts.below.begin());
  llvm::copy(getGhostsAbove(), ghosts.above.begin());
  return ghosts;
}

MemRefType BlockOp::getBufferType() {
  return device::getScratchpadType(
      getPartition().getLargestShare(getWindow(), getGhosts()),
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
  unsigned last = getBound().size() - 1;
  return getAxis() == last && last > 0 ? last - 1 : last;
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
  properties.partition = partition;
  properties.chunks = builder.getIntegerAttr(builder.getI32Type(), chunks);
  if (commutes)
    properties.commutes = builder.getUnitAttr();

  Block &chunk = state.addRegion()->emplaceBlock();
  for (Type type : getChunkArgumentTypes(faces))
    chunk.addArgument(type, state.location);
  state.addRegion()->emplaceBlock();
}

LogicalResult ExchangeOp::verify() {
  if (getFaces().empty())
    return emitOpError() << "expects a face";
  SmallVector<FaceOp> faces;
  for (Value operand : getFaces()) {
    auto face = operand.getDefiningOp<FaceOp>();
    if (!face)
      return emitOpError() << "expects results of halo.face";
    if (!getPartition().cuts(face.getAxis()))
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
  auto arguments = getChunkBlock()->getArguments().slice(size_t{3} * face);
  return {arguments[0], arguments[1], arguments[2]};
}

FaceOp ExchangeOp::getFace(unsigned face) {
  return getFaces()[face].getDefiningOp<FaceOp>();
}

} // namespace hilt::halo
