#include "compiler/Conversion/StencilToDevice/Groups.h"

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"
#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stencil/Transforms/FieldAliases.h"
#include "compiler/Transforms/Diagnostics.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::halo {

using stencil::ApplyOp;

static bool isField(Value value) {
  return isa<stencil::FieldType>(value.getType());
}

/// Whether a write through one name for a field might show through another,
/// which a block of its own would hide.
static bool hasSharedMemory(ArrayRef<Value> fields,
                            function_ref<bool(Value)> mayBeWritten) {
  for (auto [position, field] : llvm::enumerate(fields))
    for (Value earlier : fields.take_front(position))
      if ((mayBeWritten(field) || mayBeWritten(earlier)) &&
          stencil::mayAlias(field, earlier))
        return true;
  return false;
}

static SetVector<Value> getFields(ArrayRef<ApplyOp> applies) {
  SetVector<Value> fields;
  for (ApplyOp apply : applies)
    fields.insert_range(llvm::make_filter_range(apply->getOperands(), isField));
  return fields;
}

static DenseSet<Value> getOuts(ArrayRef<ApplyOp> applies) {
  DenseSet<Value> outs;
  for (ApplyOp apply : applies)
    outs.insert_range(apply.getOuts());
  return outs;
}

//===----------------------------------------------------------------------===//
// Runs
//===----------------------------------------------------------------------===//

/// Compiling a launch takes time that grows faster than its length.
constexpr size_t MaxRunLength = 20;

/// Whether the ranges fill a fair part of their hull. It is the hull that is
/// cut into blocks, so most tiles would otherwise have no work.
static bool isCompact(ArrayRef<ApplyOp> applies) {
  constexpr int64_t MaxSparsity = 4;
  stencil::Box hull = *ApplyOp(applies.front()).getRange();
  int64_t points = 0;
  for (ApplyOp apply : applies) {
    hull = hull.hull(*apply.getRange());
    points += apply.getRange()->getNumPoints();
  }
  uint64_t hullPoints = 1;
  for (int64_t size : hull.getShape())
    hullPoints = llvm::SaturatingMultiply<uint64_t>(hullPoints, size);
  return std::cmp_less_equal(
      hullPoints, std::min(MaxSparsity * points, stencil::MaxPoints));
}

static bool canAppend(const ApplyGroup &run, ApplyOp apply) {
  ApplyOp last = run.applies.back();
  if (last->getBlock() != apply->getBlock() ||
      last.getRank() != apply.getRank() || run.applies.size() == MaxRunLength)
    return false;
  for (Operation *op = last->getNextNode(); op != apply; op = op->getNextNode())
    if (!isa<stencil::AllocOp>(op) && !isMemoryEffectFree(op))
      return false;

  SmallVector<ApplyOp> applies = run.applies;
  applies.push_back(apply);
  DenseSet<Value> outs = getOuts(applies);
  return isCompact(applies) &&
         !hasSharedMemory(getFields(applies).getArrayRef(),
                          [&](Value field) { return outs.contains(field); });
}

SmallVector<ApplyGroup> findRuns(Operation *root, bool fuse) {
  SmallVector<ApplyGroup> runs;
  root->walk([&](ApplyOp apply) {
    if (apply->getParentOfType<device::LaunchOp>())
      return;
    if (std::optional<std::string> obstacle = findObstacle(apply))
      return declineOffload(apply, *obstacle);
    if (!fuse || runs.empty() || !canAppend(runs.back(), apply))
      runs.emplace_back();
    runs.back().applies.push_back(apply);
  });
  return runs;
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

static bool isScalar(Type type) { return type.isIntOrIndexOrFloat(); }

/// Whether every tile can run `op` for itself.
static bool isScalarArithmetic(Operation &op) {
  WalkResult result = op.walk([](Operation *inner) {
    return WalkResult(
        success(llvm::all_of(inner->getOperandTypes(), isScalar) &&
                llvm::all_of(inner->getResultTypes(), isScalar)));
  });
  return !result.wasInterrupted() && isMemoryEffectFree(&op);
}

static bool permutesItsFields(scf::ForOp loop) {
  auto fields = llvm::filter_to_vector(loop.getRegionIterArgs(), isField);
  return llvm::all_of(fields, [&](Value field) {
    return llvm::count(loop.getYieldedValues(), field) == 1;
  });
}

/// Whether an apply touches the field in `argument`, in this step or a later.
static bool isEverTouched(scf::ForOp loop, ArrayRef<ApplyOp> applies,
                          BlockArgument argument) {
  SetVector<Value> places;
  for (Value place = argument; places.insert(place);)
    place = loop.getTiedLoopYieldedValue(cast<BlockArgument>(place))->get();
  return llvm::any_of(applies, [&](ApplyOp apply) {
    return llvm::any_of(apply.getOuts(),
                        [&](Value out) { return places.contains(out); }) ||
           llvm::any_of(getTaps(apply), [&](const Tap &tap) {
             return places.contains(tap.field);
           });
  });
}

static bool hasSharedMemory(scf::ForOp loop, ArrayRef<ApplyOp> applies) {
  SmallVector<Value> fields =
      llvm::filter_to_vector(getFields(applies), [&](Value field) {
        return loop.isDefinedOutsideOfLoop(field);
      });
  llvm::append_range(fields,
                     llvm::make_filter_range(loop.getInitArgs(), isField));
  DenseSet<Value> outs = getOuts(applies);
  return hasSharedMemory(fields, [&](Value field) {
    return outs.contains(field) ||
           llvm::is_contained(loop.getInitArgs(), field);
  });
}

std::optional<std::string> findLoopObstacle(scf::ForOp loop) {
  SmallVector<ApplyOp> applies;
  for (Operation &op : loop.getBody()->without_terminator()) {
    if (auto apply = dyn_cast<ApplyOp>(op); apply && !findObstacle(apply))
      applies.push_back(apply);
    else if (!isScalarArithmetic(op))
      return llvm::formatv("it has a {0} that the tiles cannot run together",
                           op.getName());
  }
  if (!llvm::all_equal(llvm::map_range(
          applies, [](ApplyOp apply) { return apply.getRank(); })))
    return "its applies differ in rank";
  if (!permutesItsFields(loop))
    return "it does not merely permute them";
  for (BlockArgument argument : loop.getRegionIterArgs()) {
    auto field = dyn_cast<stencil::FieldType>(argument.getType());
    if (field ? !isEverTouched(loop, applies, argument)
              : !isScalar(argument.getType()))
      return llvm::formatv("it carries a {0} that no apply uses",
                           argument.getType());
    if (field && field.getRank() != applies.front().getRank())
      return "it carries a field of lower rank";
  }
  if (hasSharedMemory(loop, applies))
    return "two of them may share memory";
  return std::nullopt;
}

} // namespace hilt::halo
