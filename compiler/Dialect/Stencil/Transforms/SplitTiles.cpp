// The points that take one place in their tiles form a lattice. An unrolled
// apply becomes a rolled one for each function that its tile computes, which
// writes the lattices of that function's places and nothing else.
//   before: apply { return f(p), g(p) unroll <[2]> } to <[0], [7]>
//   after:  apply { return p % 2 == 0 ? f(p) : absent } to <[0], [7]>
//           apply { return p % 2 == 1 ? g(p - 1) : absent } to <[1], [6]>

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"
#include "compiler/Dialect/Stencil/Transforms/ControlFlow.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILSPLITTILESPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

namespace {
class TileSplitter {
public:
  TileSplitter(RewriterBase &rewriter, ApplyOp apply)
      : rewriter(rewriter), apply(apply), loc(apply.getLoc()),
        range(*apply.getRange()), shape(apply.getReturn().getTileShape()),
        offsets(apply.getReturn().getTileOffsets()) {}

  /// Creates the rolled applies in front of the unrolled one. That reads none
  /// of its outputs, so their order does not matter.
  SmallVector<ApplyOp> run() {
    return llvm::map_to_vector(groupPlaces(), [&](const Places &places) {
      return createPart(places);
    });
  }

private:
  /// Positions in `offsets`.
  using Places = SmallVector<unsigned>;

  /// The bounding box of a place's lattice, which leftover points may empty.
  Box getHull(unsigned place) const {
    Box hull = range.intersect(range.shift(offsets[place]));
    if (!hull.isEmpty())
      for (auto [axis, size] : llvm::enumerate(shape))
        hull.upper[axis] -= (hull.getSize(axis) - 1) % size;
    return hull;
  }

  bool computeSameFunction(unsigned a, unsigned b) {
    Point shift;
    for (auto [from, to] : llvm::zip_equal(offsets[a], offsets[b]))
      shift.push_back(to - from);
    return llvm::all_of(llvm::seq(apply.getOuts().size()), [&](unsigned i) {
      OperandRange tile = apply.getReturn().getTile(i);
      return isShiftOf(tile[a], tile[b], shift);
    });
  }

  SmallVector<Places> groupPlaces() {
    SmallVector<Places> groups;
    for (unsigned place : llvm::seq(offsets.size())) {
      if (getHull(place).isEmpty())
        continue;
      auto *group = llvm::find_if(groups, [&](const Places &others) {
        return computeSameFunction(others.front(), place);
      });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(place);
    }
    return groups;
  }

  Value createIndex(int64_t value) {
    return arith::ConstantIndexOp::create(rewriter, loc, value);
  }
  Value createFlag(bool value) {
    return arith::ConstantIntOp::create(rewriter, loc, value ? 1 : 0,
                                        /*width=*/1);
  }

  /// How far the point is from the start of its tile, along `axis`.
  Value createPhase(unsigned axis) {
    Value distance = createCoordinate(rewriter, loc, range.getRank(), axis,
                                      -range.lower[axis]);
    // A division takes the lanes many cycles.
    if (llvm::isPowerOf2_64(shape[axis]))
      return arith::AndIOp::create(rewriter, loc, distance,
                                   createIndex(shape[axis] - 1));
    return arith::RemUIOp::create(rewriter, loc, distance,
                                  createIndex(shape[axis]));
  }

  Value createIsAt(const Places &places) {
    Value any = createFlag(false);
    for (unsigned place : places) {
      Value all = createFlag(true);
      for (auto [axis, phase] : llvm::enumerate(offsets[place]))
        all = arith::AndIOp::create(
            rewriter, loc, all,
            arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::eq,
                                  createPhase(axis), createIndex(phase)));
      any = arith::OrIOp::create(rewriter, loc, any, all);
    }
    return any;
  }

  /// The wrapped elements of `place`, with p standing for that place itself.
  SmallVector<Value> createElements(ApplyOp part, unsigned place,
                                    TypeRange types) {
    SmallVector<Value> returned =
        cloneShifted(rewriter, apply, part.getBody()->getArguments(),
                     llvm::to_vector(llvm::seq<int64_t>(range.getRank())),
                     llvm::map_to_vector(offsets[place], std::negate()));
    SmallVector<Value> elements;
    for (auto [i, type] : llvm::enumerate(types)) {
      Value element = returned[(i * offsets.size()) + place];
      elements.push_back(
          element.getType() == type
              ? element
              : StoreResultOp::create(rewriter, loc, type, element));
    }
    return elements;
  }

  /// Each face of the range holds a point of some lattice, so no access leaves
  /// its field. Off the lattices the function may still divide by zero or break
  /// a promise, which is why it is computed inside the branch.
  ApplyOp createPart(const Places &places) {
    Box hull = getHull(places.front());
    for (unsigned place : places)
      hull = hull.hull(getHull(place));
    auto types = llvm::map_to_vector(apply.getOuts(), [](Value out) -> Type {
      return ResultType::get(out.getContext(),
                             cast<FieldType>(out.getType()).getElementType());
    });

    rewriter.setInsertionPoint(apply);
    auto part =
        ApplyOp::create(rewriter, loc, apply.getArgs(), apply.getOuts(), hull);
    part->setDiscardableAttrs(apply->getDiscardableAttrDictionary());
    rewriter.setInsertionPointToStart(part.getBody());
    auto branch = scf::IfOp::create(rewriter, loc, types, createIsAt(places),
                                    /*withElseRegion=*/true);
    ReturnOp::create(rewriter, loc, branch.getResults());

    rewriter.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(rewriter, loc,
                         createElements(part, places.front(), types));
    rewriter.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(
        rewriter, loc, llvm::map_to_vector(types, [&](Type type) -> Value {
          return StoreResultOp::create(rewriter, loc, type, Value());
        }));
    simplifyBody(rewriter, part);
    return part;
  }

  RewriterBase &rewriter;
  ApplyOp apply;
  Location loc;
  Box range;
  Point shape;
  SmallVector<Point> offsets;
};

struct SplitTiles final : impl::StencilSplitTilesPassBase<SplitTiles> {
  using Base::Base;

  bool canSplit(ApplyOp apply) const {
    ReturnOp terminator = apply.getReturn();
    return terminator.getUnroll() &&
           terminator.getTile(0).size() <= maxPoints &&
           llvm::all_of(*apply.getBody(),
                        [](Operation &op) { return isMemoryEffectFree(&op); });
  }

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    CodeBudget budget(getOperation(), maxOps);
    for (ApplyOp apply : getMeshCandidates(getOperation())) {
      if (!canSplit(apply))
        continue;
      budget.replaceOrDiscard(rewriter, apply,
                              TileSplitter(rewriter, apply).run());
    }
  }
};
} // namespace

} // namespace hilt::stencil
