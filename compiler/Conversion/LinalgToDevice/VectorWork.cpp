#include "compiler/Conversion/LinalgToDevice/VectorWork.h"

#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Conversion/Utils/Boxes.h"
#include "compiler/Conversion/Utils/Slices.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using linalg::LinalgOp;

namespace hilt::offload {

/// The control core computes fewer points in less time than a launch takes.
constexpr int64_t MinLaunchedPoints = 8;

static bool isMovableElement(Type type) {
  return type.isIndex() || (type.isSignlessIntOrFloat() &&
                            llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                                               type.getIntOrFloatBitWidth()));
}

/// The loops that move through an output, if no two of their points share an
/// element: each index follows at most one of them.
static std::optional<llvm::SmallBitVector> getMovingLoops(AffineMap map) {
  llvm::SmallBitVector loops(map.getNumDims());
  for (const AffineExpr index : map.getResults()) {
    int count = 0;
    for (const unsigned loop : llvm::seq(map.getNumDims()))
      if (index.isFunctionOfDim(loop)) {
        loops.set(loop);
        ++count;
      }
    if (count > 1)
      return std::nullopt;
  }
  return loops;
}

/// The buffers that the body loads from.
static SmallVector<Value> listTables(LinalgOp op) {
  SmallVector<Value> tables;
  op->walk([&](memref::LoadOp load) { tables.push_back(load.getMemref()); });
  return tables;
}

static llvm::Error checkOperands(LinalgOp op) {
  auto accesses = llvm::map_to_vector(listTables(op), [&](Value table) {
    return Access{table, AffineMap::get(op.getContext())};
  });
  for (OpOperand &operand : op->getOpOperands())
    if (!op.isScalar(&operand))
      accesses.push_back(getAccess(op, &operand));
  for (const Access &access : accesses) {
    if (!isMovableElement(getElementTypeOrSelf(access.value)))
      return llvm::createStringError(
          "its elements are not numbers of 1, 8, 16, 32 or 64 bits");
    if (!isStrided(access, /*mayReverse=*/true))
      return llvm::createStringError(
          "its addresses do not advance by fixed strides");
  }
  const auto loops =
      getMovingLoops(op.getMatchingIndexingMap(op.getDpsInitOperand(0)));
  for (OpOperand &init : op.getDpsInitsMutable()) {
    const auto own = getMovingLoops(op.getMatchingIndexingMap(&init));
    if (!own)
      return llvm::createStringError("it scatters its results over windows");
    if (mayOverlapItself(cast<MemRefType>(init.get().getType())))
      return llvm::createStringError("elements of its result may share memory");
    if (own != loops)
      return llvm::createStringError(
          "its results are reduced over different loops");
  }
  return llvm::Error::success();
}

/// Affine maps may do so, but no op can.
static bool dividesByNonPositive(AffineMap map) {
  auto check = [](AffineExpr expr) -> WalkResult {
    auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
    if (!binary || expr.getKind() == AffineExprKind::Add ||
        expr.getKind() == AffineExprKind::Mul)
      return success();
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    return success(!divisor || divisor.getValue() > 0);
  };
  return map.getResult(0).walk(check).wasInterrupted();
}

static llvm::Error checkBody(LinalgOp op) {
  for (Operation &inner : op.getBlock()->without_terminator()) {
    if (auto apply = dyn_cast<affine::AffineApplyOp>(inner)) {
      if (dividesByNonPositive(apply.getMap()))
        return llvm::createStringError("an affine map in its body divides by a "
                                       "number that is not positive");
    } else if (!isa<linalg::IndexOp>(inner) && !device::canRunInBody(&inner)) {
      return llvm::createStringError("its body has '" +
                                     inner.getName().getStringRef() +
                                     "', which does more than compute scalars");
    }
  }
  return llvm::Error::success();
}

/// An input may be the output itself, if each point has its own element.
static bool mayOverlapOutput(LinalgOp op, const Overlaps &overlaps) {
  for (OpOperand &init : op.getDpsInitsMutable()) {
    for (Value table : listTables(op))
      if (overlaps.mayOverlap(init.get(), table))
        return true;
    const AffineMap map = op.getMatchingIndexingMap(&init);
    for (OpOperand &other : op->getOpOperands()) {
      const bool isHarmless =
          op.isDpsInput(&other) &&
          (op.isScalar(&other) || !op.payloadUsesValueFromOperand(&other) ||
           (other.get() == init.get() &&
            op.getMatchingIndexingMap(&other) == map &&
            getMovingLoops(map)->all()));
      if (&other != &init && !isHarmless &&
          overlaps.mayOverlap(init.get(), other.get()))
        return true;
    }
  }
  return false;
}

/// The last op of a body `out = out <op> f(inputs)`, if it is associative and
/// commutative.
static Operation *findCombiner(LinalgOp op, bool strictFp) {
  if (op.getNumDpsInits() != 1)
    return nullptr;
  Value out = op.getRegionOutputArgs().front();
  Value yielded = op.getBlock()->getTerminator()->getOperand(0);
  Operation *last = yielded.getDefiningOp();
  if (!out.hasOneUse() || *out.user_begin() != last || !yielded.hasOneUse() ||
      (strictFp && isa<FloatType>(out.getType())))
    return nullptr;
  return getIdentity(last) ? last : nullptr;
}

bool VectorWork::writesAllOf(const Access &output) const {
  for (auto [loop, size] : llvm::enumerate(LinalgOp(op).getStaticLoopRanges()))
    if (reduces(loop) && size <= 0)
      return false;
  // Two indices that follow one loop reach only a diagonal.
  llvm::SmallDenseSet<AffineExpr> loops;
  return llvm::all_of_zip(output.map.getResults(),
                          cast<MemRefType>(output.value.getType()).getShape(),
                          [&](AffineExpr index, int64_t size) {
                            return size == 1 || (isa<AffineDimExpr>(index) &&
                                                 loops.insert(index).second);
                          });
}

static void foldInitializer(const VectorWork &work, VectorWork::Output &output,
                            const Overlaps &overlaps) {
  LinalgOp op = work.op;
  if (!work.writesAllOf(output.access) ||
      llvm::is_contained(op.getDpsInputs(), output.access.value))
    return;
  const std::optional<Initializer> initializer =
      findInitializer(op, output.access.value, overlaps);
  auto overwritesSource = [&](Value init) {
    return overlaps.mayOverlap(init, initializer->source.value);
  };
  if (!initializer || (!initializer->isFill() &&
                       llvm::any_of(op.getDpsInits(), overwritesSource)))
    return;
  output.initializer = initializer->op;
  output.start = initializer->getStart(output.access);
}

llvm::Expected<VectorWork>
matchVectorWork(LinalgOp op, const Overlaps &overlaps, bool strictFp) {
  if (op.getNumDpsInits() == 0)
    return llvm::createStringError("it has no results");

  if (llvm::Error error = checkBody(op))
    return error;
  if (llvm::Error error = checkOperands(op))
    return error;
  if (const SmallVector<int64_t> sizes = op.getStaticLoopRanges();
      llvm::is_contained(sizes, 0) || (ShapedType::isStaticShape(sizes) &&
                                       countPoints(sizes) < MinLaunchedPoints))
    return llvm::createStringError("it is too small to repay a launch");
  if (mayOverlapOutput(op, overlaps))
    return llvm::createStringError("its result may overlap another operand");

  VectorWork work{.op = op, .combiner = findCombiner(op, strictFp)};
  for (OpOperand &init : op.getDpsInitsMutable())
    work.outputs.push_back({.access = getAccess(op, &init),
                            .isRead = op.payloadUsesValueFromOperand(&init)});
  for (VectorWork::Output &output : work.outputs)
    foldInitializer(work, output, overlaps);
  return work;
}

} // namespace hilt::offload
