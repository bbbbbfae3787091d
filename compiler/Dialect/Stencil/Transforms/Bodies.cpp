#include "compiler/Dialect/Stencil/Transforms/Bodies.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::stencil {

bool isLaneElement(Type element) {
  return element.isF32() || element.isF64() || element.isSignlessInteger(32) ||
         element.isSignlessInteger(8) || element.isSignlessInteger(1);
}

//===----------------------------------------------------------------------===//
// Arguments and clean-up
//===----------------------------------------------------------------------===//

void setArg(RewriterBase &rewriter, ApplyOp apply, unsigned i, Value grid) {
  rewriter.modifyOpInPlace(apply, [&] {
    apply.getArgsMutable()[i].set(grid);
    apply.getBody()->getArgument(i).setType(grid.getType());
  });
}

Value getOrAddArg(RewriterBase &rewriter, ApplyOp apply, Value operand) {
  unsigned i = llvm::find(apply.getArgs(), operand) - apply.getArgs().begin();
  if (i == apply.getArgs().size())
    rewriter.modifyOpInPlace(apply, [&] {
      apply.getArgsMutable().append(operand);
      apply.getBody()->addArgument(operand.getType(), apply.getLoc());
    });
  return apply.getBody()->getArgument(i);
}

void pruneApply(RewriterBase &rewriter, ApplyOp apply) {
  // Its result only says whether anything was dead.
  (void)runRegionDCE(rewriter, apply.getRegion());
  Block *body = apply.getBody();
  for (unsigned i : llvm::reverse(llvm::seq(body->getNumArguments()))) {
    OperandRange args = apply.getArgs();
    unsigned first = llvm::find(args, args[i]) - args.begin();
    if (first != i)
      rewriter.replaceAllUsesWith(body->getArgument(i),
                                  body->getArgument(first));
    if (body->getArgument(i).use_empty())
      rewriter.modifyOpInPlace(apply, [&] {
        apply.getArgsMutable().erase(i);
        body->eraseArgument(i);
      });
  }
}

void simplifyBody(RewriterBase &rewriter, ApplyOp apply) {
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointToStart(apply.getBody());
  for (auto [arg, operand] :
       llvm::zip_equal(apply.getBody()->getArguments(), apply.getArgs()))
    if (matchPattern(operand, m_Constant()))
      rewriter.replaceAllUsesWith(
          arg, rewriter.clone(*operand.getDefiningOp())->getResult(0));

  // Equal accesses must have one operand and one spelling to be shared.
  pruneApply(rewriter, apply);
  apply.walk([&](AccessOp access) {
    if (access.getOffset().size() == apply.getRank())
      rewriter.modifyOpInPlace(access,
                               [&] { access.removeOffsetMappingAttr(); });
  });

  // If folding stops short of a fixed point, the block is no less right.
  (void)applyPatternsGreedily(apply.getRegion(), FrozenRewritePatternSet());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, apply);
  pruneApply(rewriter, apply);
}

//===----------------------------------------------------------------------===//
// Shifts
//===----------------------------------------------------------------------===//

static Point add(ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  Point sum;
  for (auto [x, y] : llvm::zip_equal(a, b))
    sum.push_back(x + y);
  return sum;
}

Value createCoordinate(OpBuilder &builder, Location loc, unsigned rank,
                       unsigned axis, int64_t offset) {
  Point offsets(rank);
  offsets[axis] = offset;
  return IndexOp::create(builder, loc, builder.getIndexAttr(axis),
                         IndexAttr::get(builder.getContext(), offsets));
}

/// Moves one operation as cloneShifted() describes.
static void shiftOp(Operation *op, ArrayRef<int64_t> axes,
                    ArrayRef<int64_t> offset) {
  auto toAttr = [&](ArrayRef<int64_t> values) {
    return IndexAttr::get(op->getContext(), values);
  };
  TypeSwitch<Operation *>(op)
      .Case([&](AccessOp access) {
        Point distances(access.getOffset());
        Point mapping = access.getAxes();
        for (auto [distance, axis] : llvm::zip_equal(distances, mapping)) {
          distance += offset[axis];
          axis = axes[axis];
        }
        access.setOffsetAttr(toAttr(distances));
        access.setOffsetMappingAttr(toAttr(mapping));
      })
      .Case([&](DynAccessOp access) {
        access.setLbAttr(toAttr(add(access.getLb(), offset)));
        access.setUbAttr(toAttr(add(access.getUb(), offset)));
      })
      .Case([&](IndexOp index) {
        int64_t dim = index.getDim();
        Point distances(op->getParentOfType<ApplyOp>().getRank());
        distances[axes[dim]] = index.getOffset()[dim] + offset[dim];
        index.setDimAttr(Builder(op).getIndexAttr(axes[dim]));
        index.setOffsetAttr(toAttr(distances));
      });
}

SmallVector<Value> cloneShifted(RewriterBase &rewriter, ApplyOp source,
                                ValueRange args, ArrayRef<int64_t> axes,
                                ArrayRef<int64_t> offset) {
  IRMapping mapping;
  mapping.map(source.getBody()->getArguments(), args);
  for (Operation &op : source.getBody()->without_terminator())
    rewriter.clone(op, mapping)->walk([&](Operation *clone) {
      rewriter.modifyOpInPlace(clone, [&] { shiftOp(clone, axes, offset); });
    });
  return llvm::map_to_vector(source.getReturn().getValues(), [&](Value value) {
    return mapping.lookup(value);
  });
}

namespace {
/// Compares the two values, then the pairs of operands that they rest on.
class ShiftedEquivalence {
public:
  explicit ShiftedEquivalence(ArrayRef<int64_t> shift) : shift(shift) {}

  bool holds(Value base, Value shifted) {
    pairs.insert({base, shifted});
    for (unsigned i = 0; i < pairs.size(); ++i)
      if (!match(pairs[i].first, pairs[i].second))
        return false;
    return true;
  }

private:
  bool match(Value base, Value shifted) {
    if (base.getType() != shifted.getType())
      return false;
    auto a = dyn_cast<OpResult>(base);
    auto b = dyn_cast<OpResult>(shifted);
    if (a && b)
      return a.getResultNumber() == b.getResultNumber() &&
             match(a.getOwner(), b.getOwner());
    return (base == shifted &&
            isa<ApplyOp>(base.getParentBlock()->getParentOp())) ||
           blockArguments.contains({base, shifted});
  }

  bool match(Operation *a, Operation *b) {
    if (a->getName() != b->getName() || !isMemoryEffectFree(a))
      return false;
    if (auto access = dyn_cast<AccessOp>(a))
      return matchAccess(access, cast<AccessOp>(b));
    if (auto index = dyn_cast<IndexOp>(a)) {
      auto other = cast<IndexOp>(b);
      int64_t dim = index.getDim();
      return other.getDim() == dim &&
             other.getOffset()[dim] == index.getOffset()[dim] + shift[dim];
    }
    if (!matchAttributes(a, b) || a->getNumOperands() != b->getNumOperands() ||
        a->getNumRegions() != b->getNumRegions())
      return false;
    for (auto [x, y] : llvm::zip_equal(a->getOperands(), b->getOperands()))
      pairs.insert({x, y});
    return llvm::all_of_zip(a->getRegions(), b->getRegions(),
                            [&](Region &x, Region &y) { return match(x, y); });
  }

  bool matchAttributes(Operation *a, Operation *b) const {
    auto access = dyn_cast<DynAccessOp>(a);
    if (!access)
      return a->getAttrDictionary() == b->getAttrDictionary();
    auto other = cast<DynAccessOp>(b);
    return other.getLb() == ArrayRef(add(access.getLb(), shift)) &&
           other.getUb() == ArrayRef(add(access.getUb(), shift));
  }

  bool matchAccess(AccessOp a, AccessOp b) const {
    Point expected(a.getOffset());
    for (auto [offset, axis] : llvm::zip_equal(expected, a.getAxes()))
      offset += shift[axis];
    return a.getGrid() == b.getGrid() && a.getAxes() == b.getAxes() &&
           b.getOffset() == ArrayRef(expected);
  }

  bool match(Region &a, Region &b) {
    if (!a.hasOneBlock() || !b.hasOneBlock())
      return false;
    for (auto [x, y] : llvm::zip(a.getArguments(), b.getArguments()))
      blockArguments.insert({x, y});
    return match(&a.front().back(), &b.front().back());
  }

  ArrayRef<int64_t> shift;
  SetVector<std::pair<Value, Value>> pairs;
  DenseSet<std::pair<Value, Value>> blockArguments;
};
} // namespace

bool isShiftOf(Value base, Value shifted, ArrayRef<int64_t> shift) {
  return ShiftedEquivalence(shift).holds(base, shifted);
}

} // namespace hilt::stencil
