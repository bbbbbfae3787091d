#include "compiler/Dialect/Stencil/Transforms/Copies.h"

#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/FieldAliases.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace hilt::stencil {

//===----------------------------------------------------------------------===//
// The users of an intermediate, all of which are applies
//===----------------------------------------------------------------------===//

static Box getRange(ApplyOp apply) { return *apply.getBounds(); }

static bool isOut(OpOperand &use) {
  return use.getOperandNumber() >=
         cast<ApplyOp>(use.getOwner()).getArgs().size();
}

/// The applies that write some of `range`, in program order.
static SmallVector<ApplyOp> getWriters(Value intermediate, const Box &range) {
  SmallVector<ApplyOp> writers;
  for (OpOperand &use : intermediate.getUses())
    if (auto apply = cast<ApplyOp>(use.getOwner());
        isOut(use) && getRange(apply).overlaps(range))
      writers.push_back(apply);
  llvm::sort(writers,
             [](ApplyOp a, ApplyOp b) { return a->isBeforeInBlock(b); });
  return writers;
}

/// What `writer` returns for `field`.
static OperandRange getTileFor(ApplyOp writer, Value field) {
  return writer.getReturn().getTile(llvm::find(writer.getOuts(), field) -
                                    writer.getOuts().begin());
}

static bool mayHaveAbsentPoints(Value intermediate, const Box &range) {
  int64_t written = 0;
  for (ApplyOp writer : getWriters(intermediate, range)) {
    if (llvm::any_of(getTileFor(writer, intermediate).getTypes(),
                     llvm::IsaPred<ResultType>))
      return true;
    written += getRange(writer).intersect(range).getNumPoints();
  }
  return written < range.getNumPoints();
}

/// Whether `range` of `field` keeps its values from `copy` until the last use
/// of `intermediate` has ended.
static bool staysUnchanged(Value field, const Box &range, ApplyOp copy,
                           Value intermediate) {
  Operation *last = copy;
  for (Operation *user : intermediate.getUsers()) {
    Operation *ancestor = copy->getBlock()->findAncestorOpInBlock(*user);
    if (!ancestor)
      return false;
    if (last->isBeforeInBlock(ancestor))
      last = ancestor;
  }
  for (Operation *op = copy; op != last;) {
    op = op->getNextNode();
    if (mayWrite(op, field, range))
      return false;
  }
  return true;
}

/// Erases `copy`, and makes the other users of `intermediate` use `field`.
static void bypass(RewriterBase &rewriter, ApplyOp copy, Value intermediate,
                   Value field) {
  rewriter.eraseOp(copy);
  for (OpOperand &use : llvm::make_early_inc_range(intermediate.getUses())) {
    auto apply = cast<ApplyOp>(use.getOwner());
    if (isOut(use))
      rewriter.modifyOpInPlace(apply, [&] { use.set(field); });
    else
      setArg(rewriter, apply, use.getOperandNumber(), field);
  }
}

/// Whether `writer` can write `field` as well as all that it writes now.
static bool canWriteInPlace(ApplyOp writer, Value field) {
  for (auto [i, arg] : llvm::enumerate(writer.getArgs()))
    if (isa<FieldType>(arg.getType()) &&
        (arg == field ? !writer.readsPointwise(i) : mayAlias(arg, field)))
      return false;
  return llvm::none_of(writer.getOuts(),
                       [&](Value out) { return mayAlias(out, field); }) &&
         llvm::none_of(*writer.getBody(),
                       [&](Operation &op) { return mayTouch(&op, field); });
}

/// Whether the points of `user` stay independent, and its accesses within
/// `range`, if it reads `field` for `intermediate`.
static bool canReadInstead(ApplyOp user, Value intermediate, Value field,
                           const Box &range) {
  bool isWritten = llvm::any_of(user.getOuts(), [&](Value out) {
    return out == intermediate || mayAlias(out, field);
  });
  for (auto [i, arg] : llvm::enumerate(user.getArgs())) {
    if (arg != intermediate)
      continue;
    std::optional<Box> footprint = user.getFootprintOnArg(i, getRange(user));
    if (isWritten || (footprint && !range.contains(*footprint)))
      return false;
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Creating copies
//===----------------------------------------------------------------------===//

ApplyOp createShiftedCopy(OpBuilder &builder, Location loc, Value source,
                          Value target, const Box &range,
                          ArrayRef<int64_t> offset) {
  auto apply = ApplyOp::create(builder, loc, source, target, range);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(apply.getBody());
  Value value =
      AccessOp::create(builder, loc, apply.getBody()->getArgument(0), offset);
  ReturnOp::create(builder, loc, value);
  return apply;
}

static ApplyOp createIdentity(OpBuilder &builder, Location loc, Value source,
                              Value target, const Box &range) {
  return createShiftedCopy(builder, loc, source, target, range,
                           Point(range.getRank()));
}

Value allocateOutsideLoops(OpBuilder &builder, Location loc, const Box &bounds,
                           Type element) {
  Block *block = builder.getInsertionBlock();
  while (isa<scf::ForOp, scf::IfOp, scf::WhileOp>(block->getParentOp()))
    block = block->getParentOp()->getBlock();
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(block);
  return AllocOp::create(builder, loc, FieldType::get(bounds, element));
}

Value Copies::createIntermediate(Location loc, const Box &bounds,
                                 Type element) {
  // No temp outlives a trip of its loop, so all trips can share the memory.
  Value field = allocateOutsideLoops(rewriter, loc, bounds, element);
  intermediates.insert(field);
  return field;
}

Value Copies::createSnapshot(Location loc, Value field, const Box &range) {
  Value snapshot = createIntermediate(
      loc, range, cast<FieldType>(field.getType()).getElementType());
  snapshots.push_back(createIdentity(rewriter, loc, field, snapshot, range));
  return snapshot;
}

void Copies::createCopy(Location loc, Value source, Value target,
                        const Box &range) {
  copies.push_back(createIdentity(rewriter, loc, source, target, range));
}

//===----------------------------------------------------------------------===//
// Removing copies
//===----------------------------------------------------------------------===//

/// A field that does not change while its snapshot is in use can stand for it.
///   before: apply(%f) outs (%t) { copy }
///           apply(%t) outs (%u) { ... }
///   after:  apply(%f) outs (%u) { ... }
void Copies::readSourceDirectly(ApplyOp snapshot) {
  Value field = snapshot.getArgs().front();
  Value intermediate = snapshot.getOuts().front();
  if (staysUnchanged(field, getRange(snapshot), snapshot, intermediate))
    bypass(rewriter, snapshot, intermediate, field);
}

/// The target can hold the values from the start if all of them go there, no
/// one looks at it before the copy, and no one changes it while they are used.
///   before: apply(%f) outs (%t) { ... } to R
///           apply(%t) outs (%g) { copy } to R
///   after:  apply(%f) outs (%g) { ... } to R
bool Copies::writeTargetDirectly(ApplyOp copy) {
  Value source = copy.getArgs().front();
  Value target = copy.getOuts().front();
  Box range = getRange(copy);
  SmallVector<ApplyOp> writers = getWriters(source, *getBounds(source));
  for (ApplyOp writer : writers)
    if (writer->getBlock() != copy->getBlock() ||
        !writer->isBeforeInBlock(copy) || !range.contains(getRange(writer)) ||
        !DominanceInfo().properlyDominates(target, writer) ||
        !canWriteInPlace(writer, target))
      return false;

  for (Operation *op = writers.empty() ? copy : writers.front(); op != copy;
       op = op->getNextNode())
    if (!llvm::is_contained(writers, op) && mayTouch(op, target, range))
      return false;

  // Another reader would take the target's old values for the absent ones.
  bool isPartial = mayHaveAbsentPoints(source, range);
  for (OpOperand &use : source.getUses())
    if (auto user = cast<ApplyOp>(use.getOwner());
        user != copy && !isOut(use) &&
        (isPartial || !canReadInstead(user, source, target, range)))
      return false;
  if (!staysUnchanged(target, range, copy, source))
    return false;
  bypass(rewriter, copy, source, target);
  return true;
}

/// A mask holds words, which the lanes compare as they are.
constexpr unsigned MaskWidth = 32;

/// Creates an apply that sets `mask` wherever `writer` writes `field`. It is a
/// clone whose wrapped elements are all 1.
static void createMaskWriter(RewriterBase &rewriter, ApplyOp writer,
                             Value field, Value mask) {
  Location loc = writer.getLoc();
  rewriter.setInsertionPoint(writer);
  auto clone = cast<ApplyOp>(rewriter.clone(*writer));
  rewriter.setInsertionPointToStart(clone.getBody());
  Value present = arith::ConstantIntOp::create(rewriter, loc, 1, MaskWidth);

  auto wrapped = ResultType::get(rewriter.getContext(), present.getType());
  auto retype = [&](ValueRange values) {
    for (Value value : values)
      if (isa<ResultType>(value.getType()))
        value.setType(wrapped);
  };
  rewriter.modifyOpInPlace(clone, [&] {
    clone.walk([&](Block *block) {
      retype(block->getArguments());
      for (Operation &op : *block) {
        retype(op.getResults());
        if (isa<StoreResultOp>(op) && op.getNumOperands() != 0)
          op.setOperand(0, present);
      }
    });
    clone.getReturn().getValuesMutable().assign(
        llvm::map_to_vector(getTileFor(clone, field), [&](Value value) {
          return value.getType() == wrapped ? value : present;
        }));
    clone.getOutsMutable().assign(mask);
  });
  pruneApply(rewriter, clone);
}

/// Gives the source a mask of the points that were written.
///   before: apply(%t) outs (%g) { return %t[0] }
///   after:  apply(%t, %mask) outs (%g) { return %mask[0] ? %t[0] : absent }
void Copies::skipAbsentPoints(ApplyOp copy) {
  Location loc = copy.getLoc();
  Value source = copy.getArgs().front();
  Box bounds = *getBounds(source);
  SmallVector<ApplyOp> writers = getWriters(source, getRange(copy));
  if (writers.empty())
    return rewriter.eraseOp(copy);

  rewriter.setInsertionPoint(writers.front());
  Value mask =
      createIntermediate(loc, bounds, rewriter.getIntegerType(MaskWidth));
  auto clear = ApplyOp::create(rewriter, loc, ValueRange(), mask, bounds);
  rewriter.setInsertionPointToStart(clear.getBody());
  Value absent = arith::ConstantIntOp::create(rewriter, loc, 0, MaskWidth);
  ReturnOp::create(rewriter, loc, absent);
  for (ApplyOp writer : writers)
    createMaskWriter(rewriter, writer, source, mask);

  rewriter.modifyOpInPlace(copy, [&] {
    ReturnOp terminator = copy.getReturn();
    rewriter.setInsertionPoint(terminator);
    Value flag =
        AccessOp::create(rewriter, loc, getOrAddArg(rewriter, copy, mask),
                         Point(bounds.getRank()));
    Value present = arith::CmpIOp::create(
        rewriter, loc, arith::CmpIPredicate::ne, flag,
        arith::ConstantIntOp::create(rewriter, loc, 0, MaskWidth));
    Value value = terminator.getOperand(0);
    auto type = ResultType::get(rewriter.getContext(), value.getType());
    Value some = StoreResultOp::create(rewriter, loc, type, value);
    Value none = StoreResultOp::create(rewriter, loc, type, Value());
    terminator.setOperand(
        0, arith::SelectOp::create(rewriter, loc, present, some, none));
  });
}

void Copies::finish() {
  // Snapshots go first: so far only copies write the program's own fields.
  for (ApplyOp snapshot : std::exchange(snapshots, {}))
    readSourceDirectly(snapshot);

  for (ApplyOp copy : std::exchange(copies, {})) {
    Value source = copy.getArgs().front();
    if (intermediates.contains(source) && !writeTargetDirectly(copy) &&
        mayHaveAbsentPoints(source, getRange(copy)))
      skipAbsentPoints(copy);
  }

  for (Value intermediate : intermediates.takeVector())
    if (intermediate.use_empty())
      rewriter.eraseOp(intermediate.getDefiningOp());
}

} // namespace hilt::stencil
