// stencil-distribute: moves time loops and applies into launches, on blocks.

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/StencilToDevice/Plan.h"
#include "compiler/Dialect/Stencil/Transforms/FieldAliases.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_STENCILDISTRIBUTEPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using stencil::ApplyOp;

//===----------------------------------------------------------------------===//
// Which loops can stay on the tiles
//===----------------------------------------------------------------------===//

bool isField(Value value) { return isa<stencil::FieldType>(value.getType()); }

bool isScalar(Type type) { return type.isIntOrIndexOrFloat(); }

/// Whether every tile can run `op` for itself.
bool isScalarArithmetic(Operation &op) {
  return op.getNumRegions() == 0 && isMemoryEffectFree(&op) &&
         llvm::all_of(op.getOperandTypes(), isScalar) &&
         llvm::all_of(op.getResultTypes(), isScalar);
}

bool permutesItsFields(scf::ForOp loop) {
  auto fields = llvm::filter_to_vector(loop.getRegionIterArgs(), isField);
  return llvm::all_of(fields, [&](Value field) {
    return llvm::count(loop.getYieldedValues(), field) == 1;
  });
}

/// Whether an apply touches the field in `argument`, in this step or a later.
bool isEverTouched(const ApplyGroup &group, BlockArgument argument) {
  scf::ForOp loop = group.loop;
  llvm::SetVector<Value> places;
  for (Value place = argument; places.insert(place);)
    place = loop.getTiedLoopYieldedValue(cast<BlockArgument>(place))->get();
  return llvm::any_of(group.applies, [&](ApplyOp apply) {
    return llvm::any_of(apply.getOuts(),
                        [&](Value out) { return places.contains(out); }) ||
           llvm::any_of(getTaps(apply), [&](const Tap &tap) {
             return places.contains(tap.field);
           });
  });
}

/// Whether a write through one of the loop's names for a field might show
/// through another, which a block of its own would hide.
bool hasSharedMemory(const ApplyGroup &group) {
  scf::ForOp loop = group.loop;
  llvm::SetVector<Value> captured;
  for (ApplyOp apply : group.applies)
    for (Value operand : apply->getOperands())
      if (isField(operand) && loop.isDefinedOutsideOfLoop(operand))
        captured.insert(operand);
  SmallVector<Value> fields(captured.getArrayRef());
  llvm::append_range(fields,
                     llvm::make_filter_range(loop.getInitArgs(), isField));

  auto mayBeWritten = [&](Value field) {
    return llvm::is_contained(loop.getInitArgs(), field) ||
           llvm::any_of(group.applies, [&](ApplyOp apply) {
             return llvm::is_contained(apply.getOuts(), field);
           });
  };
  for (auto [position, field] : llvm::enumerate(fields))
    for (Value earlier : ArrayRef(fields).take_front(position))
      if ((mayBeWritten(field) || mayBeWritten(earlier)) &&
          stencil::mayAlias(field, earlier))
        return true;
  return false;
}

/// Why the loop around a group's applies cannot run inside their launch.
std::optional<std::string> findLoopObstacle(const ApplyGroup &group) {
  scf::ForOp loop = group.loop;
  for (Operation &op : loop.getBody()->without_terminator())
    if (!llvm::is_contained(group.applies, &op) && !isScalarArithmetic(op))
      return llvm::formatv("it has a {0} that the tiles cannot run together",
                           op.getName());
  if (!llvm::all_equal(llvm::map_range(
          group.applies, [](ApplyOp apply) { return apply.getRank(); })))
    return "its applies differ in rank";
  if (!permutesItsFields(loop))
    return "it does not merely permute them";
  for (BlockArgument argument : loop.getRegionIterArgs())
    if (isField(argument) ? !isEverTouched(group, argument)
                          : !isScalar(argument.getType()))
      return llvm::formatv("it carries a {0} that no apply uses",
                           argument.getType());
  if (hasSharedMemory(group))
    return "two of them may share memory";
  return std::nullopt;
}

/// Sorts the applies outside launches into groups, and declines the others.
SmallVector<ApplyGroup> findGroups(Operation *root) {
  llvm::MapVector<Block *, SmallVector<ApplyOp>> accepted;
  root->walk([&](ApplyOp apply) {
    if (apply->getParentOfType<device::LaunchOp>())
      return;
    if (std::optional<std::string> obstacle = findObstacle(apply))
      declineOffload(apply, *obstacle);
    else
      accepted[apply->getBlock()].push_back(apply);
  });

  SmallVector<ApplyGroup> groups;
  for (auto &[block, applies] : accepted) {
    if (auto loop = dyn_cast<scf::ForOp>(block->getParentOp())) {
      ApplyGroup group{loop, applies};
      std::optional<std::string> obstacle = findLoopObstacle(group);
      if (!obstacle) {
        groups.push_back(std::move(group));
        continue;
      }
      emitRemark(loop.getLoc())
          << "this loop's fields go through global memory at every step: "
          << *obstacle;
    }
    for (ApplyOp apply : applies)
      groups.push_back({.applies = {apply}});
  }
  return groups;
}

//===----------------------------------------------------------------------===//
// The launch
//===----------------------------------------------------------------------===//

/// Whether `loop` gets as far as its step number `step`, counted from 0.
Value buildReaches(ImplicitLocOpBuilder &builder, scf::ForOp loop,
                   int64_t step) {
  using arith::CmpIPredicate;
  Value lower = loop.getLowerBound();
  Value upper = loop.getUpperBound();
  Value starts = builder.createOrFold<arith::CmpIOp>(
      loop.getUnsignedCmp() ? CmpIPredicate::ult : CmpIPredicate::slt, lower,
      upper);
  if (step == 0)
    return starts;
  // Counting the steps cannot overflow, as lower + step * stride could.
  Value steps = builder.createOrFold<arith::CeilDivUIOp>(
      builder.createOrFold<arith::SubIOp>(upper, lower), loop.getStep());
  Value number = arith::ConstantOp::create(
      builder, builder.getIntegerAttr(steps.getType(), step));
  return builder.createOrFold<arith::AndIOp>(
      starts,
      builder.createOrFold<arith::CmpIOp>(CmpIPredicate::ugt, steps, number));
}

void buildStores(ImplicitLocOpBuilder &builder, scf::ForOp loop,
                 const Residency &plan, Value block) {
  for (const Residency::Store &store : plan.stores) {
    OpBuilder::InsertionGuard guard(builder);
    if (loop && !loop.getStaticTripCount()) {
      auto ifWritten =
          scf::IfOp::create(builder, buildReaches(builder, loop, store.step));
      builder.setInsertionPointToStart(ifWritten.thenBlock());
    }
    StoreOp::create(builder, block, plan.field, store.range);
  }
}

/// Drops the operands that an apply never reads, which get no blocks.
void dropUnusedArguments(ApplyOp apply) {
  for (unsigned i = apply.getArgs().size(); i-- > 0;) {
    if (!apply.getBody()->getArgument(i).use_empty())
      continue;
    apply.getBody()->eraseArgument(i);
    apply.getArgsMutable().erase(i);
  }
}

///   before: scf.for ... iter_args(%old = %a, %new = %b) { stencil.apply ... }
///   after:  device.launch 3 by 2 {
///             %a_block = halo.block ...
///             %b_block = halo.block ...
///             halo.load %a to %a_block ...
///             halo.load %b to %b_block ...
///             scf.for ... iter_args(%old = %a_block, %new = %b_block) { ... }
///             halo.store %a_block to %a ...
///             halo.store %b_block to %b ...
///           }
void distribute(const ApplyGroup &group, const MeshResources &mesh) {
  llvm::for_each(group.applies, dropUnusedArguments);
  PartitionAttr partition = choosePartition(group, mesh);
  std::vector<Residency> plans = planResidency(group, partition);

  Operation *root = group.getRoot();
  ImplicitLocOpBuilder builder(root->getLoc(), root);
  auto launch = device::LaunchOp::create(builder, partition.getTiles()[0],
                                         partition.getTiles()[1]);
  builder.setInsertionPointToStart(launch.getBody());

  IRMapping blocks;
  unsigned rank = partition.getRank();
  for (const Residency &plan : plans) {
    auto block =
        BlockOp::create(builder, plan.field.getType(), partition, plan.window,
                        ArrayRef(plan.ghosts.below).take_front(rank),
                        ArrayRef(plan.ghosts.above).take_front(rank));
    blocks.map(plan.field, block.getField());
  }
  for (const Residency &plan : plans)
    if (plan.load)
      LoadOp::create(builder, plan.field, blocks.lookup(plan.field),
                     *plan.load);
  builder.clone(*root, blocks);
  for (const Residency &plan : plans)
    buildStores(builder, group.loop, plan, blocks.lookup(plan.field));

  // What is left of a loop works out which field each of its results names.
  for (ApplyOp apply : group.applies)
    apply.erase();
  if (group.loop && root->use_empty())
    root->erase();
}

struct StencilDistribute final
    : impl::StencilDistributePassBase<StencilDistribute> {
  using Base::Base;

  void runOnOperation() override {
    if (columns == 0 || rows == 0 || vectorWidth == 0) {
      emitError(getOperation()->getLoc())
          << "columns, rows and vector-width must be at least 1";
      return signalPassFailure();
    }
    for (const ApplyGroup &group : findGroups(getOperation()))
      distribute(group, {columns, rows, vectorWidth});
  }
};

} // namespace
} // namespace hilt::halo
