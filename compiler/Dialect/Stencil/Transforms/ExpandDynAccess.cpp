// A dynamic access becomes a choice among the static ones that it may be. Those
// must be inside the field at every point, so the range is first cut into boxes
// that each have their own candidates.
//   before: apply { dyn_access %a[%i] in <[-1]> : <[0]> } to <[0], [8]>
//   after:  apply { %a[0] } to <[0], [1]>
//           apply { %i == p ? %a[0] : %a[-1] } to <[1], [8]>

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/Cells.h"
#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"
#include "compiler/Dialect/Stencil/Transforms/ControlFlow.h"
#include "compiler/Dialect/Stencil/Transforms/Copies.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <map>

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILEXPANDDYNACCESSPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

//===----------------------------------------------------------------------===//
// Far accesses
//===----------------------------------------------------------------------===//

/// The ghosts of a block span all accesses to its field, which across a
/// periodic boundary is the whole field. So what lies further away than this is
/// first copied next to its reader.
constexpr int64_t MaxNearOffset = 8;

/// The part of its offset that the `i`th access has throughout `cell`, on the
/// axes where that is far, and zero on the others.
static Point getJump(const Cell &cell, unsigned i) {
  return llvm::map_to_vector<MaxRank>(
      cell.segments, [&](const Segment &segment) {
        const Offsets &offsets = segment.candidates[i];
        bool isFar =
            offsets.size() == 1 && std::abs(*offsets.begin()) > MaxNearOffset;
        return isFar ? *offsets.begin() : 0;
      });
}

namespace {
/// Copies of far parts of fields: stage[p] = field[p + jump].
class Stages {
public:
  /// Creates the fields that `cells` need, and the applies that fill them.
  Stages(OpBuilder &builder, ApplyOp apply, ArrayRef<Cell> cells) {
    std::map<Key, Box> ranges;
    for (auto [i, access] : llvm::enumerate(getDynAccesses(apply))) {
      for (const Cell &cell : cells) {
        Point jump = getJump(cell, i);
        if (cell.countCandidates(i) == 0 || jump == Point(jump.size()))
          continue;
        Box range = cell.getFootprint(i).shift(
            llvm::map_to_vector(jump, std::negate()));
        Box &hull =
            ranges.try_emplace(getKey(access, jump), range).first->second;
        hull = hull.hull(range);
      }
    }
    for (const auto &[key, range] : ranges) {
      Value field = apply.getArgs()[key.first];
      Type element = cast<FieldType>(field.getType()).getElementType();
      fields[key] =
          allocateOutsideLoops(builder, apply.getLoc(), range, element);
      copies.push_back(createShiftedCopy(builder, apply.getLoc(), field,
                                         fields[key], range, key.second));
    }
  }

  ArrayRef<ApplyOp> getCopies() const { return copies; }

  /// Null if the access reads the field itself.
  Value lookup(DynAccessOp access, const Point &jump) const {
    auto it = fields.find(getKey(access, jump));
    return it == fields.end() ? Value() : it->second;
  }

  void eraseUnused(RewriterBase &rewriter) {
    for (Value field : llvm::make_second_range(fields))
      if (field.use_empty())
        rewriter.eraseOp(field.getDefiningOp());
  }

private:
  /// The number of an argument, and a jump.
  using Key = std::pair<unsigned, Point>;
  static Key getKey(DynAccessOp access, const Point &jump) {
    return {cast<BlockArgument>(Value(access.getGrid())).getArgNumber(), jump};
  }

  std::map<Key, Value> fields;
  SmallVector<ApplyOp> copies;
};
} // namespace

//===----------------------------------------------------------------------===//
// Choosing among the candidates
//===----------------------------------------------------------------------===//

/// The element that `access`, the `i`th dynamic one, reads if its offset starts
/// with `offset`. The last axis is decided first, and the conditions on an axis
/// are the same for all rows.
static Value createChoice(OpBuilder &builder, DynAccessOp access, unsigned i,
                          const Cell &cell,
                          function_ref<Value(Point)> createAccess,
                          const Point &offset = {}) {
  Location loc = access.getLoc();
  unsigned rank = cell.segments.size();
  unsigned axis = offset.size();
  if (axis == rank)
    return createAccess(offset);

  Value distance = builder.createOrFold<arith::SubIOp>(
      loc, access.getCoordinates()[axis],
      createCoordinate(builder, loc, rank, axis));
  Value chosen;
  for (int64_t candidate : cell.segments[axis].candidates[i]) {
    Point longer = offset;
    longer.push_back(candidate);
    Value element =
        createChoice(builder, access, i, cell, createAccess, longer);
    if (chosen) {
      Value isMeant = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::eq, distance,
          arith::ConstantIndexOp::create(builder, loc, candidate));
      element = arith::SelectOp::create(builder, loc, isMeant, element, chosen);
    }
    chosen = element;
  }
  return chosen;
}

static ApplyOp createPart(RewriterBase &rewriter, ApplyOp apply,
                          const Cell &cell, const Stages &stages) {
  rewriter.setInsertionPoint(apply);
  auto part = cast<ApplyOp>(rewriter.clone(*apply));
  rewriter.modifyOpInPlace(part, [&] { part.setBounds(cell.getRange()); });

  for (auto [i, access] : llvm::enumerate(getDynAccesses(part))) {
    rewriter.setInsertionPoint(access);
    // An access that could only leave its field is in a branch not taken here.
    if (cell.countCandidates(i) == 0) {
      rewriter.replaceOpWithNewOp<arith::ConstantOp>(
          access, rewriter.getZeroAttr(access.getType()));
      continue;
    }
    Point jump = getJump(cell, i);
    Value grid = access.getGrid();
    if (Value stage = stages.lookup(access, jump))
      grid = getOrAddArg(rewriter, part, stage);
    auto createAccess = [&](Point offset) -> Value {
      for (auto [distance, covered] : llvm::zip_equal(offset, jump))
        distance -= covered;
      return AccessOp::create(rewriter, access.getLoc(), grid, offset);
    };
    rewriter.replaceOp(access,
                       createChoice(rewriter, access, i, cell, createAccess));
  }
  simplifyBody(rewriter, part);
  return part;
}

namespace {
struct ExpandDynAccess final
    : impl::StencilExpandDynAccessPassBase<ExpandDynAccess> {
  using Base::Base;

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    CodeBudget budget(getOperation(), maxOps);
    for (ApplyOp apply : getMeshCandidates(getOperation()))
      if (!apply.getReturn().getUnroll() && containsOp<DynAccessOp>(apply))
        expand(rewriter, apply, budget);
  }

  void expand(RewriterBase &rewriter, ApplyOp apply, CodeBudget &budget) {
    rewriter.setInsertionPoint(apply);
    auto draft = cast<ApplyOp>(rewriter.clone(*apply));
    // Coordinates that come from a loop's counter then need no choice.
    unrollLoops(rewriter, draft);
    std::vector<Cell> cells;
    if (canFlatten(draft))
      cells =
          cutRange(draft, {.maxCandidates = maxPoints, .maxCells = maxBoxes});
    if (cells.empty())
      return rewriter.eraseOp(draft);

    rewriter.setInsertionPoint(draft);
    Stages stages(rewriter, draft, cells);
    SmallVector<ApplyOp> parts(stages.getCopies());
    for (const Cell &cell : cells)
      parts.push_back(createPart(rewriter, draft, cell, stages));
    rewriter.eraseOp(draft);
    budget.replaceOrDiscard(rewriter, apply, parts);
    stages.eraseUnused(rewriter);
  }
};
} // namespace

} // namespace hilt::stencil
