#include "harness/reference/Checks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::reference {

static constexpr StringLiteral InBoundsAttrName = "hilt.in_bounds";

void markInBounds(Operation *op) {
  op->setDiscardableAttr(InBoundsAttrName, UnitAttr::get(op->getContext()));
}

static std::string describe(Operation *op, StringRef problem) {
  return llvm::formatv("'{0}' op fails on these inputs: {1}", op->getName(),
                       problem);
}

static void assertDivisor(ImplicitLocOpBuilder &b, Operation *op) {
  Value divisor = op->getOperand(1);
  if (matchPattern(divisor, m_NonZero()))
    return;
  Value zero = arith::ConstantOp::create(b, b.getZeroAttr(divisor.getType()));
  Value holds =
      arith::CmpIOp::create(b, arith::CmpIPredicate::ne, divisor, zero);
  if (auto type = dyn_cast<VectorType>(holds.getType()))
    holds = vector::ReductionOp::create(
        b, vector::CombiningKind::AND,
        vector::ShapeCastOp::create(
            b, VectorType::get(type.getNumElements(), b.getI1Type()), holds));
  cf::AssertOp::create(b, holds, describe(op, "division by zero"));
}

/// The compiler may assume that a loop ends, and then drops one that cannot.
static void assertSteps(ImplicitLocOpBuilder &b, Operation *op,
                        ValueRange steps, bool isUnsigned) {
  for (Value step : steps) {
    Value zero = arith::ConstantOp::create(b, b.getZeroAttr(step.getType()));
    Value holds = b.createOrFold<arith::CmpIOp>(
        isUnsigned ? arith::CmpIPredicate::ugt : arith::CmpIPredicate::sgt,
        step, zero);
    cf::AssertOp::create(b, holds, describe(op, "its step is not positive"));
  }
}

/// Asserts that `sizes` elements from `indices` on are in `memory`. An axis of
/// size 0 is not checked.
static void assertInside(ImplicitLocOpBuilder &b, Operation *op, Value memory,
                         ValueRange indices, ArrayRef<int64_t> sizes) {
  for (auto [axis, index, size] : llvm::enumerate(indices, sizes)) {
    if (size == 0)
      continue;
    Value extent = b.createOrFold<memref::DimOp>(memory, axis);
    Value end = arith::AddIOp::create(b, index,
                                      arith::ConstantIndexOp::create(b, size));
    cf::AssertOp::create(
        b,
        arith::AndIOp::create(
            b,
            arith::CmpIOp::create(b, arith::CmpIPredicate::ult, index, extent),
            arith::CmpIOp::create(b, arith::CmpIPredicate::ule, end, extent)),
        describe(op, "out-of-bounds access"));
  }
}

/// Upstream verifies no vector operations. One that is masked is left alone.
static void assertVectorAccess(ImplicitLocOpBuilder &b, Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case<vector::LoadOp, vector::StoreOp>([&](auto access) {
        SmallVector<int64_t> sizes(access.getIndices().size(), 1);
        if (!isa<VectorType>(access.getMemRefType().getElementType()))
          llvm::copy(llvm::reverse(access.getVectorType().getShape()),
                     sizes.rbegin());
        assertInside(b, op, access.getBase(), access.getIndices(), sizes);
      })
      .Case([&](VectorTransferOpInterface transfer) {
        if (transfer.getMask() || isa<vector::MaskOp>(op->getParentOp()) ||
            !isa<MemRefType>(transfer.getShapedType()))
          return;
        SmallVector<int64_t> sizes(transfer.getIndices().size(), 1);
        for (auto [dim, result] :
             llvm::enumerate(transfer.getPermutationMap().getResults()))
          if (auto axis = dyn_cast<AffineDimExpr>(result))
            sizes[axis.getPosition()] =
                transfer.isDimInBounds(dim)
                    ? transfer.getVectorType().getDimSize(dim)
                    : 0;
        assertInside(b, op, transfer.getBase(), transfer.getIndices(), sizes);
      });
}

void insertAssertions(ModuleOp module) {
  module.getContext()
      ->loadDialect<cf::ControlFlowDialect, index::IndexDialect,
                    scf::SCFDialect>();
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (!op->removeDiscardableAttr(InBoundsAttrName))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (auto verifiable = dyn_cast<RuntimeVerifiableOpInterface>(op))
      verifiable.generateRuntimeVerification(b, op->getLoc(), describe);
    else if (isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp,
                 arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp,
                 index::DivSOp, index::DivUOp, index::RemSOp, index::RemUOp,
                 index::CeilDivSOp, index::CeilDivUOp, index::FloorDivSOp>(op))
      assertDivisor(b, op);
    else if (auto loop = dyn_cast<scf::ForOp>(op))
      assertSteps(b, op, loop.getStep(), loop.getUnsignedCmp());
    else if (auto parallel = dyn_cast<scf::ParallelOp>(op))
      assertSteps(b, op, parallel.getStep(), /*isUnsigned=*/false);
    else
      assertVectorAccess(b, op);
  }
}

/// Loops in `block` count for themselves, and a vector counts by its lanes.
static int64_t countWork(Block &block) {
  int64_t work = 0;
  block.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto vector = op->getNumResults() == 0
                      ? VectorType()
                      : dyn_cast<VectorType>(op->getResult(0).getType());
    if (!op->hasTrait<OpTrait::ConstantLike>())
      work += vector ? vector.getNumElements() : 1;
    return isa<LoopLikeOpInterface>(op) ? WalkResult::skip()
                                        : WalkResult::advance();
  });
  return work;
}

std::vector<Site> insertRuntimeCalls(ModuleOp module) {
  OpBuilder builder(module.getContext());
  Type word = builder.getI64Type();
  std::vector<Site> sites;
  auto call = [&](StringRef callee, Site site, Value argument) {
    Value id = arith::ConstantIntOp::create(builder, site.loc, word,
                                            std::ssize(sites));
    func::CallOp::create(builder, site.loc, callee, TypeRange(),
                         {id, argument});
    sites.push_back(std::move(site));
  };

  module.walk<WalkOrder::PreOrder>([&](Block *block) {
    Operation *parent = block->getParentOp();
    if (!isa<LoopLikeOpInterface, func::FuncOp>(parent) &&
        block->isEntryBlock())
      return;
    Location loc =
        block->isEntryBlock() ? parent->getLoc() : block->back().getLoc();
    builder.setInsertionPointToStart(block);
    call(ProgressFunction, {loc, ""},
         arith::ConstantIntOp::create(builder, loc, word, countWork(*block)));
  });
  module.walk([&](memref::CopyOp op) {
    Location loc = op.getLoc();
    builder.setInsertionPoint(op);
    Value count = arith::ConstantIndexOp::create(builder, loc, 1);
    for (int64_t axis : llvm::seq(op.getSource().getType().getRank()))
      count = builder.createOrFold<arith::MulIOp>(
          loc, count,
          builder.createOrFold<memref::DimOp>(loc, op.getSource(), axis));
    call(ProgressFunction, {loc, ""},
         builder.createOrFold<arith::IndexCastOp>(loc, word, count));
  });
  module.walk([&](cf::AssertOp op) {
    builder.setInsertionPoint(op);
    if (!matchPattern(op.getArg(), m_One()))
      call(AssertFunction, {op.getLoc(), op.getMsg().str()},
           arith::ExtUIOp::create(builder, op.getLoc(), word, op.getArg()));
    op.erase();
  });

  builder.setInsertionPointToEnd(module.getBody());
  for (StringRef name : {ProgressFunction, AssertFunction})
    func::FuncOp::create(builder, module.getLoc(), name,
                         builder.getFunctionType({word, word}, {}))
        .setPrivate();
  return sites;
}

} // namespace hilt::reference
