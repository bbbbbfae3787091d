#include "compiler/Conversion/Utils/Matching.h"

#include "compiler/Conversion/Utils/Slices.h"
#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Transforms/Products.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace hilt::offload {

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// Whether the index is a constant plus multiples of loops.
static bool isLinear(AffineExpr index, bool mayReverse) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary)
    return isa<AffineDimExpr, AffineConstantExpr>(index);
  if (binary.getKind() == AffineExprKind::Add)
    return isLinear(binary.getLHS(), mayReverse) &&
           isLinear(binary.getRHS(), mayReverse);
  auto factor = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return binary.getKind() == AffineExprKind::Mul && factor &&
         (mayReverse || factor.getValue() >= 0) &&
         isLinear(binary.getLHS(), mayReverse);
}

bool isStrided(const Access &access, bool mayReverse) {
  auto type = dyn_cast<MemRefType>(access.value.getType());
  return type && type.isStrided() &&
         llvm::all_of(access.map.getResults(), [&](AffineExpr index) {
           return isLinear(index, mayReverse);
         });
}

Access getAccess(linalg::LinalgOp op, OpOperand *operand) {
  return {operand->get(), op.getMatchingIndexingMap(operand)};
}

Access translate(const Access &access, const Access &here,
                 const Access &there) {
  return {access.value,
          access.map.compose(inversePermutation(here.map)).compose(there.map)};
}

/// The one value that the body yields, or null if it does anything more.
static Value getYielded(linalg::LinalgOp op) {
  Block &body = *op.getBlock();
  if (op.getNumDpsInits() != 1 || !llvm::all_of(body, [](Operation &inner) {
        return isMemoryEffectFree(&inner);
      }))
    return {};
  return body.getTerminator()->getOperand(0);
}

SmallVector<linalg::LinalgOp> findCandidates(Operation *root) {
  auto isElsewhere = [](Type type) {
    return isa<BaseMemRefType>(type) && !device::isGlobal(type);
  };
  SmallVector<linalg::LinalgOp> ops;
  root->walk([&](linalg::LinalgOp op) {
    if (op.hasPureBufferSemantics() &&
        llvm::none_of(op->getOperandTypes(), isElsewhere) &&
        !op->getParentOfType<device::LaunchOp>())
      ops.push_back(op);
  });
  return ops;
}

//===----------------------------------------------------------------------===//
// Moves
//===----------------------------------------------------------------------===//

std::optional<Move> matchMove(linalg::LinalgOp op) {
  Value yielded = getYielded(op);
  if (!yielded)
    return std::nullopt;
  const Access target = getAccess(op, op.getDpsInitOperand(0));
  if (!target.map.isPermutation() || !isStrided(target))
    return std::nullopt;
  if (yielded.getParentBlock() != op.getBlock())
    return Move{{yielded, {}}, target};

  OpOperand *input = getInputOf(op, yielded);
  if (!input || !(op.isScalar(input) || isStrided(getAccess(op, input))))
    return std::nullopt;
  return Move{getAccess(op, input), target};
}

//===----------------------------------------------------------------------===//
// Contractions
//===----------------------------------------------------------------------===//

/// The multiplication in a body of the form `out + a * b`, or null.
static arith::MulIOp matchProduct(linalg::LinalgOp op) {
  Value yielded = getYielded(op);
  auto sum = yielded ? yielded.getDefiningOp<arith::AddIOp>() : nullptr;
  if (!sum)
    return {};
  Value out = op.getRegionOutputArgs().front();
  if (sum.getLhs() == out)
    return sum.getRhs().getDefiningOp<arith::MulIOp>();
  if (sum.getRhs() == out)
    return sum.getLhs().getDefiningOp<arith::MulIOp>();
  return {};
}

static std::optional<Factor> matchFactor(linalg::LinalgOp op, Value factor) {
  Operation *extension = factor.getDefiningOp();
  if (!isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(extension))
    return std::nullopt;
  Value element = extension->getOperand(0);
  OpOperand *input = getInputOf(op, element);
  if (!input || !element.getType().isInteger(8))
    return std::nullopt;
  return Factor{getAccess(op, input), isa<arith::ExtSIOp>(extension)};
}

llvm::Expected<Contraction> matchContraction(linalg::LinalgOp op,
                                             const Overlaps &overlaps) {
  arith::MulIOp product = matchProduct(op);
  if (!product)
    return llvm::createStringError("it is not a sum of integer products");
  if (!product.getType().isInteger(32))
    return llvm::createStringError("its sums are not i32");
  const std::optional<Factor> lhs = matchFactor(op, product.getLhs());
  const std::optional<Factor> rhs = matchFactor(op, product.getRhs());
  if (!lhs || !rhs)
    return llvm::createStringError("its factors are not extended i8 inputs");

  const Access sums = getAccess(op, op.getDpsInitOperand(0));
  if (!sums.map.isProjectedPermutation() || !isStrided(sums) ||
      !isStrided(lhs->access, /*mayReverse=*/true) ||
      !isStrided(rhs->access, /*mayReverse=*/true))
    return llvm::createStringError(
        "its addresses do not advance by fixed strides");
  if (mayOverlapItself(cast<MemRefType>(sums.value.getType())))
    return llvm::createStringError("its sums may share addresses");
  if (overlaps.mayOverlap(sums.value, lhs->access.value) ||
      overlaps.mayOverlap(sums.value, rhs->access.value))
    return llvm::createStringError("its result may overlap an input");
  return Contraction{{*lhs, *rhs}, sums};
}

//===----------------------------------------------------------------------===//
// Initializers
//===----------------------------------------------------------------------===//

std::optional<Initializer> findInitializer(Operation *user, Value buffer,
                                           const Overlaps &overlaps) {
  Operation *last = user->getPrevNode();
  while (last && !overlaps.mayAccess(last, buffer))
    last = last->getPrevNode();
  auto op = dyn_cast_if_present<linalg::LinalgOp>(last);
  const std::optional<Move> move = op ? matchMove(op) : std::nullopt;
  if (!move || move->target.value != buffer)
    return std::nullopt;

  Value source = move->source.value;
  if (!move->isFill() && (!device::isGlobal(source.getType()) ||
                          overlaps.mayOverlap(source, buffer) ||
                          overlaps.mayChangeBetween(op, user, source)))
    return std::nullopt;
  return Initializer{*move, op};
}

} // namespace hilt::offload
