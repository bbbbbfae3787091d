#include "compiler/Conversion/Utils/LaunchBuilder.h"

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

Value LaunchBuilder::getTileAt(Index number) {
  Value x = (number / launch.getRows()).getValue();
  return device::TilesOp::create(*this, x,
                                 (number % launch.getRows()).getValue());
}

Value LaunchBuilder::getAllTiles() {
  const Index zero(*this, 0);
  const SmallVector<Value> ends = getValues(
      {zero, zero + launch.getColumns() - 1, zero + launch.getRows() - 1});
  return device::TilesOp::create(*this, ends[0], ends[0], ends[1], ends[2]);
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

} // namespace hilt::offload
