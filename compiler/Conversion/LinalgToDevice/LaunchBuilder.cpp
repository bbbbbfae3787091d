#include "compiler/Conversion/LinalgToDevice/LaunchBuilder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::offload {

//===----------------------------------------------------------------------===//
// Tiles
//===----------------------------------------------------------------------===//

LaunchBuilder::LaunchBuilder(Operation *op)
    : ImplicitLocOpBuilder(op->getLoc(), op),
      launch(device::LaunchOp::create(*this, 1, 1)) {
  setInsertionPointToStart(launch.getBody());
}

void LaunchBuilder::useTiles(int64_t count, int64_t meshRows) {
  useRectangle(llvm::divideCeilSigned(count, meshRows),
               std::min(count, meshRows));
}

void LaunchBuilder::useRectangle(int64_t columns, int64_t rows) {
  launch.setColumns(columns);
  launch.setRows(rows);
}

Index LaunchBuilder::getTile() {
  if (getNumTiles() == 1)
    return {*this, 0};
  return getX() * launch.getRows() + getY();
}

void LaunchBuilder::forEachTask(Index count, Body body) {
  forRange(getTile(), count, body, getNumTiles());
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

void LaunchBuilder::forRange(Index first, Index end, Body body, int64_t step) {
  const std::optional<int64_t> lower = first.getConstant();
  const std::optional<int64_t> upper = end.getConstant();
  if (lower && upper && *upper - *lower <= step) {
    if (*lower < *upper)
      body(first);
    return;
  }
  auto loop = scf::ForOp::create(*this, first.getValue(), end.getValue(),
                                 Index(*this, step).getValue());
  const InsertionGuard guard(*this);
  setInsertionPointToStart(loop.getBody());
  body({*this, loop.getInductionVar()});
}

void LaunchBuilder::when(Value condition, function_ref<void()> then,
                         function_ref<void()> otherwise) {
  if (const std::optional<int64_t> known = getConstantIntValue(condition)) {
    if (const function_ref<void()> taken = *known != 0 ? then : otherwise)
      taken();
    return;
  }
  auto branch =
      scf::IfOp::create(*this, condition, static_cast<bool>(otherwise));
  const InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  then();
  if (otherwise) {
    setInsertionPointToStart(branch.elseBlock());
    otherwise();
  }
}

void LaunchBuilder::pipeline(Index count, ArrayRef<Stage> stages,
                             device::UnitSet units, bool overlapped) {
  if (!overlapped || count.getConstant() == 1 || stages.size() == 1)
    return forEach(count, [&](Index item) {
      for (const Stage &stage : stages) {
        stage(item);
        fence(units);
      }
    });
  const int64_t last = std::ssize(stages) - 1;
  forEach(count + last, [&](Index step) {
    auto run = [&](int64_t stage) {
      const Index item = step - stage;
      when(item.isWithin(count), [&] { stages[stage](item); });
    };
    // The outer stages are transfers, whose many runs keep the core busy.
    for (const int64_t stage : llvm::seq<int64_t>(1, last))
      run(stage);
    run(0);
    run(last);
    fence(units);
  });
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

Value LaunchBuilder::allocate(int64_t slots, int64_t rows, int64_t columns,
                              Type element) {
  return memref::AllocOp::create(
      *this, device::getScratchpadType({slots, rows, columns}, element));
}

Value LaunchBuilder::viewSlot(Value buffer, Index slot, Index rows,
                              Index columns) {
  auto type = cast<MemRefType>(buffer.getType());
  const OpFoldResult zero = getIndexAttr(0);
  const OpFoldResult one = getIndexAttr(1);
  const SmallVector<OpFoldResult> offsets{
      (slot % type.getDimSize(0)).getMixed(), zero, zero};
  const SmallVector<OpFoldResult> sizes{one, rows.getMixed(),
                                        columns.getMixed()};
  const SmallVector<OpFoldResult> strides(3, one);
  MemRefType whole =
      memref::SubViewOp::inferResultType(type, offsets, sizes, strides);
  auto [steps, offset] = whole.getStridesAndOffset();
  auto matrix =
      MemRefType::get(whole.getShape().drop_front(), type.getElementType(),
                      StridedLayoutAttr::get(getContext(), offset,
                                             ArrayRef(steps).drop_front()),
                      type.getMemorySpace());
  return memref::SubViewOp::create(*this, matrix, buffer, offsets, sizes,
                                   strides);
}

Value LaunchBuilder::viewColumns(Value matrix, Index first, Index count) {
  const OpFoldResult one = getIndexAttr(1);
  const SmallVector<OpFoldResult> offsets{getIndexAttr(0), first.getMixed()};
  const SmallVector<OpFoldResult> sizes{
      memref::getMixedSize(*this, getLoc(), matrix, 0), count.getMixed()};
  return memref::SubViewOp::create(*this, matrix, offsets, sizes, {one, one});
}

void LaunchBuilder::transpose(Value source, Value target) {
  Type element = cast<MemRefType>(source.getType()).getElementType();
  device::LaneType lane = device::LaneType::I32;
  if (isa<FloatType>(element))
    lane = element.isF32() ? device::LaneType::F32 : device::LaneType::F64;
  auto swap = AffineMap::getPermutationMap(ArrayRef{1U, 0U}, getContext());
  Value swapped =
      memref::TransposeOp::create(*this, source, AffineMapAttr::get(swap));
  // A strided operand issues one point a cycle at any width.
  device::VectorOp::create(*this, device::VectorKind::Move, lane, swapped,
                           target, /*width=*/1, /*relation=*/nullptr);
}

} // namespace hilt::offload
