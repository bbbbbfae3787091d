#include "compiler/Transforms/ConstantArray.h"

#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/Products.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

#include <cstring>

using namespace mlir;

namespace hilt {

unsigned getStorageBytes(Type element) {
  if (element.isIndex())
    return sizeof(int64_t);
  if (!element.isSignlessIntOrFloat())
    return 0;
  const unsigned bits = element.getIntOrFloatBitWidth();
  return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, bits)
             ? llvm::divideCeil(bits, 8)
             : 0;
}

//===----------------------------------------------------------------------===//
// Strides
//===----------------------------------------------------------------------===//

Strides Strides::getRowMajor(ArrayRef<int64_t> shape) {
  return {0, computeSuffixProduct(shape)};
}

std::optional<Strides> Strides::compose(AffineMap map) const {
  std::vector<SmallVector<int64_t, 8>> rows;
  if (failed(getFlattenedAffineExprs(map, &rows)))
    return std::nullopt;
  Strides result{offset, SmallVector<int64_t>(map.getNumDims())};
  for (auto [row, step] : llvm::zip_equal(rows, steps)) {
    if (row.size() != map.getNumDims() + 1)
      return std::nullopt;
    result.offset += row.back() * step;
    for (auto [total, coefficient] : llvm::zip(result.steps, row))
      total += coefficient * step;
  }
  return result;
}

//===----------------------------------------------------------------------===//
// Finding constants
//===----------------------------------------------------------------------===//

/// Each op of a chain of moves asks about all before it. Constants fold from
/// the chain's start, so a longer one that is still there is hardly constant.
constexpr unsigned MaxMoves = 32;

static std::optional<ConstantArray> viewValue(Value value, unsigned moves);

static std::optional<ConstantArray> viewAttribute(Attribute constant) {
  if (isa<IntegerAttr, FloatAttr>(constant))
    constant = DenseElementsAttr::get(
        RankedTensorType::get({}, cast<TypedAttr>(constant).getType()),
        constant);
  auto elements = dyn_cast<ElementsAttr>(constant);
  if (!elements || !isa<RankedTensorType>(elements.getType()) ||
      getStorageBytes(elements.getElementType()) == 0 || elements.empty())
    return std::nullopt;
  ShapedType type = elements.getShapedType();
  ConstantArray array{.element = type.getElementType(),
                      .shape = llvm::to_vector(type.getShape()),
                      .strides = Strides::getRowMajor(type.getShape())};

  if (auto dense = dyn_cast<DenseElementsAttr>(constant)) {
    // An attribute packs its booleans.
    if (array.element.isInteger(1))
      dense = dense.mapValues(IntegerType::get(type.getContext(), 8),
                              [](const APInt &bit) { return bit.zext(8); });
    array.data = dense.getRawData().data();
    if (dense.isSplat())
      llvm::fill(array.strides.steps, 0);
    return array;
  }
  auto resource = dyn_cast<DenseResourceElementsAttr>(constant);
  if (!resource ||
      std::ssize(resource.getData()) !=
          getSaturatedProduct(array.shape, getStorageBytes(array.element)))
    return std::nullopt;
  array.data = resource.getData().data();
  return array;
}

/// The type of a view says where it lies in the global.
static std::optional<ConstantArray> viewGlobal(Value view, MemRefType type) {
  while (isa_and_present<memref::CollapseShapeOp, memref::ExpandShapeOp,
                         memref::SubViewOp, memref::TransposeOp>(
      view.getDefiningOp()))
    view = view.getDefiningOp()->getOperand(0);
  auto use = view.getDefiningOp<memref::GetGlobalOp>();
  if (!use || !use.getType().getLayout().isIdentity())
    return std::nullopt;
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      use, use.getNameAttr());
  Attribute constant = global ? global.getConstantInitValue() : Attribute();
  std::optional<ConstantArray> array =
      constant ? viewAttribute(constant) : std::nullopt;
  Strides strides;
  if (!array || !type.hasStaticShape() ||
      failed(type.getStridesAndOffset(strides.steps, strides.offset)) ||
      ShapedType::isDynamic(strides.offset) ||
      ShapedType::isDynamicShape(strides.steps))
    return std::nullopt;
  if (array->countDistinct() == 1)
    strides = {0, SmallVector<int64_t>(type.getRank())};
  array->shape.assign(type.getShape().begin(), type.getShape().end());
  array->strides = std::move(strides);
  return array;
}

static std::optional<ConstantArray> viewSlice(tensor::ExtractSliceOp slice,
                                              unsigned moves) {
  if (!slice.getOffsets().empty() || !slice.getSizes().empty() ||
      !slice.getStrides().empty())
    return std::nullopt;
  std::optional<ConstantArray> array = viewValue(slice.getSource(), moves + 1);
  if (!array)
    return std::nullopt;
  const llvm::SmallBitVector dropped = slice.getDroppedDims();
  Strides part{.offset = array->strides.offset};
  for (auto [axis, step] : llvm::enumerate(array->strides.steps)) {
    part.offset += slice.getStaticOffset(axis) * step;
    if (!dropped[axis])
      part.steps.push_back(slice.getStaticStride(axis) * step);
  }
  array->shape = llvm::to_vector(slice.getType().getShape());
  array->strides = std::move(part);
  return array;
}

/// For an op that only moves elements, and writes each of its result once.
static std::optional<ConstantArray> viewMove(linalg::LinalgOp op,
                                             unsigned moves) {
  if (op.getNumDpsInits() != 1 || op.hasDynamicShape() ||
      !op.getIndexingMapsArray().back().isPermutation())
    return std::nullopt;
  Value moved = op.getBlock()->getTerminator()->getOperand(0);
  AffineMap map = AffineMap::get(op.getNumLoops(), 0, op.getContext());
  if (OpOperand *input = getInputOf(op, moved)) {
    moved = input->get();
    map = op.getMatchingIndexingMap(input);
  }
  const std::optional<ConstantArray> source = viewValue(moved, moves + 1);
  if (!source)
    return std::nullopt;
  const std::optional<Strides> strides = source->strides.compose(
      map.compose(inversePermutation(op.getIndexingMapsArray().back())));
  if (!strides)
    return std::nullopt;
  return ConstantArray{source->element,
                       llvm::to_vector(op.getShape(op.getDpsInitOperand(0))),
                       source->data, *strides};
}

/// `moves` counts the ops that have been looked through so far.
static std::optional<ConstantArray> viewValue(Value value, unsigned moves) {
  if (auto type = dyn_cast<ShapedType>(value.getType());
      type &&
      (!type.hasStaticShape() || llvm::is_contained(type.getShape(), 0)))
    return std::nullopt;
  if (auto type = dyn_cast<MemRefType>(value.getType()))
    return viewGlobal(value, type);
  if (Attribute constant; matchPattern(value, m_Constant(&constant)))
    return viewAttribute(constant);
  if (moves == MaxMoves)
    return std::nullopt;
  if (auto slice = value.getDefiningOp<tensor::ExtractSliceOp>())
    return viewSlice(slice, moves);
  if (auto op = value.getDefiningOp<linalg::LinalgOp>())
    return viewMove(op, moves);
  return std::nullopt;
}

std::optional<ConstantArray> ConstantArray::match(Value value) {
  return viewValue(value, /*moves=*/0);
}

int64_t ConstantArray::countDistinct() const {
  SmallVector<int64_t> varying;
  int64_t span = 1;
  for (auto [size, step] : llvm::zip_equal(shape, strides.steps)) {
    if (step != 0)
      varying.push_back(size);
    span += std::abs(step) * (size - 1);
  }
  // Windows may overlap.
  return std::min(getSaturatedProduct(varying), span);
}

//===----------------------------------------------------------------------===//
// Making constants
//===----------------------------------------------------------------------===//

ConstantBuffer::ConstantBuffer(RankedTensorType type)
    : type(type),
      bytes(type.getNumElements() * getStorageBytes(type.getElementType())) {}

void ConstantBuffer::write(const ConstantArray &source, const Strides &place) {
  const int64_t size = getStorageBytes(source.element);
  Odometer from(source.shape, source.strides);
  Odometer to(source.shape, place);
  for (int64_t left = getSaturatedProduct(source.shape); left > 0; --left)
    std::memcpy(bytes.data() + to.next() * size,
                source.data + from.next() * size, size);
}

DenseElementsAttr ConstantBuffer::getAttribute() const {
  if (!type.getElementType().isInteger(1))
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  return DenseElementsAttr::get(
      type, ArrayRef<bool>(llvm::map_to_vector(
                bytes, [](char byte) { return byte != 0; })));
}

} // namespace hilt
